"""The whole set-up as one document, which `hearthwatch export` reads and `hearthwatch apply` sends."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Table

from app.api import editing
from app.api.access import REFUSED, admin_router
from app.api.fields import Body
from app.api.set_up_kinds import ACTION, HOME, KINDS, Stored, describe
from app.api.set_up_outputs import check_change, clashes
from app.api.set_up_plan import Change, Fault, Planner
from app.domain.names import identity
from app.incidents.home import Home, RefusedError
from app.runtime.service import Service
from app.storage import loading, whole_setup
from app.storage.setup import NotFoundError
from app.storage.whole_setup import Edit
from app.web.dependencies import Running
from app.web.sign_in import new_code

router = admin_router("Set-up file")
MAX_BYTES = 8 * 2**20
COLUMNS = {table: kind.columns for table, kind in KINDS.items()}
Planned = list[tuple[Change, Edit]]


class SetUp(Body):
    homes: list[dict[str, Any]] = Field(max_length=5000, examples=[[{"name": "Rose Cottage"}]])


class Application(SetUp):
    variables: dict[str, str] = Field({}, description="The value of each `${NAME}`", examples=[{}])
    dry_run: bool = Field(False, examples=[True])
    remove: bool = Field(False, description="Remove whatever `homes` lacks, unless that is empty")


class Outcome(BaseModel):
    faults: list[Fault] = Field(description="If there is any, nothing was stored")
    changes: list[Change]
    notes: list[str] = Field(
        default=[], description="Each changed home that is left with no contact or no siren"
    )


@router.get("/set-up", summary="See the whole set-up, with references in place of secrets")
async def export_set_up(service: Running) -> SetUp:
    stored = await service.store.read(whole_setup.read, COLUMNS)
    return SetUp.model_construct(**await asyncio.to_thread(describe, stored))


@router.post("/set-up", summary="Bring the set-up to a document, wholly or not at all", responses=REFUSED)
async def apply_set_up(service: Running, body: Application) -> Outcome:
    stored = await service.store.read(whole_setup.read, COLUMNS)
    planner = Planner(stored, body.variables, body.remove and bool(body.homes))
    await asyncio.to_thread(planner.plan, body.homes)
    planner.faults += await asyncio.to_thread(clashes, stored, planner)
    if planner.faults:
        return Outcome(faults=planner.faults, changes=[])
    planned = [(change, edit) for change, edit in planner.changes if change.verb != "keep"]
    if body.dry_run:
        _check_allowed(planned, service.homes)
        for change, _ in planned:
            change.secret = None
    elif planned:
        async with service.store.turn:
            _check_allowed(planned, service.homes)
            await service.store.step(lambda connection: _write(connection, stored, planned))
            await service.store.step(Connection.commit)  # Apart, so that a write given up on stays undone.
        await _put_in_force(service, planned)
    return Outcome(faults=[], changes=[change for change, _ in planner.changes], notes=_notes(body, planner))


def _notes(body: SetUp, planner: Planner) -> list[str]:
    changes = [change for change, _ in planner.changes]
    changed = {identity(change.home or change.name) for change in changes if change.verb != "keep"}
    kept = {(change.home, change.kind) for change in changes if change.verb == "keep"}
    return [
        f"{home['name']} has no {kind}, so {consequence}."
        for home in body.homes
        if identity(str(home["name"])) in changed
        for kind, consequence in (("contact", "nobody will be told"), ("siren", "nothing will sound"))
        if not home.get(f"{kind}s") and (str(home["name"]), kind) not in kept
    ]


def _check_allowed(planned: Planned, homes: Mapping[int, Home]) -> None:
    refusals = []
    for change, edit in planned:
        if edit.id and (home := homes.get(edit.home_id or 0)):
            try:
                if edit.remove:
                    KINDS[edit.table].check_removal(home, edit.id)
                else:
                    check_change(home, edit)
            except RefusedError as error:
                refusals.append(f"{home.name}: cannot {change.verb} the {change.kind} {change.name}. {error}")
    if refusals:
        raise RefusedError("\n".join(refusals))


def _write(connection: Connection, stored: Stored, planned: Planned) -> None:
    edits = [edit for _, edit in planned]
    whole_setup.lock(connection, {edit.home_id for edit in edits if edit.home_id})
    if whole_setup.read(connection, COLUMNS) != stored:
        raise RefusedError("Someone else changed the set-up meanwhile. Nothing was stored, so try again.")
    if at_risk := {
        edit.home_id
        for edit in edits
        if (edit.remove or (edit.id and edit.table is ACTION.table)) and edit.home_id
    }:
        _check_allowed(planned, {home.id: home for home in loading.read_homes(connection, at_risk)})
    whole_setup.write(connection, KINDS, edits)
    codes = []
    for change, edit in planned:
        if edit.table is HOME.table and change.verb == "add" and edit.id:
            change.secret, hashed = new_code(edit.id)
            codes.append(Edit(edit.table, edit.id, values={"sign_in_hash": hashed}))
    whole_setup.write(connection, [HOME.table], codes)


async def _put_in_force(service: Service, planned: Planned) -> None:
    async def follow(home_id: int, table: Table) -> None:
        with suppress(NotFoundError):
            await service.commit_loop.run(home_id, editing.follow_edit, table)

    edited = list({(edit.home_id, edit.table): None for _, edit in planned if edit.home_id})
    for start in range(0, len(edited), 200):  # In batches, so that readings get their turn.
        await asyncio.gather(*(follow(home or 0, table) for home, table in edited[start : start + 200]))
