"""Lists every home for the admin, worst first. Only the homes on the page are locked and looked at whole."""

import asyncio
from contextlib import suppress
from functools import partial

from app.incidents import actions, troubles
from app.incidents.home import Home
from app.incidents.supervision import WARN_AGAIN_S
from app.runtime.self_checks import stalls
from app.runtime.service import Service
from app.storage.setup import NotFoundError
from app.web.status import WORST_FIRST, HomeStatus, status_of

HOMES_ON_A_PAGE = 50


async def homes_on(service: Service, page: int) -> list[HomeStatus]:
    homes = sorted(service.homes.values(), key=partial(_urgency, service.clock.now().monotonic))
    status = partial(status_of, service, stalled=stalls(service.commit_loop))
    end, shown = page * HOMES_ON_A_PAGE, []
    for task in [
        asyncio.create_task(service.commit_loop.run(home.id, status, every_node=True))
        for home in homes[end - HOMES_ON_A_PAGE : end]
    ]:
        with suppress(NotFoundError):
            shown.append(await task)
    return sorted(shown, key=lambda home: (not home.alarm, WORST_FIRST.index(home.severity)))


def _urgency(now: float, home: Home) -> tuple[int, int]:
    states = {log.last_verdict for log in home.logs.values()}
    worst_first = (
        home.incident,
        states & {"alarm", "warning"},
        # Another replica may hear its nodes. The heads-up that it gave is known to all.
        any(now - at < WARN_AGAIN_S for at in home.memory.warned.values()),
        "unknown" in states or len(home.logs) < len(home.nodes) or troubles.current(home),
        actions.engaged(home) or not (home.nodes and home.contacts and home.sirens),
        True,
    )
    return next(rank for rank, applies in enumerate(worst_first) if applies), home.id
