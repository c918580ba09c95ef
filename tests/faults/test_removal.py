"""A fire that starts just as a home or a siren is being removed."""

import asyncio

import pytest

from app.api.homes import remove_home
from app.api.sirens import remove_siren
from app.incidents.home import RefusedError
from tests.faults.test_database import FIRE


@pytest.mark.parametrize("what", ["home", "siren"])
def test_a_removal_is_refused_or_comes_before_the_siren_sounds(home, what):
    service = home.server.service

    async def race():
        async with service.store.turn:  # Both wait here, the removal first.
            removal = asyncio.create_task(
                remove_home(service, home.id) if what == "home" else remove_siren(service, home.siren.id)
            )
            await asyncio.sleep(0.1)
            fire = asyncio.create_task(asyncio.to_thread(home.kitchen.posts, FIRE))
            await asyncio.sleep(0.1)
        await fire
        return (await asyncio.gather(removal, return_exceptions=True))[0]

    refusal = home.server.run(race())
    home.server.settle()

    assert refusal is None or isinstance(refusal, RefusedError)
    assert home.siren.orders == (["on"] if refusal else [])
