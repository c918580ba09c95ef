"""What follows from an attempt at a delivery: done, tried again, or given up for another way."""

from app.channels.registry import CHANNELS
from app.clock import Moment
from app.domain.delivery import MOVING, Delivery, SendResult, Siren
from app.incidents import actions, escalation, links, outbox, outputs, routine, troubles
from app.incidents.home import Home
from app.messages import message

RETRY_AFTER_S = (0.5, 1, 2, 4, 8, 15, 30)
SIREN_ON_RETRY_S = 4.0
RESEND_AFTER_S = 60.0
MOST_RESENDS = 3
"""Each text that a carrier drops is paid for, so those are not tried without end."""
SIREN_TROUBLE_AFTER = 3
MOVING_TROUBLE_AFTER = 12
"""A motor gets about a minute."""
TEST_SIREN_S = 3.0
TEST_CHECK_AFTER_S = 0.2
"""Somebody is waiting to hear what became of a test."""


KEPT_ON = SendResult("retry", "It stays on, because another alarm is sounding on it.")
HELD = SendResult(
    "failed", "It was not sent, because another action holds this output until its reset.", no_effect=True
)


def finish(home: Home, delivery_id: str, attempt: int, result: SendResult, now: Moment) -> None:
    """Record an attempt's result. Those come late, twice and out of order, so it only moves forward."""
    delivery = home.deliveries.get(delivery_id)
    if delivery is None or delivery.attempts != attempt or delivery.status in ("pending", result.status):
        return
    siren, address = delivery.device, delivery.address
    if attempt <= len(RETRY_AFTER_S) or result.detail != delivery.detail:
        text = message("event-delivery", delivery=outbox.describe(delivery), detail=result.detail)
        home.record(now, "delivery", text, delivery)
    delivery.provider_id = result.provider_id or delivery.provider_id
    delivery.detail, delivery.relayed = result.detail, result.relayed
    if delivery.purpose == "test" and result.status == "delivered":
        routine.note_delivered(home, delivery, address, now)

    if result.status == "sent":
        delivery.status, delivery.checks = "sent", 0
        first_check = TEST_CHECK_AFTER_S if delivery.purpose == "test" else outbox.CHECK_AFTER_S[0]
        outbox.put_off(home, delivery, now.monotonic + first_check)
    elif (wait := _retry_after(home, delivery, result, now)) is None:
        status = "failed" if result.status == "retry" else result.status
        outbox.settle(home, delivery, status, result.detail)
    else:
        delivery.status = "pending"
        outbox.put_off(home, delivery, now.monotonic + wait)

    if delivery.action:
        _after_action(home, delivery, result, now)
    elif siren:
        _after_siren(home, delivery, siren, result, now)
    elif not delivery.siren:
        if result.status in ("retry", "failed") and delivery.purpose == "alarm":
            escalation.move_on(home, delivery, now)
        if address in (None, outbox.contact_address(home, delivery)) and delivery.target_id in home.contacts:
            _after_contact(home, delivery, result, now)


def finish_claimed(home: Home, claimed: Delivery, result: SendResult, now: Moment) -> None:
    """Record the sender's own result, which dates the incident by Twilio's clock even after a callback."""
    incident = home.incident
    if (
        incident
        and incident.id == claimed.incident_id
        and result.provider_id
        and not incident.twilio_opened_at
    ):
        age = int(now.monotonic - incident.opened_monotonic)
        incident.twilio_opened_at = (result.provider_time or now.wall) - age
        home.save(incident)
    if incident and incident.id == claimed.incident_id and claimed.link and result.provider_time:
        revision = links.revision_of(claimed.link)
        if not incident.twilio_revised or incident.twilio_revised[0] < revision:
            incident.twilio_revised = revision, result.provider_time
            home.save(incident)
    finish(home, claimed.id, claimed.attempts, result, now)


def _retry_after(home: Home, delivery: Delivery, result: SendResult, now: Moment) -> float | None:
    """How long to wait before the next attempt, or None if there is to be none."""
    if delivery.superseded or result.status == "delivered":
        return None
    in_time = now.monotonic < delivery.give_up_due
    wait = RETRY_AFTER_S[min(delivery.attempts, len(RETRY_AFTER_S)) - 1]
    if delivery.action:
        if delivery.purpose == "reset" and not in_time:
            return None  # The gas must not come back on hours later, with nobody there.
        if result == HELD or (
            delivery.purpose == "test" and (result != MOVING or _failing(delivery, result))
        ):
            return None
        urgent = home.incident and result.status == "retry"
        return SIREN_ON_RETRY_S if result == MOVING else min(wait, SIREN_ON_RETRY_S) if urgent else wait
    if delivery.siren == "off" and (siren := delivery.device):
        if result == KEPT_ON:
            return SIREN_ON_RETRY_S
        # An address that the home has given up may never answer again.
        ours = outputs.configured(home, siren) or (in_time and outputs.may_be_on(home, siren))
        return wait if ours else None
    if result.status != "retry" or delivery.purpose == "test" or not in_time:
        return None
    if result.provider_id:
        return RESEND_AFTER_S if delivery.attempts < MOST_RESENDS else None
    return min(wait, SIREN_ON_RETRY_S) if delivery.siren == "on" else wait


