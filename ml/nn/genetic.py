"""The genetic algorithm that picks a network's starting weights."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import numpy as np
from deap import algorithms, base, tools

from ml.nn.network import Array
from ml.nn.optimisers import Problem

POPULATION, GENERATIONS = 50, 100
CROSSOVER, MUTATION = 0.7, 0.07
BITS = 10
WEIGHT_RANGE = 1.0
"""Starting weights lie between minus and plus this."""

_PLACE_VALUES = 2.0 ** np.arange(BITS - 1, -1, -1) / (2**BITS - 1)


class _Fitness(base.Fitness):  # type: ignore[misc]
    weights = (1.0,)


class _Genome(bytearray):
    """Every weight and bias in binary, a bit to a byte."""

    def __init__(self, bits: bytes | bytearray) -> None:
        super().__init__(bits)
        self.fitness = _Fitness()

    def __deepcopy__(self, memo: object) -> Self:
        twin = type(self)(self)
        twin.fitness.wvalues = self.fitness.wvalues
        return twin

    def weights(self) -> Array:
        fractions: Array = np.frombuffer(self, np.uint8).reshape(-1, BITS) @ _PLACE_VALUES
        return (2 * fractions - 1) * WEIGHT_RANGE


def evolve(problem: Problem, seed: int) -> Array:
    """The fittest weights found, fitness being 1 / mean squared error."""
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genome: (1 / (problem.error(genome.weights()) + 1e-12),))
    toolbox.register("select", tools.selRoulette)
    toolbox.register("mate", tools.cxOnePoint)
    toolbox.register("mutate", _flip_one_bit)
    bits = np.random.default_rng(seed).integers(
        2, size=(POPULATION, problem.shape.size * BITS), dtype=np.uint8
    )
    population, best = [_Genome(row.tobytes()) for row in bits], tools.HallOfFame(1)
    with _seeded(seed):
        algorithms.eaSimple(
            population, toolbox, CROSSOVER, MUTATION, GENERATIONS, halloffame=best, verbose=False
        )
    fittest: _Genome = best[0]
    return fittest.weights()


def _flip_one_bit(genome: _Genome) -> tuple[_Genome]:
    genome[random.randrange(len(genome))] ^= 1
    return (genome,)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """DEAP draws from Python's global generator, so that is seeded and afterwards put back."""
    before = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before)
