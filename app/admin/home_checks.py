"""Whether each home could notice a fire, sound, and tell someone."""

import asyncio
from collections.abc import Iterator

from app.admin.finding import Finding
from app.admin.summary import CONSEQUENCES
from app.channels import push
from app.channels.siren import NO_BROKER, SirenChannel
from app.domain.delivery import Action, Contact, Siren
from app.domain.node import Node
from app.incidents import troubles, wording
from app.incidents.home import Home
from app.incidents.outputs import Sharing, shared_with
from app.ingest.calibration import unzeroed
from app.messages import render
from app.runtime.self_checks import PROBES_AT_ONCE
from app.settings import Settings


async def check_homes(
    homes: list[Home], heard: set[int], details: dict[int, tuple[str, ...]], settings: Settings
) -> list[Finding]:
    """`heard` are the nodes that have ever reported, and `details` the lines to show under each."""
    if not homes:
        return [Finding("FAIL", "Homes", "There is none yet. Run `hearthwatch setup`.")]
    sirens, slots = SirenChannel(settings), asyncio.Semaphore(PROBES_AT_ONCE)
    sharing = Sharing(homes)

    async def check_output(home: Home, output: Siren) -> Finding:
        kind, works = ("action", "switches") if isinstance(output, Action) else ("siren", "sounds")
        subject = f"{home.name}, {kind} {output.name}"
        async with slots:
            problem = await sirens.check(output)
        if problem := problem or _known_fault(home, kind, output.id):
            return Finding("FAIL", subject, problem)
        others = sharing.others(home.id, output)
        shared = f"It is {shared_with(others)}. " if others else ""
        if others and all(sharing.others(home.id, siren) for siren in home.sirens.values()):
            advice = "This home has none of its own. Unless that is meant, correct its address."
            return Finding("warn", subject, shared + advice)
        return Finding("ok", subject, f"{shared}No fault found. Only a test can show that it {works}.")

    def check_node(home: Home, node: Node) -> list[Finding]:
        *others, last = _node(home, node, heard, settings)
        return [*others, last._replace(details=details.get(node.id, ()))]

    async def check_home(home: Home) -> list[Finding]:
        outputs = (*home.sirens.values(), *home.actions.values())
        findings = [
            *_missing(home),
            *(found for node in home.nodes.values() for found in check_node(home, node)),
            *(_contact(home, contact, settings) for contact in home.contacts.values()),
            *await asyncio.gather(*(check_output(home, output) for output in outputs)),
        ]
        return [finding._replace(home_id=home.id) for finding in findings]

    try:
        return [found for findings in await asyncio.gather(*map(check_home, homes)) for found in findings]
    finally:
        await sirens.close()


def _missing(home: Home) -> Iterator[Finding]:
    """A home may do without contacts or without sirens, but not without both."""
    parts = {"node": home.nodes, "contact": home.contacts, "siren": home.sirens}
    for name in (name for name, items in parts.items() if not items):
        problem = f"There is no {name} yet."
        text = f"{problem} {CONSEQUENCES[problem]} Add one with `hearthwatch setup`."
        yield Finding(
            "warn" if name != "node" and (home.contacts or home.sirens) else "FAIL", home.name, text
        )


def _node(home: Home, node: Node, heard: set[int], settings: Settings) -> list[Finding]:
    subject = f"{home.name}, node {node.name}"
    if node.mqtt and not settings.mqtt_url:
        return [Finding("FAIL", subject, NO_BROKER.detail)]
    if node.home_assistant and not (settings.home_assistant_url and settings.home_assistant_token):
        text = "Set HEARTHWATCH_HOME_ASSISTANT_URL and HEARTHWATCH_HOME_ASSISTANT_TOKEN, or it is not heard."
        return [Finding("FAIL", subject, text)]
    findings = [
        Finding(
            "FAIL", subject, f"{render(wording.trouble_sentence(text))} Check its power, wiring and network."
        )
        for text in troubles.current(home, troubles.key("node", node.id, ""))
    ]
    if node.id not in heard:
        mend = "Press its test button, or check its topic" if node.mqtt else "Check its URL and token"
        mend = "Check its entities in Home Assistant" if node.home_assistant else mend
        findings.append(Finding("FAIL", subject, f"It has never reported. {mend}."))
    mend = f"POST /v1/nodes/{node.id}/clean-air"
    findings += [
        Finding(
            "warn", subject, f"Its {sensor} sensor has not been shown clean air. Air the room, then {mend}."
        )
        for sensor in unzeroed(node)
    ]
    return findings or [Finding("ok", subject, "It has reported, and has no known fault.")]


def _contact(home: Home, contact: Contact, settings: Settings) -> Finding:
    subject = f"{home.name}, contact {contact.name}"
    if contact.apprise_url and (problem := push.problem_with(contact.apprise_url)):
        return Finding("FAIL", subject, f"Its Apprise URL is not usable ({problem}). Change it in /docs.")
    if known := _known_fault(home, "contact", contact.id):
        return Finding("FAIL", subject, known)
    if contact.phone and settings.sms_problem:
        if contact.apprise_url:
            return Finding("warn", subject, "Only their Apprise URL is told. Set up Twilio for their phone.")
        return Finding("FAIL", subject, "They cannot be told. Set up Twilio, or give them an Apprise URL.")
    return Finding("ok", subject, "No fault found. Only a test can show that messages arrive.")


def _known_fault(home: Home, subject: str, subject_id: int) -> str | None:
    known = "; ".join(map(render, troubles.current(home, troubles.key(subject, subject_id, ""))))
    advice = f"`hearthwatch setup --home {home.id} --test` says why, or clears this."
    if subject == "action":  # A home's test leaves its actions alone.
        advice = f"POST /v1/actions/{subject_id}/test really switches it, and says why if it cannot."
    return f"The server found that {known}. {advice}" if known else None
