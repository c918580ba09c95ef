"""How long it takes from an alarming reading to the siren's request."""

import asyncio
import statistics
import time
from contextlib import closing, nullcontext

import aiohttp

from app.demo.server import Api
from app.demo.standin import wait_for

FIRST, SECOND = {"smoke": 20}, {"smoke": 22}


def p99_ms(url, sirens, nodes, until=lambda: False):
    """Time one fire after another, each in its own home, from the second, confirming reading."""
    with closing(Api(url, "none")) as api:
        return p99_ms_by(lambda node, reading: api.report(f"node-{node}", reading), sirens, nodes, until)


def p99_ms_by(report, sirens, nodes, until=lambda: False, meanwhile=nullcontext):
    """The same by any way in. Each confirming reading is sent inside the context `meanwhile`."""
    delays = []
    for node in nodes:
        report(node, FIRST)
        time.sleep(0.02)
        seen = len(sirens.requests)
        with meanwhile():
            sent = time.monotonic()
            report(node, SECOND)
            delays.append(_heard(sirens, seen, node).at - sent)
        time.sleep(0.02)
        if until():
            break
    return statistics.quantiles(delays, n=100, method="inclusive")[98] * 1000


def all_at_once_s(url, sirens, nodes):
    """Time many fires, from the first confirming reading to the last siren's request."""

    async def post(body):
        async with aiohttp.ClientSession(
            url, connector=aiohttp.TCPConnector(limit=0), raise_for_status=True
        ) as web:
            headers = [{"Authorization": f"Bearer node-{node}"} for node in nodes]
            await asyncio.gather(*(web.post("/v1/readings", json=body, headers=each) for each in headers))

    asyncio.run(post(FIRST))
    seen = len(sirens.requests)
    began = time.monotonic()
    asyncio.run(post(SECOND))
    paths = {f"/{node}" for node in nodes}
    while not paths <= sirens.sounding:
        time.sleep(0.1)
    first_heard = {request.path: request.at for request in reversed(sirens.requests[seen:])}
    return max(first_heard[path] for path in paths) - began


def _heard(sirens, seen, node):
    paths = (f"/{node}", "/textbook")
    return wait_for(lambda: next((r for r in sirens.requests[seen:] if r.path in paths), None), "the siren")
