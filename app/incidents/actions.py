"""Switches a home's actions when their hazard alarms, and back only when they are reset."""

from collections.abc import Iterable

from app.channels import identity
from app.clock import Moment
from app.domain.delivery import Action, Delivery, Purpose, Siren
from app.incidents import outbox, troubles, wording
from app.incidents.home import Engagement, Home, RefusedError
from app.incidents.incident import Incident
from app.messages import Text, message


def engaged(home: Home) -> list[Action]:
    """The actions that were ordered by an alarm or a test, and whose reset is not yet confirmed."""
    return [action for action in home.actions.values() if action.id in home.memory.engaged]


def advance(home: Home, now: Moment) -> None:
    """Follow edits, engage what the incident calls for, and say what is left to reset once it is over."""
    _follow_edits(home, now)
    if incident := home.incident:
        for action in home.actions.values():
            if incident.hazards.intersection(action.hazards):
                _engage(home, action, incident, now)
        for held in home.memory.engaged.values():
            if held.resetting and "gas" in incident.hazards:
                outbox.cancel_action(home, held.action.id, "A gas alarm began.")
                held.resetting = held.told = False
    elif waiting := [held for held in home.memory.engaged.values() if not held.told]:
        for held in waiting:
            held.told = True
        names: list[Text] = [held.action.name for held in waiting]
        text = message("actions-waiting", home=home.name, actions=names)
        home.record(now, "action", text)
        to_others = message("actions-waiting-no-hush", home=home.name, actions=names)
        for contact in home.contacts.values():
            outbox.notify(home, contact, "trouble", text if contact.can_hush else to_others, now)


def air_cleared(home: Home, incident: Incident, now: Moment) -> None:
    """Reset the actions that do so by themselves, now that clear air has ended their incident."""
    _follow_edits(home, now)
    for held in list(home.memory.engaged.values()):
        if held.auto_reset and held.incident_id == incident.id:
            start_reset(home, held, message("event-action-reset-itself", name=held.action.name), now)


def reset(home: Home, action_id: int, who: Text, now: Moment) -> list[Delivery]:
    """Switch an engaged action back. One that is not engaged is left alone."""
    _follow_edits(home, now)
    if action := home.actions.get(action_id):
        check_not_in_alarm(home, action)
    if (held := home.memory.engaged.get(action_id)) is None:
        return []
    if _gas_reported(home):
        raise RefusedError(message("refused-action-gas"))
    return start_reset(home, held, message("event-action-reset", name=held.action.name, who=who), now)


def why_held(home: Home, action: Action) -> Text:
    """Say why an engaged action cannot be reset now, or nothing if it can."""
    try:
        check_not_in_alarm(home, action)
    except RefusedError as refusal:
        return refusal.text
    return message("refused-action-gas") if _gas_reported(home) else ""


def test(home: Home, action_id: int, who: Text, now: Moment) -> list[Delivery]:
    """Engage one action as an alarm would. It too stays until it is reset, unless it resets itself."""
    if home.incident:
        raise RefusedError(message("refused-test"))
    if (action := home.actions.get(action_id)) is None:
        return []
    if action_id in home.memory.engaged:
        raise RefusedError(message("refused-action-engaged", name=action.name))
    home.memory.engaged[action_id] = Engagement(action, None, action.auto_reset, told=True)
    home.record(now, "action", message("event-action-test", name=action.name, who=who))
    return [_order(home, action, "test", message("test-notice", home=home.name), now)]


def start_reset(home: Home, held: Engagement, why: Text, now: Moment) -> list[Delivery]:
    home.record(now, "action", why)
    held.resetting = held.told = True
    if held.action.can_undo:
        return [_order(home, held.action, "reset", why, now)]
    forget(home, held.action.id)
    return []


def leave_to_others(home: Home, action: Action, now: Moment) -> None:
    """End a reset that switched nothing, since another engaged action holds the output, and say so."""
    forget(home, action.id)
    text = message("action-held", name=action.name, home=home.name)
    home.record(now, "action", text)
    for contact in home.contacts.values():
        outbox.notify(home, contact, "trouble", text, now)


