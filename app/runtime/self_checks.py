"""How the service watches itself, its sirens and its Twilio account."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import aiohttp

from app.channels.channel import TROUBLE_AFTER_ATTEMPTS
from app.channels.phone import SmsChannel
from app.channels.siren import SirenChannel
from app.clock import Moment
from app.domain.delivery import Action, Reply, SendResult, Siren
from app.incidents import results, troubles
from app.incidents.home import Home
from app.runtime.commit_loop import CommitLoop
from app.storage.setup import NotFoundError

if TYPE_CHECKING:
    from app.channels.twilio import Twilio

STALLED_AFTER_S = 15.0
PROBES_AT_ONCE = 20
PROBE_TRIES = 3
OPT_OUTS_WITHIN_S = 24 * 3600.0

log = logging.getLogger("hearthwatch")


def stalls(commit_loop: CommitLoop) -> list[str]:
    """Why the service cannot be relied on just now. A dead siren is its home's trouble, not a stall."""
    found = []
    if commit_loop.store.problem or commit_loop.backlog.homes:
        found.append("Storing has stalled. The log says why.")
    found += commit_loop.stalled_parts
    if commit_loop.clock.now().monotonic - commit_loop.swept_at > STALLED_AFTER_S:
        found.append("Delivering has stalled: timers and retries are not being run.")
    elif any(
        delivery.channel == SmsChannel.name
        and delivery.status != "sent"
        and delivery.attempts >= TROUBLE_AFTER_ATTEMPTS
        for home in commit_loop.homes.values()
        for delivery in home.deliveries.values()
    ):
        found.append("Delivering has stalled: Twilio is not taking texts.")
    if any(
        trouble.due is None and (name == troubles.login_key(home) or name.endswith("/sender"))
        for home in commit_loop.homes.values()
        for name, trouble in home.memory.troubles.items()
    ):
        found.append("Twilio refuses the account or its sender. The log says why.")
    return found


async def send_heartbeat(commit_loop: CommitLoop, url: str) -> None:
    """Ping the outside monitor, but only while all is well, so that it also notices a stall."""
    if stalls(commit_loop):
        return
    try:
        async with aiohttp.request("GET", url, timeout=aiohttp.ClientTimeout(10), raise_for_status=True):
            pass
    except (aiohttp.ClientError, TimeoutError) as error:
        log.warning("The heartbeat did not go through (%s).", type(error).__name__)


async def probe_twilio(commit_loop: CommitLoop, twilio: "Twilio") -> bool:
    """Finds a refused account, or an opt-out, before a fire does. False if nobody has a phone."""
    from app.channels.twilio import FAILURES

    homes = [h for h in commit_loop.homes.values() if any(c.phone for c in h.contacts.values())]
    if not homes:
        return False
    try:
        fault = await twilio.login_fault()
        replies = [] if fault else await twilio.received(commit_loop.clock.now().wall - OPT_OUTS_WITHIN_S)
    except FAILURES as error:
        log.warning("Cannot check the Twilio account (%s).", type(error).__name__)
        return True
    words = troubles.OPT_OUT | troubles.OPT_IN
    latest = {reply.phone: reply for reply in replies if reply.body.strip().upper() in words}
    note = partial(_twilio_checked, fault, latest)
    changes = [
        commit_loop.run(home.id, note)
        for home in homes
        if fault
        or troubles.current(home, troubles.login_key(home))
        or any(contact.phone in latest for contact in home.contacts.values())
    ]
    await asyncio.gather(*changes, return_exceptions=True)
    return True


def _twilio_checked(fault: SendResult | None, latest: dict[str, Reply], home: Home, now: Moment) -> None:
    results.login_checked(home, fault, now)
    for contact in home.contacts.values():
        if reply := latest.get(contact.phone or ""):
            troubles.note_opt_out(home, contact, reply.body, now)


async def probe_sirens(commit_loop: CommitLoop, sirens: SirenChannel, pause_s: float = 5) -> None:
    """Finds a siren or an action that has lost power, Wi-Fi or its password before a fire does."""
    slots = asyncio.Semaphore(PROBES_AT_ONCE)

    async def probe(home: Home, siren: Siren) -> None:
        kind = "action" if isinstance(siren, Action) else "siren"
        known = any(
            troubles.current(home, troubles.key(kind, siren.id, part)) for part in ("offline", "check")
        )
        for attempt in range(1 if known else PROBE_TRIES):
            await asyncio.sleep(pause_s if attempt else 0)
            async with slots:
                if not (fault := await sirens.fault(siren)):
                    break
        if known or fault:
            with suppress(NotFoundError):
                await commit_loop.run(
                    home.id, lambda home, now: results.output_checked(home, kind, siren.id, fault, now)
                )

    homes = list(commit_loop.homes.values())
    await asyncio.gather(
        *(probe(home, siren) for home in homes for siren in (*home.sirens.values(), *home.actions.values()))
    )
