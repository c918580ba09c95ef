"""Routine testing: when each device last passed a test, the reminder, and the scheduled sound check."""

from datetime import UTC, datetime, time, timedelta
from itertools import count
from typing import Literal
from zlib import crc32
from zoneinfo import ZoneInfo

from app.channels import identity
from app.clock import Moment
from app.detect.rules import LONGEST_SELF_TEST
from app.domain.delivery import Delivery
from app.domain.node import Node
from app.incidents import outbox, outputs
from app.incidents.home import Home
from app.messages import message

Device = Literal["node", "siren", "contact"]

DAY_S = 86_400
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WAKING_HOURS = range(10, 19)
LATEST_S = 600.0
"""A test that cannot sound within this long of its time is given up, lest it sound in the night."""
SETTLE_S = 120.0
"""A computer that has just started may not have set its clock yet."""


def zone_of(home: Home) -> ZoneInfo | None:
    """Give the home's time zone. None is the server's, as it is to `datetime`."""
    return ZoneInfo(home.time_zone) if home.time_zone else None


def local_time(home: Home, wall: float) -> datetime:
    return datetime.fromtimestamp(int(wall), UTC).astimezone(zone_of(home))


def last_tested(home: Home | None, kind: Device, device_id: int) -> float | None:
    """Give when a test last got through to the device at its present address, in Unix seconds."""
    passed = home.memory.tested.get(f"{kind}/{device_id}") if home else None
    return passed[0] if home and passed and passed[1] == _fingerprint(home, kind, device_id) else None


def note_delivered(home: Home, delivery: Delivery, address: str | None, now: Moment) -> None:
    """Record a test that reached a siren, or a contact at `address`, unless that has been changed since."""
    if not delivery.siren and address and address == outbox.contact_address(home, delivery):
        _note_passed(home, "contact", delivery.target_id, now)
    elif delivery.siren == "on" and delivery.device and (siren := outputs.configured(home, delivery.device)):
        _note_passed(home, "siren", siren.id, now)


def note_self_test(home: Home, node: Node, now: Moment) -> None:
    """Log a press of a detector's own test button, once however often the detector repeats it."""
    if abs(now.wall - (last_tested(home, "node", node.id) or 0)) > LONGEST_SELF_TEST:
        home.record(now, "test", message("event-self-test", room=node.name))
        _note_passed(home, "node", node.id, now)


def drop_late_tests(home: Home, now: Moment) -> None:
    """Turn a test's "on" that a crash has held up into an "off"."""
    for order in list(home.deliveries.values()):
        waiting = order.purpose == "test" and order.siren == "on" and not order.superseded
        if waiting and order.device and abs(now.wall - order.created_at) > LATEST_S:
            outbox.switch(home, order.device, False, "test", order.text, now)


def advance(home: Home, listening_since: float, now: Moment) -> None:
    """Run the routine's timers. Only a sweep calls this, so readings pay nothing for it."""
    _check_sound(home, listening_since, now)
    _remind(home, now)


def next_sound_check(home: Home, after: float) -> float | None:
    """Give the first scheduled time after this one. A time that the clocks skip or repeat comes once."""
    if not (schedule := home.sound_check):
        return None
    today, at = local_time(home, after).date(), time.fromisoformat(schedule["time"])
    days = (today + timedelta(ahead) for ahead in count())
    times = (
        datetime.combine(day, at, zone_of(home)).timestamp()
        for day in days
        if WEEKDAYS[day.weekday()] == schedule["weekday"] and (schedule["every"] == "week" or day.day <= 7)
    )
    return next(wall for wall in times if wall > after and wall != home.memory.sound_checked_at)


def _check_sound(home: Home, listening_since: float, now: Moment) -> None:
    """Sound only when both clocks say that it is time, so that a step of the system clock sounds nothing."""
    memory, planned = home.memory, home.memory.sound_check_due
    if planned and planned.wall <= now.wall and next_sound_check(home, planned.wall - 1) == planned.wall:
        on_time = now.wall - planned.wall <= LATEST_S and not _has_stepped(planned, now)
        if on_time and now.monotonic < listening_since + SETTLE_S:
            home.wake_by(listening_since + SETTLE_S)
            return
        if not on_time or home.incident:
            home.record(now, "test", message("event-sound-check-missed"))
        else:
            memory.sound_checked_at = planned.wall
            home.record(now, "test", message("event-sound-check"))
            for siren in home.sirens.values():
                outbox.switch(home, siren, True, "test", message("test-notice", home=home.name), now)

    wall = next_sound_check(home, now.wall)
    due = Moment(now.monotonic + wall - now.wall, wall) if wall else None
    if wall != (planned and planned.wall) or (planned and _has_stepped(planned, now)):
        memory.sound_check_due = due
        home.changes()
    if due:
        home.wake_by(min(due.monotonic, now.monotonic + 3600))  # The system clock may be set meanwhile.


def _has_stepped(planned: Moment, now: Moment) -> bool:
    return abs(now.to_wall(planned.monotonic) - planned.wall) > 60


def _remind(home: Home, now: Moment) -> None:
    memory = home.memory
    if memory.reminder_from is None:
        memory.reminder_from = now.monotonic
        home.changes()
    if home.remind_after_days is None:
        return
    due = memory.reminder_from + home.remind_after_days * DAY_S
    if due > now.monotonic:
        home.wake_by(due)
    elif home.incident or local_time(home, now.wall).hour not in WAKING_HOURS:
        home.wake_by(now.monotonic + 900)
    else:
        memory.reminder_from = now.monotonic
        home.wake_by(now.monotonic + home.remind_after_days * DAY_S)
        text = message("test-reminder", home=home.name, days=home.remind_after_days)
        home.record(now, "reminder", text)
        for contact in home.contacts.values():
            if contact.troubles:
                outbox.notify(home, contact, "trouble", text, now)


def _note_passed(home: Home, kind: Device, device_id: int, now: Moment) -> None:
    home.memory.tested[f"{kind}/{device_id}"] = now.wall, _fingerprint(home, kind, device_id)
    home.memory.reminder_from = now.monotonic
    home.changes()


def _fingerprint(home: Home, kind: Device, device_id: int) -> int:
    """Sum up where a test went, so that a new phone number or relay does not count as tested."""
    if kind == "siren" and (siren := home.sirens.get(device_id)):
        return crc32(repr(identity.output(siren)).encode())
    if kind == "contact" and (contact := home.contacts.get(device_id)):
        return crc32(repr((contact.phone, contact.apprise_url)).encode())
    return 0
