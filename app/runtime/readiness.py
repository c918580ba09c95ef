"""Whatever is not ready in a home, in the sentences that the API and the live page both show."""

from app.domain.node import Node
from app.incidents import troubles, wording
from app.incidents.home import Home
from app.ingest.calibration import unzeroed
from app.ingest.health import label
from app.ingest.node_clock import EARLY_WITHIN_S
from app.messages import Text, message
from app.runtime.self_checks import stalls
from app.runtime.service import Service

SLOW_AFTER_REQUESTS = 2


def of_home(service: Service, home: Home, stalled: list[str] | None = None) -> list[Text]:
    """List a home's problems. Pass `stalled` in for many homes, since finding it looks at every one."""
    parts = {"node": home.nodes, "contact": home.contacts, "siren": home.sirens}
    problems: list[Text] = [message(f"unready-no-{name}") for name, items in parts.items() if not items]
    problems += map(wording.trouble_sentence, troubles.current(home))
    problems += [text for node in home.nodes.values() for text in _why_late(home, node)]
    if not service.settings.mqtt_url and any(node.mqtt for node in home.nodes.values()):
        problems.append(message("unready-mqtt"))
    if not service.settings.home_assistant_url and any(node.home_assistant for node in home.nodes.values()):
        problems.append(message("unready-home-assistant"))
    needs_sms = not home.contacts or any(contact.phone for contact in home.contacts.values())
    if needs_sms and service.settings.sms_problem:
        problems.append(service.settings.sms_problem)
    return [*problems, *(stalls(service.commit_loop) if stalled is None else stalled)]


def of_node(home: Home, node: Node) -> list[Text]:
    found = troubles.current(home, troubles.key("node", node.id, ""))
    return [*map(wording.trouble_sentence, found), *_why_late(home, node)]


def _why_late(home: Home, node: Node) -> list[Text]:
    late: list[Text] = [message("late-unzeroed", sensor=label(name, node.name)) for name in unzeroed(node)]
    if node.kind == "room" and not node.reports_on_change and (log := home.logs.get(node.id)):
        state = log.state
        if state.clock.slow_requests >= SLOW_AFTER_REQUESTS and not state.reports_rarely:
            late.append(message("late-slow", node=node.name, seconds=round(EARLY_WITHIN_S)))
    return late
