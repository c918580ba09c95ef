"""Holds a set-up file's sirens and actions to the API's rules on outputs."""

import msgspec
from sqlalchemy import Table

from app.api.set_up_kinds import Path, Stored
from app.api.set_up_plan import Fault, Planner
from app.channels import identity
from app.domain.delivery import Action, Siren
from app.incidents import actions
from app.incidents.home import Home, RefusedError
from app.incidents.outputs import Sharing, shared_with
from app.messages import message
from app.storage import tables
from app.storage.whole_setup import Edit, Row

RECORDS: dict[Table, type[Siren]] = {tables.sirens: Siren, tables.actions: Action}


def clashes(stored: Stored, planner: Planner) -> list[Fault]:
    """Find each edited output that something else would switch the other way, once the file is applied.

    It also gives each edited siren that other homes will have an `effect` that says so.
    """
    names = {row["id"]: row["name"] for row in stored[tables.homes]}
    names |= {edit.id: change.name for change, edit in planner.changes if edit.table is tables.homes}
    removed = {edit.id for _, edit in planner.changes if edit.remove and edit.table is tables.homes}
    edited = {(edit.table, edit.id) for _, edit in planner.changes}
    edited -= {(edit.table, edit.id) for change, edit in planner.changes if change.verb == "keep"}
    outputs: list[tuple[Table, Row, str, Path | None]] = [
        (table, row, names[row["home_id"]], None)
        for table in RECORDS
        for row in stored[table]
        if (table, row["id"]) not in edited and row["home_id"] not in removed
    ]
    outputs += [
        (edit.table, edit.values, change.home or "", planner.paths[edit])
        for change, edit in planner.changes
        if edit.table in RECORDS and edit.values
    ]
    faults, homes = [], dict[str, Home]()
    nearby: dict[object, list[Home]] = {}  # By where their orders go, so that few pairs are compared.
    for number, (table, columns, home_name, path) in enumerate(outputs):
        output = _output(columns, number, RECORDS[table])
        places = {identity.command(output, order).place for order in identity.ORDERS}
        if path:
            try:
                actions.check_output((home for at in places for home in nearby.get(at, ())), output)
            except RefusedError as error:
                faults.append(Fault(path=list(path), text=str(error)))
        getattr(alone := Home(0, home_name), table.name)[number] = output
        for place in places:
            nearby.setdefault(place, []).append(alone)
        homes.setdefault(home_name, Home(len(homes), home_name)).sirens |= alone.sirens
    _note_shared(homes, planner)
    return faults


def _note_shared(homes: dict[str, Home], planner: Planner) -> None:
    sharing = Sharing(homes.values())
    for change, edit in planner.changes:
        if edit.table is tables.sirens and edit.values:
            others = sharing.others(homes[change.home or ""].id, _output(edit.values, 0, Siren))
            change.effect = shared_with(others) if others else None


def check_change(home: Home, edit: Edit) -> None:
    """Refuse to change what an engaged action means, or its reset would do something else."""
    held = home.memory.engaged.get(edit.id or 0) if edit.table is tables.actions else None
    if not held or held.resetting:
        return
    if held.action.meaning != msgspec.convert({"id": 0, "secret": "", **edit.values}, Action).meaning:
        raise RefusedError(message("refused-action-engaged", name=held.action.name))


def _output(columns: Row, item_id: int, record: type[Siren]) -> Siren:
    return msgspec.convert({**columns, "id": item_id, "secret": ""}, record)
