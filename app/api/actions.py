"""Actions: outputs that are not sirens, such as a gas valve, a fan or a door lock."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import msgspec
from fastapi.exceptions import RequestValidationError
from pydantic import Field, JsonValue, ValidationError, model_validator
from sqlalchemy import RowMapping

from app.api import drills, editing
from app.api.access import REFUSED, Id, admin_router
from app.api.fields import Name
from app.api.paging import Page, Paging
from app.api.records import DeliveryOut
from app.api.siren_settings import SirenSettings, new_secret, without_secrets
from app.api.sirens import OutputOut
from app.channels.addresses import HIDDEN
from app.channels.home_assistant import domain
from app.channels.presets import SETTINGS
from app.domain.delivery import RUN_ONCE, Action
from app.domain.hazards import HAZARDS, Hazard
from app.incidents import actions
from app.incidents.home import Home, RefusedError
from app.messages import message
from app.storage import tables
from app.web.dependencies import Running

router = admin_router("Actions")

ServiceName = Annotated[str, Field(max_length=200, pattern=r"^[a-z0-9_]+\.[a-z0-9_]+$")]
Hazards = Annotated[list[Hazard], Field(min_length=1, max_length=20)]
OWN_COLUMNS = ("hazards", "switch", "auto_reset")
CALLS = ("service", "data", "reset_service", "reset_data")
DEFAULT_SWITCH: dict[str, Literal["on", "off"]] = {
    "valve": "off",
    **dict.fromkeys(("webhook", "lock", "light", "service", *RUN_ONCE), "on"),
}
"""By the kind of output. A relay has none, since only its wiring says which way shuts the gas."""
SAY_WHICH_WAY = (
    'say with `switch` whether an alarm turns it "on" (or opens it) or "off". '
    "For a gas valve, give the one that shuts the gas"
)
MOST_DATA_BYTES = 10_000
EXAMPLE: dict[str, Any] = {
    "name": "Gas valve",
    "url": "http://127.0.0.1:9000/valve",
    "hazards": ["gas", "fire"],
    "switch": "off",
}


class ActionChange(SirenSettings, json_schema_extra={"examples": [{"name": "Gas valve"}]}):
    """What is left out stays as it is, and null removes a setting."""

    hazards: Hazards | None = None
    switch: Literal["on", "off"] | None = Field(
        None,
        description="What the alarm does. `on` opens or unlocks. A relay, switch, cover or fan needs it",
    )
    auto_reset: bool = Field(False, description="Switch it back once clear air has ended the alarm")
    service: ServiceName | None = Field(None, description="A Home Assistant service for the alarm to call")
    data: dict[str, JsonValue] | None = Field(None, description="Sent to Home Assistant by the alarm")
    reset_service: ServiceName | None = Field(None, description="The service that undoes `service`")
    reset_data: dict[str, JsonValue] | None = Field(None, description="Sent to Home Assistant by a reset")


class NewAction(ActionChange, json_schema_extra={"examples": [EXAMPLE]}):
    name: Name
    hazards: Hazards

    @model_validator(mode="after")
    def _can_be_switched(self) -> Self:
        given = self.model_dump(exclude={"name", "preset", *OWN_COLUMNS}, exclude_none=True)
        calls = {name: given.pop(name) for name in CALLS if name in given}
        if calls and not (self.preset == "home_assistant" and self.token):
            raise ValueError(f"`{next(iter(calls))}` needs the home_assistant preset, with a `token`")
        self.check_preset({"entity": self.service} | given if self.service else given)
        if self.node_id:
            raise ValueError("`node_id` is only for a siren")
        if self.reset_service and not self.service:
            raise ValueError("`reset_service` needs a `service`")
        if any("toggle" in name for name in (self.service, self.reset_service) if name):
            raise ValueError("an order may be sent twice, so a toggle would undo it")
        if any(HIDDEN in data.values() for data in (self.data, self.reset_data) if data):
            raise ValueError(f"write the value in place of {HIDDEN}")
        if len(msgspec.json.encode(calls)) > MOST_DATA_BYTES:
            raise ValueError(f"`data` and `reset_data` may hold {MOST_DATA_BYTES:,} bytes together")
        kind = _kind(dict(self))
        if self.switch == "off" and kind in ("service", *RUN_ONCE):
            raise ValueError("a service, script or scene is only run, so leave `switch` out")
        self.switch = self.switch or DEFAULT_SWITCH.get(kind)
        if self.switch is None:
            raise ValueError(SAY_WHICH_WAY)
        self.hazards = [hazard for hazard in HAZARDS if hazard in self.hazards]
        return self

    def columns(self) -> dict[str, Any]:
        columns = super().columns()
        own = {name: columns["options"].pop(name) for name in OWN_COLUMNS}
        return columns | own


def _kind(settings: Mapping[str, Any]) -> str:
    """Name what an action switches: a webhook, a relay, a service or a kind of Home Assistant entity."""
    if settings.get("token"):
        return "service" if settings.get("service") else domain(settings.get("entity"))
    return "webhook" if settings["preset"] in ("webhook", "home_assistant") else "relay"


def effect(columns: Mapping[Any, Any]) -> str:
    """Say what an alarm does to an action, since the wrong way round would open a gas valve."""
    given = {name: columns[name] for name in ("name", "preset", "url", "options", *OWN_COLUMNS)}
    action = msgspec.convert({"id": 0, "secret": "", **given}, Action)
    *others, last = action.hazards
    hazards = f"{', '.join(others)} and {last}" if others else last
    return f"run for {hazards}" if action.runs_once else f"switched {action.switch.upper()} for {hazards}"


class ActionOut(OutputOut):
    hazards: list[Hazard]
    switch: Literal["on", "off"]
    effect: str = Field(description="What an alarm does to it", examples=["switched OFF for fire and gas"])
    auto_reset: bool
    engaged: bool = Field(description="An alarm or a test has ordered it, and no reset is confirmed yet")


class ActionWithSecret(ActionOut):
    secret: str = Field(description="Verifies its Standard Webhooks. Shown only this once.")


def _settings(row: RowMapping) -> dict[str, Any]:
    own = {name: row[name] for name in ("name", "preset", *OWN_COLUMNS)}
    return {**own, "url": row["url"] or None, **row["options"]}


def _show(service: Running, row: RowMapping) -> ActionOut:
    home = service.commit_loop.homes.get(row["home_id"])
    engaged = bool(home and row["id"] in home.memory.engaged)
    return ActionOut(
        id=row["id"],
        home_id=row["home_id"],
        engaged=engaged,
        effect=effect(row),
        **without_secrets(_settings(row)),
    )


def _checked(service: Running, action_id: int, body: NewAction) -> Action:
    action = msgspec.convert({"id": action_id, "secret": "", **body.columns()}, Action)
    actions.check_output(service.commit_loop.homes.values(), action)
    return action


@router.post("/homes/{home_id}/actions", status_code=201, summary="Add an action", responses=REFUSED)
async def add_action(service: Running, home_id: Id, body: NewAction) -> ActionWithSecret:
    _checked(service, 0, body)
    row = await editing.create(
        service, tables.actions, **body.columns(), home_id=home_id, secret=new_secret()
    )
    return ActionWithSecret(**_show(service, row).model_dump(), secret=row["secret"])


@router.get("/homes/{home_id}/actions", summary="List a home's actions")
async def list_actions(service: Running, home_id: Id, pages: Paging) -> Page[ActionOut]:
    owner = (tables.homes, tables.actions.c.home_id, home_id)
    return await pages.of(tables.actions, lambda row: _show(service, row), owner=owner)


@router.get("/actions/{action_id}", summary="See an action")
async def get_action(service: Running, action_id: Id) -> ActionOut:
    return _show(service, await editing.get(service, tables.actions, action_id))


@router.patch("/actions/{action_id}", summary="Change an action", responses=REFUSED)
async def change_action(service: Running, action_id: Id, body: ActionChange) -> ActionOut:
    row = await editing.get(service, tables.actions, action_id)
    stored, changes = _settings(row), body.model_dump(exclude_unset=True)
    preset = changes.get("preset", stored["preset"])
    names = ("name", "preset", "repeat_s", *OWN_COLUMNS, *SETTINGS[preset].needed, *SETTINGS[preset].optional)
    kept = {name: stored.get(name) for name in (*names, *(CALLS if preset == "home_assistant" else ()))}
    try:
        changed = NewAction.model_validate(kept | changes)
    except ValidationError as error:
        raise RequestValidationError([fault | {"loc": ("body",)} for fault in error.errors()]) from None
    if "switch" not in changes and _kind(stored) != _kind(dict(changed)):  # It may mean the opposite there.
        fault = {"type": "value_error", "loc": ("body", "switch"), "msg": SAY_WHICH_WAY}
        raise RequestValidationError([fault])
    action = _checked(service, action_id, changed)
    held = await service.commit_loop.run(row["home_id"], lambda home, _: home.memory.engaged.get(action_id))
    if held and not held.resetting and held.action.meaning != action.meaning:
        raise RefusedError(message("refused-action-engaged", name=row["name"]))
    return _show(service, await editing.change(service, tables.actions, action_id, **changed.columns()))


@router.post("/actions/{action_id}/secret", summary="Replace an action's signing secret")
async def replace_action_secret(service: Running, action_id: Id) -> ActionWithSecret:
    row = await editing.change(service, tables.actions, action_id, secret=new_secret())
    return ActionWithSecret(**_show(service, row).model_dump(), secret=row["secret"])


def check_removal(home: Home, action_id: int) -> None:
    if action := home.actions.get(action_id):
        actions.check_not_in_alarm(home, action)


@router.delete("/actions/{action_id}", status_code=204, summary="Remove an action", responses=REFUSED)
async def remove_action(service: Running, action_id: Id) -> None:
    """Its output is left as it is."""

    await editing.remove(service, tables.actions, action_id, lambda home: check_removal(home, action_id))


@router.post("/actions/{action_id}/reset", summary="Switch an engaged action back", responses=REFUSED)
async def reset_action(service: Running, action_id: Id) -> Page[DeliveryOut]:
    """Answers with what came of the order, or with none if there was nothing to switch back."""
    home_id, who = (await editing.get(service, tables.actions, action_id))["home_id"], message("who-admin")
    return await drills.outcome(service, home_id, lambda home, now: actions.reset(home, action_id, who, now))


@router.post("/actions/{action_id}/test", summary="Really switch one action", responses=REFUSED)
async def test_action(service: Running, action_id: Id) -> Page[DeliveryOut]:
    """It then stays until it is reset or, with `auto_reset`, for 3 seconds."""
    home_id, who = (await editing.get(service, tables.actions, action_id))["home_id"], message("who-admin")
    return await drills.outcome(service, home_id, lambda home, now: actions.test(home, action_id, who, now))
