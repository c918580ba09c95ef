import asyncio

import pytest

from app.devices import broker


@pytest.mark.parametrize(
    ("callback", "ask"),
    [
        ("on_subscribe", lambda client: client.subscribe("attic")),
        ("on_unsubscribe", lambda client: client.unsubscribe("attic")),
        ("on_publish", lambda client: client.publish("attic", "ON", qos=1)),
    ],
)
@pytest.mark.parametrize("turns_later", range(3))
def test_a_cancellation_that_comes_with_the_brokers_answer_is_not_lost(mosquitto, callback, ask, turns_later):
    """A task that outlived it would keep the link from connecting again, and the server from stopping."""

    async def is_cancelled():
        async with broker.connect(broker.parse_url(mosquitto.url)) as client:
            answered, take_answer = asyncio.Event(), getattr(client._client, callback)
            setattr(client._client, callback, lambda *answer: (answered.set(), take_answer(*answer)))

            async def ask_and_stay():
                await ask(client)
                await asyncio.Event().wait()

            task = asyncio.create_task(ask_and_stay())
            await answered.wait()
            for _ in range(turns_later):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task], timeout=3)
            return task.cancelled()

    assert asyncio.run(is_cancelled())
