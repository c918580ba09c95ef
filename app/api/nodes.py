"""Sensor nodes and their tokens."""

from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from app.api import editing
from app.api.access import REFUSED, Id, admin_router, new_token
from app.api.fields import Body, LastTested, Time
from app.api.node_fields import NewNode, NodeChange
from app.api.paging import Page, Paging
from app.clock import Moment
from app.domain.verdict import State
from app.incidents import clean_air, echoes, routine, snooze, troubles
from app.incidents.home import Home, RefusedError
from app.messages import message, render
from app.runtime.readings import hash_token
from app.runtime.service import Service
from app.storage.tables import homes, nodes
from app.web.dependencies import Running

router = admin_router("Nodes")


class NodeOut(NewNode, extra="ignore"):
    id: int = Field(examples=[1])
    home_id: int = Field(examples=[1])


class NodeWithToken(NodeOut):
    token: str = Field(description="Shown only this once", examples=["hw_node_..."])


class NewSnooze(Body):
    minutes: int = Field(
        snooze.USUAL_MINUTES, ge=0, le=snooze.LONGEST_MINUTES, strict=True, description="From now. 0 ends it"
    )


class SnoozeOut(BaseModel):
    snoozed_until: Time | None = Field(None, description="Null unless the room is snoozed")


class NodeStatus(SnoozeOut):
    state: State | None = Field(None, description="Null until it has reported", examples=["clear"])
    reason: str | None = Field(None, examples=["No sign of fire or carbon monoxide."])
    fire_probability: float | None = Field(None, examples=[0.0])
    last_heard_at: Time | None = None
    last_tested_at: LastTested = None
    battery: float | None = Field(None, examples=[87])
    values: dict[str, float] = Field(
        {}, description="The last of each, as understood", examples=[{"smoke": 0.1}]
    )
    last_message: str | None = Field(None, description="The start of what it last sent", examples=[None])
    problems: list[str] = Field(examples=[[]])


class NodeDetail(NodeStatus, NodeOut):
    pass


def _status(home: Home, node_id: int, now: Moment) -> dict[str, Any]:
    problems = troubles.current(home, troubles.key("node", node_id, ""))
    status: dict[str, Any] = {
        "problems": [*map(render, problems)],
        "last_tested_at": routine.last_tested(home, "node", node_id),
        "snoozed_until": snooze.ends_at(home, node_id, now),
    }
    log = home.logs.get(node_id)
    if log and (state := log.state).clock.heard_at is not None:
        status |= {
            "state": state.state,
            "reason": render(state.reason),
            "fire_probability": state.fire_probability,
            "last_heard_at": now.to_wall(state.clock.heard_at),
            "battery": state.health.battery,
            "values": {name: last.value for name, last in state.health.last.items()},
        }
    elif log and state.reason:  # What was stored of it could not be read.
        status |= {"state": state.state, "reason": render(state.reason)}
    return status


@router.post("/homes/{home_id}/nodes", status_code=201, summary="Add a sensor node, and get its token")
async def add_node(service: Running, home_id: Id, body: NewNode) -> NodeWithToken:
    """Copy the `token` now: only its hash is kept. It can post this node's readings, and nothing else."""
    token = new_token("node")
    values = {**body.model_dump(mode="json"), "home_id": home_id, "token_hash": hash_token(token.encode())}
    return NodeWithToken(**await editing.create(service, nodes, **values), token=token)


@router.get("/homes/{home_id}/nodes", summary="List a home's nodes")
async def list_nodes(home_id: Id, pages: Paging) -> Page[NodeOut]:
    return await pages.of(nodes, lambda row: NodeOut(**row), owner=(homes, nodes.c.home_id, home_id))


@router.get("/nodes/{node_id}", summary="See a node, its latest verdict and its health")
async def get_node(service: Running, node_id: Id) -> NodeDetail:
    row = await editing.get(service, nodes, node_id)
    status = await service.commit_loop.run(row["home_id"], _status, node_id, every_node=True)
    sent = service.last_messages.get(node_id)
    return NodeDetail(**row, **status, last_message=sent.decode(errors="replace") if sent else None)


@router.patch("/nodes/{node_id}", summary="Change a node")
async def change_node(service: Running, node_id: Id, body: NodeChange) -> NodeOut:
    changes = body.model_dump(mode="json", exclude_unset=True)
    row = await editing.get(service, nodes, node_id)
    if "units" in changes:
        changes["units"] = row["units"] | changes["units"]
    if "calibration" in changes:
        old = row["calibration"]
        changes["calibration"] = old | {
            name: old.get(name, {}) | new for name, new in changes["calibration"].items()
        }
    try:
        whole = NodeOut(**{**row, **changes})
    except ValidationError as error:
        raise RequestValidationError([{**fault, "loc": ("body",)} for fault in error.errors()]) from None
    return NodeOut(
        **await editing.change(service, nodes, node_id, **whole.model_dump(mode="json", include=set(changes)))
    )


@router.post("/nodes/{node_id}/clean-air", summary="Tell a node that its air is clean now", responses=REFUSED)
async def take_clean_air(service: Running, node_id: Id) -> NodeOut:
    """Sets the `zero` of each sensor that sends raw counts, from its last few readings."""
    row = await editing.get(service, nodes, node_id)
    zeros = await service.commit_loop.run(row["home_id"], clean_air.zeros, node_id, every_node=True)
    calibration = {name: own | zeros.get(name, {}) for name, own in row["calibration"].items()}
    return NodeOut(**await editing.change(service, nodes, node_id, calibration=calibration))


@router.post("/nodes/{node_id}/snooze", summary="Snooze a room: expect smoke there", responses=REFUSED)
async def snooze_room(service: Running, node_id: Id, body: NewSnooze) -> SnoozeOut:
    """Heat, CO, gas, a detector's own yes and the fixed smoke limit stay live. Refused in an alarm there."""
    return await _snooze(service, node_id, body.minutes)


@router.delete("/nodes/{node_id}/snooze", status_code=204, summary="End a room's snooze", responses=REFUSED)
async def end_snooze(service: Running, node_id: Id) -> None:
    await _snooze(service, node_id, 0)


async def _snooze(service: Service, node_id: int, minutes: int) -> SnoozeOut:
    """The cache is asked first, so that this works while the database is down."""

    def act(home: Home, now: Moment) -> SnoozeOut:
        snooze.snooze(home, node_id, minutes, message("who-admin"), now)
        return SnoozeOut.model_validate({"snoozed_until": snooze.ends_at(home, node_id, now)})

    node = service.commit_loop.homes.nodes.get(node_id)
    home_id = node.home_id if node else (await editing.get(service, nodes, node_id))["home_id"]
    return await service.commit_loop.run(home_id, act)


@router.post("/nodes/{node_id}/token", summary="Replace a node's token")
async def replace_token(service: Running, node_id: Id) -> NodeWithToken:
    """The old one stops working at once."""
    token = new_token("node")
    row = await editing.change(service, nodes, node_id, token_hash=hash_token(token.encode()))
    return NodeWithToken(**row, token=token)


def check_removal(home: Home, node_id: int) -> None:
    room = home.incident.rooms.get(node_id) if home.incident else None
    if (room and not room.cleared) or node_id in echoes.in_doubt(home):
        raise RefusedError(message("refused-node-in-alarm"))


@router.delete(
    "/nodes/{node_id}", status_code=204, summary="Remove a node and its readings", responses=REFUSED
)
async def remove_node(service: Running, node_id: Id) -> None:
    await editing.remove(service, nodes, node_id, lambda home: check_removal(home, node_id))
