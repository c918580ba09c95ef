"""Model files: versioned JSON that holds the weights, their scaling and where they came from."""

from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol, cast

import msgspec

from ml.models.protocol import Model, ModelError

if TYPE_CHECKING:
    from ml.models.circuit.model import CircuitModel

DECODERS = {
    "bp": "ml.models.bp.model:decode",
    "enn": "ml.models.enn.model:decode",
    "fusion": "ml.models.fusion.model:decode",
}
"""By kind, and imported on first use. Each makes a model of a file's bytes, or raises ValueError."""
CIRCUIT_DECODERS = {"circuit": "ml.models.circuit.model:decode"}

SHIPPED = Path(__file__).parent
FORMAT = "hearthwatch-model"
VERSION = 1
LARGEST_FILE = 16 * 2**20


class _Header(msgspec.Struct):
    format: str
    version: int
    kind: str


class Storable(Protocol):
    name: str
    kind: str

    def stored(self) -> msgspec.Struct: ...


def shipped_models() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.json"))


def load_model(name_or_path: str | Path, decoders: dict[str, str] = DECODERS) -> Model:
    """A shipped model by its name, or any other by its path."""
    path = SHIPPED / f"{name_or_path}.json" if name_or_path in shipped_models() else Path(name_or_path)
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise ModelError(
            f"There is no model '{name_or_path}'. Give the path of a model file, "
            f"or one of: {', '.join(shipped_models())}."
        ) from None
    except OSError as error:
        raise ModelError(f"Cannot read the model {path}: {error.strerror}.") from error
    return decode_model(content, str(path), decoders)


@lru_cache(maxsize=4)
def load_circuit_model(name_or_path: str | Path = "circuit") -> "CircuitModel":
    """Load the shipped circuit model or a file's, once."""
    path = SHIPPED / "circuits" / "circuit.json" if name_or_path == "circuit" else Path(name_or_path)
    if not path.exists():
        raise ModelError(f"There is no circuit model '{path}'. Give the path of a model file, or 'circuit'.")
    return cast("CircuitModel", load_model(path, CIRCUIT_DECODERS))


def decode_model(content: bytes, source: str = "The file", decoders: dict[str, str] = DECODERS) -> Model:
    """The model in a file's bytes. `source` is what a `ModelError` calls them."""
    try:
        return _decode(content, decoders)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ModelError(f"{source} is not a usable Hearthwatch model: {error}.") from error


def save_model(model: Storable, provenance: dict[str, Any], path: Path) -> None:
    """Write the file whole or not at all, since a server may be about to load it."""
    header = {"format": FORMAT, "version": VERSION, "kind": model.kind, "name": model.name}
    stored = header | {"provenance": provenance} | msgspec.structs.asdict(model.stored())
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.write_bytes(msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n")
        partial.replace(path)
    except OSError as error:
        raise ModelError(f"Cannot write the model to {path}: {error.strerror}.") from error


def _decode(content: bytes, decoders: dict[str, str]) -> Model:
    if len(content) > LARGEST_FILE:
        raise ValueError(f"it is larger than {LARGEST_FILE // 2**20} MiB")
    header = msgspec.json.decode(content, type=_Header)
    if header.format != FORMAT:
        raise ValueError(f"its format is '{header.format}'")
    if header.version > VERSION or header.kind not in DECODERS | CIRCUIT_DECODERS:
        raise ValueError(f"a '{header.kind}' model of version {header.version} needs a newer release")
    if header.kind not in decoders:
        judged = "rooms, not circuits" if header.kind in DECODERS else "circuits, not rooms"
        raise ValueError(f"it judges {judged}")
    model: Model = resolve_name(decoders[header.kind])(content)
    return model
