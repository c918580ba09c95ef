"""Checks everything that an alarm depends on. It writes nothing, sends nothing and sounds nothing."""

import asyncio
from collections.abc import Iterator

from app.admin.client import AdminError, Client, FoundServer, admin_token, find_server
from app.admin.database_check import DatabaseFacts, check_database
from app.admin.device_checks import check_unwatched, last_heard
from app.admin.finding import Finding
from app.admin.home_checks import check_homes
from app.admin.twilio_account import check_twilio
from app.devices.broker import check_broker
from app.settings import Settings
from ml.models.files import decode_model, load_model
from ml.models.protocol import ModelError

TWILIO_SETTINGS = ("twilio_account_sid", "twilio_auth_token", "twilio_from")


def examine(settings: Settings, server_url: str | None) -> Iterator[Finding]:
    findings, contents = check_database(settings)
    yield from findings
    yield from _models(settings, contents)
    findings, server = _server(settings, server_url)
    yield from findings
    yield from _twilio(settings)
    yield (broker := _broker(settings))
    if contents:
        details: dict[int, tuple[str, ...]] = {}
        try:
            if server:
                client = Client(server.url, admin_token(settings))
                details = {node: last_heard(client, node) for home in contents.homes for node in home.nodes}
        except (AdminError, OSError) as error:
            yield Finding("warn", "Server", f"What the nodes last sent cannot be shown: {error}.")
        yield from asyncio.run(check_homes(contents.homes, contents.heard, details, settings))
        yield from check_unwatched(settings, contents.homes, [broker.text])


def _models(settings: Settings, contents: DatabaseFacts | None) -> Iterator[Finding]:
    homes, retrained = (contents.homes, contents.retrained) if contents else ([], {})
    chosen = {node.model for home in homes for node in home.nodes.values() if node.model}
    for kind in sorted({settings.model, *chosen}):
        try:
            decode_model(retrained[kind]) if kind in retrained else load_model(kind)
        except (ModelError, OSError) as error:
            mend = (
                f"Run `hearthwatch model roll-back {kind}`"
                if kind in retrained
                else "Install Hearthwatch again"
            )
            yield Finding("FAIL", "Model", f"{kind}: {str(error).rstrip('.')}. {mend}.")
        else:
            yield Finding("ok", "Model", f"{kind}, {'retrained' if kind in retrained else 'as shipped'}")


def _server(settings: Settings, given_url: str | None) -> tuple[list[Finding], FoundServer | None]:
    try:
        server = find_server(settings, given_url)
    except (AdminError, OSError) as error:
        return [Finding("FAIL", "Server", f"Not usable: {error}. Check its address and its log.")], None
    if not server:
        text = "It is not running, so nothing is watched. Start it: hearthwatch serve --host 0.0.0.0"
        return [Finding("FAIL", "Server", text)], None
    findings = [Finding("FAIL", "Server", problem) for problem in server.health["problems"]]
    if not settings.sms_problem and "not set up" in server.health["sms"]:
        text = "It was started without these Twilio settings. Restart it with them."
        findings.append(Finding("FAIL", "Server", text))
    if server.loopback_only:
        text = "It listens on loopback only. Unless a proxy is in front, start it with --host 0.0.0.0."
        findings.append(Finding("warn", "Server", text))
    return findings or [Finding("ok", "Server", f"Running at {server.url}")], server


def _twilio(settings: Settings) -> list[Finding]:
    if not settings.sms_problem:
        return check_twilio(settings)
    if any(getattr(settings, name) for name in TWILIO_SETTINGS):
        return [Finding("FAIL", "Twilio", settings.sms_problem)]
    return [Finding("warn", "Twilio", f"Nobody can be texted or called. {settings.sms_problem}")]


def _broker(settings: Settings) -> Finding:
    if not settings.mqtt_url:
        return Finding("ok", "Broker", "None is set.")
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # MQTT needs it on Windows.
        problem = runner.run(check_broker(settings.mqtt_url.get_secret_value()))
    return Finding("FAIL", "Broker", problem) if problem else Finding("ok", "Broker", "It takes the login.")
