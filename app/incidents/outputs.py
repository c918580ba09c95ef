"""Keeps track of the outputs that may be on, so that each is switched off whatever is edited or removed."""

from collections.abc import Iterable

from app.channels import identity
from app.clock import Moment
from app.domain.delivery import Siren
from app.incidents import echoes
from app.incidents.home import Home

MOST_NAMED = 3


def configured(home: Home, siren: Siren) -> Siren | None:
    """The home's present settings for this siren's output, or None if the home no longer lists it."""
    candidates = (home.sirens.get(siren.id), *home.sirens.values())
    return next((other for other in candidates if other and identity.same(other, siren)), None)


def may_be_on(home: Home, siren: Siren) -> bool:
    return any(identity.same(other, siren) for other in home.memory.may_be_on)


def remember(home: Home, siren: Siren, on: bool) -> None:
    """Note that an "on" may have reached the output, or that it no longer needs an "off"."""
    others = [other for other in home.memory.may_be_on if not identity.same(other, siren)]
    home.memory.may_be_on = [*others, siren] if on else others
    home.changes()


def wanted_on_by(homes: Iterable[Home], siren: Siren) -> list[Home]:
    """The homes whose alarm is sounding on this siren's output."""
    sounding = (home for home in homes if home.incident and home.incident.sirens_due is not None)
    return [h for h in sounding if (listed := configured(h, siren)) and not echoes.must_rest(h, listed)]


class Sharing:
    """Finds the homes that list one output as a siren. That may be meant, or may be a copied line."""

    def __init__(self, homes: Iterable[Home]) -> None:
        self._names: dict[object, dict[int, str]] = {}
        for home in homes:
            for siren in home.sirens.values():
                self._names.setdefault(identity.output(siren), {})[home.id] = home.name

    def others(self, home_id: int, siren: Siren) -> list[str]:
        """Name the homes, besides this one, that list the siren's output."""
        return [name for i, name in self._names.get(identity.output(siren), {}).items() if i != home_id]


def shared_with(homes: list[str]) -> str:
    """Word a siren's other homes for the admin.

    >>> shared_with(["A", "B", "C", "D", "E"])
    'shared with A, B, C and 2 more'
    """
    more = f" and {len(homes) - MOST_NAMED} more" if len(homes) > MOST_NAMED else ""
    return f"shared with {', '.join(homes[:MOST_NAMED])}{more}"


def repeat_on(home: Home, now: Moment) -> None:
    """Bring the next "on" forward, if the alarm is sounding."""
    if home.incident and home.incident.sirens_due is not None:
        home.incident.sirens_due = now.monotonic
        home.save(home.incident)
        home.wake_by(now.monotonic)
