"""Every home at a glance, worst first."""

import asyncio
from contextlib import suppress

from pydantic import BaseModel, Field

from app.api.access import admin_router
from app.clock import Moment
from app.incidents import actions, snooze
from app.incidents.home import Home
from app.messages import render
from app.runtime.self_checks import stalls
from app.storage.setup import NotFoundError
from app.web.dependencies import Running
from app.web.status import WORST_FIRST, Severity, status_of

router = admin_router("Status")


class SnoozedRoom(BaseModel):
    name: str
    remaining_s: float = Field(examples=[1800])


class HomeGlance(BaseModel):
    id: int = Field(examples=[1])
    name: str = Field(examples=["Rose Cottage"])
    state: Severity
    headline: str
    problems: list[str]
    snoozed: list[SnoozedRoom]
    awaiting_reset: list[str] = Field(description="The actions that are still switched")


@router.get("/status", summary="See every home at a glance, worst first")
async def get_status(service: Running) -> list[HomeGlance]:
    stalled = stalls(service.commit_loop)

    def glance(home: Home, now: Moment) -> HomeGlance:
        status = status_of(service, home, now, stalled)
        snoozes = [(node.name, snooze.remaining(home, node.id, now)) for node in home.nodes.values()]
        return HomeGlance(
            id=home.id,
            name=home.name,
            state=status.severity,
            headline=render(status.headline),
            problems=[*map(render, status.problems)],
            snoozed=[SnoozedRoom(name=name, remaining_s=left) for name, left in snoozes if left],
            awaiting_reset=[action.name for action in actions.engaged(home)],
        )

    async def add(home_id: int) -> None:
        with suppress(NotFoundError):
            found.append(await service.commit_loop.run(home_id, glance, every_node=True))

    found: list[HomeGlance] = []
    ids = list(service.homes)
    for start in range(0, len(ids), 50):  # In batches, so that readings get their turn.
        await asyncio.gather(*map(add, ids[start : start + 50]))
    return sorted(
        found,
        key=lambda home: (WORST_FIRST.index(home.state), not (home.snoozed or home.awaiting_reset), home.id),
    )