def _after_siren(home: Home, delivery: Delivery, siren: Siren, result: SendResult, now: Moment) -> None:
    if delivery.siren == "on" and not result.no_effect:
        outputs.remember(home, siren, True)
    if not delivery.superseded:
        if delivery.siren == "off" and delivery.due is None:
            outputs.remember(home, siren, False)
            if result.status == "delivered" and not outputs.configured(home, siren):
                outputs.repeat_on(home, now)  # A listed siren may be the same relay under another address.
        elif delivery.siren == "on" and delivery.purpose == "test":
            off = outbox.switch(home, siren, False, "test", delivery.text, now)
            outbox.put_off(home, off, now.monotonic + TEST_SIREN_S)
    elif delivery.siren == "off":
        sound_again(home, siren, now)
    outbox.release_outputs(home, now)
    if result == KEPT_ON:
        return

    failing = _failing(delivery, result)
    left_on = troubles.key("order", delivery.target_id, delivery.id)
    listed = outputs.configured(home, siren)
    if result.status == "delivered":
        troubles.update(home, left_on, None, now)
        if listed:
            _answers(home, "siren", listed.id, True, now)
            troubles.update(home, troubles.key("siren", listed.id, "refuses"), None, now)
            troubles.update(home, troubles.key("siren", listed.id, "check"), None, now)
    elif failing and listed and result.unreachable:
        _answers(home, "siren", listed.id, False, now)
    elif failing and listed:
        text = message("trouble-siren-refuses", name=listed.name)
        troubles.update(home, troubles.key("siren", listed.id, "refuses"), text, now)
    elif failing and delivery.siren == "off" and delivery.due is not None:
        troubles.update(home, left_on, message("trouble-siren-left-on", name=siren.name), now)


def _failing(order: Delivery, result: SendResult) -> bool:
    """Whether an order has gone wrong for long enough to tell the household."""
    return not order.superseded and (
        result.status in ("failed", "not_set_up")
        or order.status == "failed"
        or order.attempts >= (MOVING_TROUBLE_AFTER if result == MOVING else SIREN_TROUBLE_AFTER)
    )


def _after_action(home: Home, order: Delivery, result: SendResult, now: Moment) -> None:
    held = home.memory.engaged.get(order.target_id)
    if held is None or order.superseded:
        return
    action, trouble = held.action, troubles.key("action", order.target_id, "order")
    if result.status == "delivered":
        troubles.update(home, trouble, None, now)
        output_checked(home, "action", action.id, None, now)
        held.repeat_due = now.monotonic + action.repeat_s if action.repeat_s else None
        if held.resetting:
            del home.memory.engaged[action.id]
        elif order.purpose == "test" and held.auto_reset:
            why = message("event-action-reset-itself", name=action.name)
            for back in actions.start_reset(home, held, why, now):
                outbox.put_off(home, back, now.monotonic + TEST_SIREN_S)
    elif result == HELD:
        actions.leave_to_others(home, action, now)
    elif order.purpose == "test" and result.no_effect:
        actions.forget(home, action.id)
    elif _failing(order, result):
        code = "trouble-action-reset" if held.resetting else "trouble-action-fails"
        held.resetting = held.resetting and order.due is not None
        troubles.update(home, trouble, message(code, name=action.name), now)


def sound_again(home: Home, siren: Siren, now: Moment) -> None:
    """Send a fresh "on" if the home wants this output on, since an "off" may have landed after the last."""
    if outputs.wanted_on_by([home], siren) and (listed := outputs.configured(home, siren)):
        for order in outbox.orders(home, listed.id):
            if order.siren == "on":
                outbox.cancel(home, order, "A later order replaced it.")
        outputs.repeat_on(home, now)


def output_checked(home: Home, kind: str, output_id: int, fault: SendResult | None, now: Moment) -> None:
    """Update the troubles of a "siren" or "action". One out of reach says nothing new about its settings."""
    unreachable = bool(fault and fault.unreachable)
    _answers(home, kind, output_id, not unreachable, now)
    if not unreachable and (output := getattr(home, f"{kind}s").get(output_id)):
        text = message(f"trouble-{kind}-check", name=output.name, why=fault.clause) if fault else None
        troubles.update(home, troubles.key(kind, output_id, "check"), text, now)


def _answers(home: Home, kind: str, output_id: int, answers: bool, now: Moment) -> None:
    if output := getattr(home, f"{kind}s").get(output_id):
        text = None if answers else message(f"trouble-{kind}-offline", name=output.name)
        troubles.update(home, troubles.key(kind, output_id, "offline"), text, now)


def login_checked(home: Home, fault: SendResult | None, now: Moment) -> None:
    text = message("trouble-twilio", why=fault.clause) if fault else None
    troubles.update(home, troubles.login_key(home), text, now)


def _after_contact(home: Home, delivery: Delivery, result: SendResult, now: Moment) -> None:
    """Start or end the troubles of the channel that the message took."""
    channel = CHANNELS[delivery.channel]
    if result.account == "login":
        login_checked(home, result, now)
    elif result.provider_id and channel.via_twilio:
        login_checked(home, None, now)
    for part, text in channel.troubles(delivery, result).items():
        troubles.update(home, troubles.key("contact", delivery.target_id, part), text, now)
