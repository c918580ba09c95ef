"""Gradient descent by automatic differentiation. Importing this needs the `train` extra."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from ml.nn.lstm import Backend, Tensor, Weights

JAX = Backend(jnp, jax.lax.scan)


def descend(
    loss: Callable[..., Tensor],
    start: Weights,
    columns: Sequence[Tensor],
    random: np.random.Generator,
    *,
    steps: int,
    batch: int,
    rate: float,
    decay: float = 0.0,
) -> Weights:
    """Lower `loss(weights, *columns)` with Adam on random batches of rows, at a rate that falls to zero."""
    schedule = optax.warmup_cosine_decay_schedule(0.0, rate, steps // 20, steps)
    optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(schedule, weight_decay=decay))

    @jax.jit
    def run(weights: Weights, data: Sequence[Tensor], batches: Tensor) -> Any:
        def step(carried: tuple[Weights, Any], rows: Tensor) -> tuple[tuple[Weights, Any], None]:
            weights, state = carried
            gradient = jax.grad(loss)(weights, *(column[rows] for column in data))
            updates, state = optimiser.update(gradient, state, weights)
            return (optax.apply_updates(weights, updates), state), None

        return jax.lax.scan(step, (weights, optimiser.init(weights)), batches)[0][0]

    fitted = run(start, columns, random.integers(len(columns[0]), size=(steps, batch)))
    return {name: np.asarray(values) for name, values in fitted.items()}
