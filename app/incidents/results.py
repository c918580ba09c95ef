"""What follows from an attempt at a delivery: done, tried again, or given up for another way."""

from typing import Literal

from msgspec import Struct

from app.clock import Moment
from app.incidents import escalation, links, outbox, outputs, troubles
from app.incidents.home import Delivery, Home, Siren

RETRY_AFTER_S = (0.5, 1, 2, 4, 8, 15, 30)
SIREN_ON_RETRY_S = 4.0
RESEND_AFTER_S = 60.0
MOST_RESENDS = 3
"""Each text that a carrier drops is paid for, so those are not tried without end."""
SIREN_TROUBLE_AFTER = 3
PUSH_TROUBLE_AFTER = 7
"""About 30 s of retries."""
TEST_SIREN_S = 3.0
TEST_CHECK_AFTER_S = 0.2
"""Somebody is waiting to hear what became of a test."""


class Outcome(Struct, frozen=True):
    """`sent` means that Twilio took it, `delivered` that it arrived, `retry` that another try may work."""

    status: Literal["sent", "delivered", "retry", "failed", "not_set_up"]
    detail: str
    provider_id: str | None = None
    provider_time: float | None = None
    unreachable: bool = False
    """The fault lies with the siren or the phone, so the household should hear of it."""
    no_effect: bool = False
    """The siren certainly did not act on the order."""
    account: Literal["login", "sender"] | None = None
    """The fault lies with this part of the Twilio account, and stays until the admin mends it."""


KEPT_ON = Outcome("retry", "It stays on, because another alarm is sounding on it.")


def finish(home: Home, delivery_id: str, attempt: int, outcome: Outcome, now: Moment) -> None:
    """Results come late, twice and out of order, so a delivery only ever moves forward."""
    delivery = home.deliveries.get(delivery_id)
    if delivery is None or delivery.attempts != attempt or delivery.status in ("pending", outcome.status):
        return
    siren, address = delivery.device, delivery.address
    if attempt <= len(RETRY_AFTER_S) or outcome.detail != delivery.detail:
        home.record(now, "delivery", f"{outbox.describe(delivery)}: {outcome.detail}", delivery)
    delivery.provider_id = outcome.provider_id or delivery.provider_id
    delivery.detail = outcome.detail

    if outcome.status == "sent":
        delivery.status, delivery.checks = "sent", 0
        first_check = TEST_CHECK_AFTER_S if delivery.purpose == "test" else outbox.CHECK_AFTER_S[0]
        outbox.put_off(home, delivery, now.monotonic + first_check)
    elif (wait := _retry_after(home, delivery, outcome, now)) is None:
        status = "failed" if outcome.status == "retry" else outcome.status
        outbox.settle(home, delivery, status, outcome.detail)
    else:
        delivery.status = "pending"
        outbox.put_off(home, delivery, now.monotonic + wait)

    if siren:
        _after_siren(home, delivery, siren, outcome, now)
    elif delivery.channel != "siren":
        if outcome.status in ("retry", "failed") and delivery.purpose == "alarm":
            escalation.move_on(home, delivery, now)
        if address in (None, outbox.contact_address(home, delivery)) and delivery.target_id in home.contacts:
            _after_contact(home, delivery, outcome, now)


def finish_claimed(home: Home, claimed: Delivery, outcome: Outcome, now: Moment) -> None:
    """The sender's own result dates the incident by Twilio's clock, even if a callback came first."""
    incident = home.incident
    if (
        incident
        and incident.id == claimed.incident_id
        and outcome.provider_id
        and not incident.twilio_opened_at
    ):
        age = int(now.monotonic - incident.opened_monotonic)
        incident.twilio_opened_at = (outcome.provider_time or now.wall) - age
        home.save(incident)
    if incident and incident.id == claimed.incident_id and claimed.link and outcome.provider_time:
        revision = links.revision_of(claimed.link)
        if not incident.twilio_revised or incident.twilio_revised[0] < revision:
            incident.twilio_revised = revision, outcome.provider_time
            home.save(incident)
    finish(home, claimed.id, claimed.attempts, outcome, now)


def _retry_after(home: Home, delivery: Delivery, outcome: Outcome, now: Moment) -> float | None:
    """How long to wait before the next attempt, or None if there is to be none."""
    if delivery.superseded or outcome.status == "delivered":
        return None
    in_time = now.monotonic < delivery.give_up_due
    wait = RETRY_AFTER_S[min(delivery.attempts, len(RETRY_AFTER_S)) - 1]
    if delivery.siren == "off" and (siren := delivery.device):
        if outcome == KEPT_ON:
            return SIREN_ON_RETRY_S
        # An address that the home has given up may never answer again.
        ours = outputs.configured(home, siren) or (in_time and outputs.may_be_on(home, siren))
        return wait if ours else None
    if outcome.status != "retry" or delivery.purpose == "test" or not in_time:
        return None
    if outcome.provider_id:
        return RESEND_AFTER_S if delivery.attempts < MOST_RESENDS else None
    return min(wait, SIREN_ON_RETRY_S) if delivery.siren == "on" else wait


