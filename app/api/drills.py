"""Test buttons. They go through the real channels, marked as a test."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Query

from app.api import editing
from app.api.access import REFUSED, Id, admin_router
from app.api.paging import Page, Pager
from app.api.records import DeliveryOut
from app.channels.registry import CHANNELS
from app.clock import Moment
from app.domain.delivery import Delivery
from app.incidents import drills
from app.incidents.home import Home
from app.messages import message
from app.runtime.service import Service
from app.storage.tables import contacts, deliveries, sirens
from app.web.dependencies import Running

router = admin_router("Tests")

WAIT_S, LOOK_EVERY_S = 11.0, 0.05
Call = Annotated[bool, Query(description="Ring the phone as well as texting it")]
_test = partial(drills.test, who=message("who-admin"))


@router.post("/sirens/{siren_id}/test", summary="Sound one siren for 3 seconds", responses=REFUSED)
async def test_siren(service: Running, siren_id: Id) -> Page[DeliveryOut]:
    home_id = (await editing.get(service, sirens, siren_id))["home_id"]
    return await outcome(service, home_id, lambda home, now: _test(home, [siren_id], [], False, now))


@router.post("/contacts/{contact_id}/test", summary="Send one contact a test text", responses=REFUSED)
async def test_contact(service: Running, contact_id: Id, call: Call = False) -> Page[DeliveryOut]:
    home_id = (await editing.get(service, contacts, contact_id))["home_id"]
    return await outcome(service, home_id, lambda home, now: _test(home, [], [contact_id], call, now))


@router.post("/homes/{home_id}/test", summary="Test every siren and contact of a home", responses=REFUSED)
async def test_home(service: Running, home_id: Id, call: Call = False) -> Page[DeliveryOut]:
    """Answers with what came of each. `sent` means that it is not yet known to have arrived."""
    return await outcome(
        service, home_id, lambda home, now: _test(home, home.sirens, home.contacts, call, now)
    )


def _undecided(delivery: DeliveryOut) -> bool:
    """Whether to wait for it: a carrier can still drop a text, but a call rings for too long."""
    return delivery.status in ("pending", "sending") or (
        delivery.status == "sent" and CHANNELS[delivery.channel].written
    )


async def outcome(
    service: Service, home_id: int, start: Callable[[Home, Moment], list[Delivery]]
) -> Page[DeliveryOut]:
    ids = [delivery.id for delivery in await service.commit_loop.run(home_id, start, every_node=True)]
    for _ in range(int(WAIT_S / LOOK_EVERY_S)):
        page = await Pager(service, 1000, None).of(deliveries, DeliveryOut.of_row, deliveries.c.id.in_(ids))
        if not any(map(_undecided, page.items)):
            break
        await asyncio.sleep(LOOK_EVERY_S)
    return page
