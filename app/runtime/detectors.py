"""Chooses each node's detector: its choice of model, or the retrained one that has taken its place."""

import logging
from copy import copy
from functools import lru_cache
from pathlib import Path

from app.detect.circuit import CircuitDetector, load_circuit_detector
from app.detect.detector import Detector
from app.detect.limits import HEAT_LIMIT
from app.detect.room import RoomDetector
from app.domain.node import Node
from app.runtime.store import Store
from app.storage import models
from app.storage.last_known import ModelFiles
from ml.models.bp.model import BpModel
from ml.models.circuit.signals import Circuit
from ml.models.files import decode_model, load_model
from ml.models.protocol import Model, ModelError

log = logging.getLogger("hearthwatch")


@lru_cache(1000)
def _circuit_detector(circuit: Circuit, model: str) -> CircuitDetector:
    try:
        return load_circuit_detector(circuit, model)
    except ModelError as error:
        log.error("A circuit is judged by its fixed limits alone: %s", error)
        return CircuitDetector(circuit, None)


class Detectors:
    def __init__(self, default: str, circuit_model: Path | None) -> None:
        """Load the default models. Raises `ModelError`, so that a wrong setting stops the start."""
        self.default, self._circuit_model = default, str(circuit_model or "circuit")
        if circuit_model:
            load_circuit_detector(Circuit(rated_current=1), self._circuit_model)
        self.files: ModelFiles = {}
        self._models = {default: load_model(default)}
        self._ready: dict[tuple[str | None, str, float | None], Detector] = {}

    def of(self, node: Node) -> Detector:
        if node.kind == "circuit":
            return _circuit_detector(node.circuit, self._circuit_model)
        choice = node.model, node.sensitivity, node.heat_limit
        if choice not in self._ready:
            self._ready[choice] = self.of_room(node)
        return self._ready[choice]

    def of_room(self, node: Node) -> RoomDetector:
        return self.of_kind(
            node.model or self.default, node.sensitivity == "kitchen", node.heat_limit or HEAT_LIMIT
        )

    def snapshot(self, *adopted: Model) -> "Detectors":
        """Give a copy for another thread to use, as it would be after adopting any models given."""
        other = copy(self)
        other._models, other._ready = self._models | {each.kind: each for each in adopted}, {}
        return other

    def of_kind(self, kind: str, kitchen: bool = False, heat_limit: float = HEAT_LIMIT) -> RoomDetector:
        if kind not in self._models:
            try:
                self._models[kind] = load_model(kind)
            except ModelError as error:  # A damaged install must not leave a room unjudged.
                log.error("Nodes set to %s are judged by %s instead: %s", kind, self.default, error)
                return self.of_kind(self.default, kitchen, heat_limit)
        detector = RoomDetector(self._models[kind], kitchen=kitchen, heat_limit=heat_limit)
        if isinstance(bp := self._models.get("bp"), BpModel):  # Only it has networks for the other kits.
            detector.models |= {kit: model for kit, model in bp.kits.items() if kit != "smoke"}
        return detector

    async def refresh(self, store: Store) -> None:
        """Take up what was adopted or rolled back, here or on another replica."""
        in_use = await store.read(models.in_use)
        if in_use != {kind: model_id for kind, (model_id, _) in self.files.items()}:
            self.use({kind: (i, await store.read(models.content, i)) for kind, i in in_use.items()})

    def use(self, files: ModelFiles) -> None:
        for kind in files.keys() | self.files.keys():
            self._models.pop(kind, None)
            try:
                if kind in files:
                    self._models[kind] = decode_model(files[kind][1])
            except ModelError as error:
                log.error("The shipped %s model is used in place of the retrained one: %s", kind, error)
        self._ready.clear()
        self.files = files