def _after_siren(home: Home, delivery: Delivery, siren: Siren, outcome: Outcome, now: Moment) -> None:
    if delivery.siren == "on" and not outcome.no_effect:
        outputs.remember(home, siren, True)
    if not delivery.superseded:
        if delivery.siren == "off" and delivery.due is None:
            outputs.remember(home, siren, False)
        elif delivery.siren == "on" and delivery.purpose == "test":
            off = outbox.switch(home, siren, False, "test", delivery.text, now)
            outbox.put_off(home, off, now.monotonic + TEST_SIREN_S)
    elif delivery.siren == "off":
        sound_again(home, siren, now)
    outbox.release_outputs(home, now)
    if outcome == KEPT_ON:
        return

    failing = not delivery.superseded and (
        outcome.status in ("failed", "not_set_up")
        or delivery.status == "failed"
        or delivery.attempts >= SIREN_TROUBLE_AFTER
    )
    left_on = troubles.key("order", delivery.target_id, delivery.id)
    listed = outputs.configured(home, siren)
    if outcome.status == "delivered":
        troubles.update(home, left_on, None, now)
        if listed:
            siren_answers(home, listed.id, True, now)
            troubles.update(home, troubles.key("siren", listed.id, "refuses"), None, now)
            troubles.update(home, troubles.key("siren", listed.id, "check"), None, now)
    elif failing and listed and outcome.unreachable:
        siren_answers(home, listed.id, False, now)
    elif failing and listed:
        text = f"the siren {listed.name} cannot be switched"
        troubles.update(home, troubles.key("siren", listed.id, "refuses"), text, now)
    elif failing and delivery.siren == "off" and delivery.due is not None:
        troubles.update(home, left_on, f"the siren {siren.name} may still be on at its former address", now)


def sound_again(home: Home, siren: Siren, now: Moment) -> None:
    """Send a fresh "on" if the home wants this output on, since an "off" may have landed after the last."""
    if outputs.wanted_on_by([home], siren) and (listed := outputs.configured(home, siren)):
        for order in outbox.orders(home, listed.id):
            if order.siren == "on":
                outbox.cancel(home, order, "A later order replaced it.")
        outputs.repeat_on(home, now)


def siren_checked(home: Home, siren_id: int, fault: Outcome | None, now: Moment) -> None:
    """A siren that cannot be reached says nothing new about its settings."""
    unreachable = bool(fault and fault.unreachable)
    siren_answers(home, siren_id, not unreachable, now)
    if not unreachable and (siren := home.sirens.get(siren_id)):
        text = f"the siren {siren.name} fails its check. {fault.detail.rstrip('.')}" if fault else None
        troubles.update(home, troubles.key("siren", siren_id, "check"), text, now)


def siren_answers(home: Home, siren_id: int, answers: bool, now: Moment) -> None:
    if siren := home.sirens.get(siren_id):
        text = None if answers else f"the siren {siren.name} cannot be reached"
        troubles.update(home, troubles.key("siren", siren_id, "offline"), text, now)


def login_checked(home: Home, fault: Outcome | None, now: Moment) -> None:
    text = f"no text or call can go out. {fault.detail.rstrip('.')}" if fault else None
    troubles.update(home, troubles.login_key(home), text, now)


def _after_contact(home: Home, delivery: Delivery, outcome: Outcome, now: Moment) -> None:
    """Start or end the troubles of the channel that the message took."""
    name, who = troubles.channel_key(delivery.target_id, delivery.channel), delivery.target_name
    sender = troubles.key("contact", delivery.target_id, "sender")
    why, failed = outcome.detail.rstrip("."), delivery.status == "failed"
    if outcome.account == "login":
        login_checked(home, outcome, now)
    elif outcome.provider_id:
        login_checked(home, None, now)

    if outcome.status == "delivered":
        troubles.update(home, name, None, now)
        if delivery.channel == "sms":
            troubles.update(home, sender, None, now)
    elif delivery.channel == "push":
        if not delivery.superseded and (failed or delivery.attempts >= PUSH_TROUBLE_AFTER):
            troubles.update(home, name, f"pushes do not reach {who}", now)
    elif delivery.channel == "call":
        # A call that Twilio placed has shown that calls work, whether or not it was answered.
        if outcome.provider_id:
            troubles.update(home, name, None, now)
        elif outcome.status == "failed" or outcome.account == "sender":
            troubles.update(home, name, f"{who} cannot be called. {why}", now)
    elif outcome.account == "sender":
        troubles.update(home, sender, f"texts cannot be sent to {who}. {why}", now)
    elif failed and (outcome.unreachable or outcome.status == "failed"):
        troubles.update(home, name, f"texts do not reach the phone of {who}", now)