def forget(home: Home, action_id: int) -> None:
    """Stop ordering an action, and leave its output as it is."""
    outbox.cancel_action(home, action_id, "It is no longer wanted.")
    home.memory.engaged.pop(action_id, None)
    home.memory.troubles.pop(troubles.key("action", action_id, "order"), None)
    home.changes()


def check_not_in_alarm(home: Home, action: Action) -> None:
    incident, held = home.incident, home.memory.engaged.get(action.id)
    if incident and (
        incident.hazards.intersection(action.hazards) or (held and held.incident_id == incident.id)
    ):
        raise RefusedError(message("refused-action-in-alarm", name=action.name))


def check_output(homes: Iterable[Home], output: Siren) -> None:
    """Refuse a siren or an action whose output something else would switch the other way."""
    for home in homes:
        others = [*home.actions.values(), *(home.sirens.values() if isinstance(output, Action) else ())]
        for other in (other for other in others if identity.overlap(output, other)):
            if not (isinstance(output, Action) and isinstance(other, Action)):
                raise RefusedError(message("refused-siren-and-action", name=other.name, home=home.name))
            if other.id != output.id and len({identity.command(a, a.switch) for a in (other, output)}) > 1:
                raise RefusedError(message("refused-opposite-action", name=other.name, home=home.name))


def holders(homes: Iterable[Home], output: Siren) -> list[tuple[Home, Engagement]]:
    """The engaged actions, in any home, that need this output to stay as it is."""
    held = ((home, each) for home in homes for each in home.memory.engaged.values())
    return [
        (home, each) for home, each in held if not each.resetting and identity.overlap(each.action, output)
    ]


def order_again(home: Home, action_id: int, now: Moment) -> None:
    """Repeat an engaged action's order, since it has moved or another order may have landed after it."""
    if (held := home.memory.engaged.get(action_id)) and not held.resetting:
        _order(home, held.action, "action", message("event-action", name=held.action.name), now)


def _gas_reported(home: Home) -> bool:
    """Whether gas is in the incident, or a detector still says gas after that was closed by hand."""
    said = (log.state.health.last.get("gas") for i, log in home.logs.items() if i in home.nodes)
    return bool(home.incident and "gas" in home.incident.hazards) or any(last and last.value for last in said)


def _engage(home: Home, action: Action, incident: Incident, now: Moment) -> None:
    held = home.memory.engaged.get(action.id)
    if held is None or held.incident_id != incident.id:
        action = held.action if held and not held.resetting else action
        forget(home, action.id)
        held = home.memory.engaged[action.id] = Engagement(action, incident.id, action.auto_reset)
        home.record(now, "action", message("event-action", name=action.name))
    elif held.repeat_due is None or held.repeat_due > now.monotonic:
        home.wake_by(held.repeat_due)
        return
    held.repeat_due = None
    _order(home, held.action, "action", wording.alarm(home, incident), now)


def _follow_edits(home: Home, now: Moment) -> None:
    """Take up a corrected address or password, but nothing that could undo an engaged action."""
    for action_id, held in list(home.memory.engaged.items()):
        was, action = held.action, home.actions.get(action_id)
        if action is None or (held.resetting and action.meaning != was.meaning):
            forget(home, action_id)
            home.record(now, "action", message("event-action-left", name=was.name))
        elif action != was and action.meaning == was.meaning:
            held.action, held.auto_reset = action, held.auto_reset and action.auto_reset
            home.changes()
            for order in outbox.action_orders(home, action_id):
                order.device = action
                home.save(order)
            if home.incident and not identity.same(action, was):
                order_again(home, action_id, now)


def _order(home: Home, action: Action, purpose: Purpose, text: Text, now: Moment) -> Delivery:
    return outbox.switch_action(
        home, action, (action.switch == "on") != (purpose == "reset"), purpose, text, now
    )
