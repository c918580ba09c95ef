"""Indoor sirens."""

from contextlib import suppress
from functools import partial
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import RowMapping

from app.api import editing
from app.api.access import REFUSED, Id, admin_router
from app.api.fields import LastTested
from app.api.paging import Page, Paging
from app.api.siren_settings import EXAMPLE_URL, NewSiren, SirenChange, new_secret, without_secrets
from app.channels.presets import FOR_ANY_PRESET, SETTINGS, Preset
from app.domain.delivery import Siren
from app.incidents import actions, routine
from app.incidents.home import Home, RefusedError
from app.incidents.outputs import Sharing
from app.messages import message
from app.runtime.service import Service
from app.storage.setup import NotFoundError
from app.storage.tables import homes, nodes, sirens
from app.web.dependencies import Running

router = admin_router("Sirens")


class OutputOut(BaseModel, extra="allow"):
    """With the settings of its preset. Secrets are shown as `***`."""

    id: int = Field(examples=[1])
    home_id: int = Field(examples=[1])
    name: str = Field(examples=["Hall siren"])
    preset: Preset
    url: str | None = Field(examples=[EXAMPLE_URL])


class SirenOut(OutputOut):
    shared_with: list[str] = Field(
        description="The other homes that have this same siren. Unless that is meant, correct its address",
        examples=[[]],
    )


class SirenDetail(SirenOut):
    last_tested_at: LastTested = None


class SirenWithSecret(SirenOut):
    secret: str = Field(
        description="Verifies its Standard Webhooks. Shown only this once.", examples=["whsec_..."]
    )


def _show(service: Service, row: RowMapping, sharing: Sharing | None = None) -> SirenOut:
    siren = Siren(row["id"], row["name"], row["url"], "", row["preset"], row["options"])
    others = (sharing or Sharing(service.homes.values())).others(row["home_id"], siren)
    return SirenOut(
        id=siren.id, home_id=row["home_id"], shared_with=others, **without_secrets(_settings(row))
    )


def _detail(service: Service, row: RowMapping) -> SirenDetail:
    tested = routine.last_tested(service.homes.get(row["home_id"]), "siren", row["id"])
    return SirenDetail.model_validate(_show(service, row).model_dump() | {"last_tested_at": tested})


def _settings(row: RowMapping) -> dict[str, Any]:
    return {"name": row["name"], "preset": row["preset"], "url": row["url"] or None, **row["options"]}


def _with_secret(service: Service, row: RowMapping) -> SirenWithSecret:
    return SirenWithSecret(**_show(service, row).model_dump(), secret=row["secret"])


def _check_output(service: Running, body: NewSiren) -> None:
    actions.check_output(service.commit_loop.homes.values(), Siren(id=0, secret="", **body.columns()))


async def _check_node(service: Running, home_id: int, node_id: int | None) -> None:
    with suppress(NotFoundError):
        if node_id is None or (await editing.get(service, nodes, node_id))["home_id"] == home_id:
            return
    fault = {"type": "value_error", "loc": ("body", "node_id"), "msg": "this home has no such node"}
    raise RequestValidationError([fault])


@router.post(
    "/homes/{home_id}/sirens",
    status_code=201,
    summary="Add a siren, and get its signing secret",
    responses=REFUSED,
)
async def add_siren(service: Running, home_id: Id, body: NewSiren) -> SirenWithSecret:
    await _check_node(service, home_id, body.node_id)
    _check_output(service, body)
    values = {**body.columns(), "home_id": home_id, "secret": new_secret()}
    return _with_secret(service, await editing.create(service, sirens, **values))


@router.get("/homes/{home_id}/sirens", summary="List a home's sirens")
async def list_sirens(service: Running, home_id: Id, pages: Paging) -> Page[SirenOut]:
    show = partial(_show, service, sharing=Sharing(service.homes.values()))
    return await pages.of(sirens, show, owner=(homes, sirens.c.home_id, home_id))


@router.get("/sirens/{siren_id}", summary="See a siren")
async def get_siren(service: Running, siren_id: Id) -> SirenDetail:
    return _detail(service, await editing.get(service, sirens, siren_id))


@router.patch("/sirens/{siren_id}", summary="Change a siren", responses=REFUSED)
async def change_siren(service: Running, siren_id: Id, body: SirenChange) -> SirenOut:
    row = await editing.get(service, sirens, siren_id)
    await _check_node(service, row["home_id"], body.node_id)
    stored, changes = _settings(row), body.model_dump(exclude_unset=True)
    takes = SETTINGS[changes.get("preset", stored["preset"])]
    kept = {
        name: stored.get(name) for name in ("name", "preset", *takes.needed, *takes.optional, *FOR_ANY_PRESET)
    }
    try:
        changed = NewSiren.model_validate(kept | changes)
    except ValidationError as error:
        raise RequestValidationError([fault | {"loc": ("body",)} for fault in error.errors()]) from None
    _check_output(service, changed)
    return _show(service, await editing.change(service, sirens, siren_id, **changed.columns()))


@router.post("/sirens/{siren_id}/secret", summary="Replace a siren's signing secret")
async def replace_secret(service: Running, siren_id: Id) -> SirenWithSecret:
    return _with_secret(service, await editing.change(service, sirens, siren_id, secret=new_secret()))


def check_removal(home: Home) -> None:
    if home.incident and home.incident.hush_due is None:
        raise RefusedError(message("refused-siren-sounding"))


@router.delete("/sirens/{siren_id}", status_code=204, summary="Remove a siren", responses=REFUSED)
async def remove_siren(service: Running, siren_id: Id) -> None:
    await editing.remove(service, sirens, siren_id, check_removal)
