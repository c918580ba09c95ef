"""Queues deliveries, and hands out those that are due."""

from msgspec.structs import replace

from app.channels import identity
from app.channels.registry import CHANNELS, ChannelType, written_channels
from app.channels.siren import ActionChannel, SirenChannel
from app.clock import Moment
from app.domain.delivery import Action, Contact, Delivery, Purpose, Siren, Status
from app.incidents import echoes, outputs
from app.incidents.home import Home, new_id
from app.messages import Message, Text, message

LEASE_S = 5.0
"""A sender renews its lease while it works. If it dies, the delivery is taken over after this long."""
KEEP_TRYING_S = 24 * 3600.0
SHORT_LIVED_S = 300.0
CHECK_AFTER_S = (2, 3, 5, 10, 10, 30, 30, 60, 150, 300)


def notify(home: Home, contact: Contact, purpose: Purpose, text: Text, now: Moment) -> list[Delivery]:
    return [notify_by(channel, home, contact, purpose, text, now) for channel in written_channels(contact)]


def notify_by(
    channel: ChannelType,
    home: Home,
    contact: Contact,
    purpose: Purpose,
    text: Text,
    now: Moment,
    link: str | None = None,
    is_escalation: bool = False,
) -> Delivery:
    delivery = _queue(home, channel, contact, purpose, text, now)
    delivery.link, delivery.is_escalation = link, is_escalation
    delivery.can_hush = contact.can_hush and not (home.incident and home.incident.over_limit)
    return delivery


def switch(home: Home, siren: Siren, on: bool, purpose: Purpose, text: Text, now: Moment) -> Delivery:
    """Order a siren on or off. That ends every earlier order, so a late retry cannot undo this one."""
    for earlier in _orders_for_output(home, siren):
        if earlier.target_id == siren.id:
            cancel(home, earlier, "A later order replaced it.")
    delivery = _queue(home, SirenChannel, siren, purpose, text, now)
    delivery.siren, delivery.device = "on" if on else "off", siren
    return delivery


def switch_action(
    home: Home, action: Action, on: bool, purpose: Purpose, text: Text, now: Moment
) -> Delivery:
    """Order an action's output on or off, in place of every earlier order."""
    cancel_action(home, action.id, "A later order replaced it.")
    delivery = _queue(home, ActionChannel, action, purpose, text, now)
    delivery.action, delivery.device = "on" if on else "off", action
    return delivery


def action_orders(home: Home, action_id: int) -> list[Delivery]:
    return [d for d in home.deliveries.values() if d.action and d.target_id == action_id]


def cancel_action(home: Home, action_id: int, why: str) -> None:
    for order in action_orders(home, action_id):
        cancel(home, order, why)


def release_outputs(home: Home, now: Moment) -> None:
    """Switch off each output that may be on and is no longer listed, and stop ordering it on."""
    for order in list(home.deliveries.values()):
        if order.siren == "on" and order.device and not outputs.configured(home, order.device):
            cancel(home, order, f"{order.target_name} was changed or removed.")
    for siren in home.memory.may_be_on:
        if not outputs.configured(home, siren) and not any(
            order.siren == "off" and not order.superseded for order in _orders_for_output(home, siren)
        ):
            switch(home, siren, False, "hush", message("siren-removed", name=siren.name), now)


def orders(home: Home, siren_id: int) -> list[Delivery]:
    return [d for d in home.deliveries.values() if d.siren and d.target_id == siren_id]


def sirens_not_off(home: Home) -> list[str]:
    """The names of the sirens that were last ordered off, and have not confirmed it."""
    unconfirmed = (d for d in home.deliveries.values() if d.siren == "off" and not d.superseded)
    return list({d.target_id: d.target_name for d in unconfirmed}.values())


def cancel(home: Home, delivery: Delivery, why: str) -> None:
    """Cancel a delivery. One that is on its way cannot be called back, but is not tried again."""
    if delivery.status == "pending":
        settle(home, delivery, "cancelled", why)
    else:
        delivery.superseded = True
        home.save(delivery)


def settle(home: Home, delivery: Delivery, status: Status, detail: str) -> None:
    delivery.status, delivery.detail, delivery.due = status, detail, None
    delivery.device = delivery.address = None
    del home.deliveries[delivery.id]
    home.save(delivery)


def put_off(home: Home, delivery: Delivery, due: float) -> None:
    delivery.due = due
    home.save(delivery)
    home.wake_by(due)


def claim(home: Home, now: Moment) -> list[Delivery]:
    """Copies of the deliveries to act on now: to send if `sending`, to ask after if `sent`."""
    claimed = []
    for delivery in home.deliveries.values():
        if delivery.siren:
            _update_order(home, delivery, now)
    release_outputs(home, now)
    for delivery in list(home.deliveries.values()):
        if delivery.due is None or delivery.due > now.monotonic:
            home.wake_by(delivery.due)
        elif delivery.status == "sent":
            if delivery.checks >= len(CHECK_AFTER_S) - 1:
                settle(home, delivery, "sent", "Twilio took it, but never said that it arrived.")
                continue
            delivery.checks += 1
            put_off(home, delivery, now.monotonic + CHECK_AFTER_S[delivery.checks])
            claimed.append(replace(delivery))
        elif delivery.superseded:
            settle(home, delivery, "cancelled", "It was no longer needed.")
        elif not (delivery.device or contact_address(home, delivery)):
            settle(home, delivery, "cancelled", f"{delivery.target_name}, or this channel, was removed.")
        elif not _must_wait(home, delivery):
            if delivery.status == "sending":
                home.record(
                    now,
                    "delivery",
                    message("event-delivery-interrupted", delivery=describe(delivery)),
                    delivery,
                )
            delivery.status, delivery.address = "sending", contact_address(home, delivery)
            delivery.attempts += 1
            if delivery.siren and (siren := delivery.device):
                on = delivery.siren == "on"
                if on or not outputs.wanted_on_by([home], siren):
                    echoes.expect(home, siren, on, now)
            put_off(home, delivery, now.monotonic + LEASE_S)
            claimed.append(replace(delivery))
    return claimed


def renew(home: Home, claimed: Delivery, now: Moment) -> None:
    delivery = home.deliveries.get(claimed.id)
    if delivery and delivery.status == "sending" and delivery.attempts == claimed.attempts:
        put_off(home, delivery, now.monotonic + LEASE_S)


def describe(delivery: Delivery) -> Message:
    if order := delivery.siren or delivery.action:
        return message("delivery-order", order=order, name=delivery.target_name)
    return message("delivery-notice", channel=delivery.channel, name=delivery.target_name)


def contact_address(home: Home, delivery: Delivery) -> str | None:
    """Where a message would go now. Unlike an order, it follows its contact to a corrected address."""
    contact = home.contacts.get(delivery.target_id)
    return CHANNELS[delivery.channel].address(contact) if contact else None


def _update_order(home: Home, order: Delivery, now: Moment) -> None:
    """Take up a corrected password. Assume the worst of an order whose effect is not on record."""
    interrupted = order.siren == "on" and order.status == "sending" and (order.due or 0) <= now.monotonic
    if siren := order.device or home.sirens.get(order.target_id):
        if interrupted or order.device is None:
            outputs.remember(home, siren, True)
        order.device = outputs.configured(home, siren) or siren


def _orders_for_output(home: Home, siren: Siren) -> list[Delivery]:
    return [
        order
        for order in home.deliveries.values()
        if order.siren
        and (identity.same(order.device, siren) if order.device else order.target_id == siren.id)
    ]


def _must_wait(home: Home, delivery: Delivery) -> bool:
    """Whether this is good news that would overtake the alarm it ends. An alarm waits for nothing."""
    if delivery.action:
        return _action_must_wait(home, delivery)
    if delivery.siren == "off" and delivery.device:
        return any(order.siren == "on" for order in _orders_for_output(home, delivery.device))
    return delivery.purpose == "all_clear" and any(
        (other.channel, other.target_id, other.incident_id)
        == (delivery.channel, delivery.target_id, delivery.incident_id)
        and other.purpose == "alarm"
        and other.status != "sent"
        for other in home.deliveries.values()
    )


def _action_must_wait(home: Home, order: Delivery) -> bool:
    """An action's orders go in turn. In a gas leak, where a relay can spark, only those of the alarm go."""
    incident = home.incident
    if incident and "gas" in incident.hazards:
        held = home.memory.engaged.get(order.target_id)
        if not held or held.resetting or held.incident_id != incident.id:
            return True
    return any(other.superseded for other in action_orders(home, order.target_id))


def _queue(
    home: Home, channel: ChannelType, target: Contact | Siren, purpose: Purpose, text: Text, now: Moment
) -> Delivery:
    lifetime = (
        SHORT_LIVED_S if purpose in ("warning", "answer", "reset") or channel.short_lived else KEEP_TRYING_S
    )
    delivery = Delivery(
        new_id("dlv"),
        channel.name,
        target.id,
        target.name,
        purpose,
        text,
        now.wall,
        now.monotonic,
        now.monotonic + lifetime,
    )
    if isinstance(target, Contact):
        delivery.language = target.language
    if home.incident and purpose not in ("trouble", "test"):
        delivery.incident_id, delivery.kind = home.incident.id, home.incident.kind
    home.deliveries[delivery.id] = delivery
    home.save(delivery)
    return delivery
