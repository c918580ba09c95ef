"""Notifies contacts through Apprise, which blocks, and is heavy enough to import only if somebody uses it."""

import asyncio
import logging
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, quote, urlencode

from app.channels import lan
from app.channels.addresses import HIDDEN, LINK_LOCAL, is_forbidden
from app.channels.channel import Channel, SendContext
from app.channels.priorities import HIGHEST
from app.domain.delivery import Contact, Delivery, SendResult
from app.messages import message, render
from app.settings import Settings

if TYPE_CHECKING:
    from apprise import AppriseAsset, NotifyBase

MOST_AT_ONCE = 200
TIMEOUT_S = 30.0
ALWAYS_MARKDOWN = ("Discord", "Guilded", "Mattermost", "Zulip")
"""These render Markdown even in what Apprise sends them as plain text."""
_STATUS = re.compile(r"error=(\d{3})\b")


class PushChannel(Channel):
    name, written, escalates, trouble_parts = "push", True, True, ("push",)

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._threads = ThreadPoolExecutor(MOST_AT_ONCE, "push")
        self._ready = False

    @staticmethod
    def address(contact: Contact) -> str | None:
        return contact.apprise_url

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def prepare(self, addresses: Iterable[str | None]) -> None:
        if not self._ready and (url := next(filter(None, addresses), None)):
            await asyncio.get_running_loop().run_in_executor(self._threads, problem_with, url)
            self._ready = True

    async def send(self, delivery: Delivery, context: SendContext) -> SendResult:
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, lambda: _notify(delivery.address or "", delivery, self._link(delivery))
        )

    def _link(self, delivery: Delivery) -> str | None:
        """Make the link by which to answer: at the public address, or else on the home network."""
        base, listening = self._settings.public_base, self._settings.lan_url
        if delivery.link and listening and not base:
            with suppress(OSError):  # An alarm without a link beats none.
                base = lan.for_phones(str(listening))
        return f"{base}/a/{delivery.link}" if base and delivery.link else None


def redact(url: str) -> str:
    """Hide all but the scheme, since any part may be the secret: an ntfy topic is its own password."""
    return f"{url.partition('://')[0]}://{HIDDEN}"


def problem_with(url: str) -> str | None:
    """Why nobody could be told at this URL. Sends nothing, but blocks."""
    if HIDDEN in url:
        return f"write the secret in place of {HIDDEN}"
    service = _service(url) if re.fullmatch(r"\w+://\S*", url) else None
    if service is None:
        return "Apprise cannot use it. Write one URL with no spaces, such as ntfy://my-secret-topic"
    if is_forbidden((service.host or "").strip("[]")):
        return LINK_LOCAL
    if len(service) > 1:
        # A retry for one that fails would reach the others again and again.
        return "it names several recipients. Add a contact for each"
    return None


@cache
def _asset() -> "AppriseAsset":
    import apprise

    # Both log URLs, and the secrets in them.
    logging.getLogger("apprise").propagate = False
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    apprise.apprise.set_pool_size(MOST_AT_ONCE)
    return apprise.AppriseAsset(
        app_id="Hearthwatch",
        app_desc="Hearthwatch",
        image_url_mask="",
        image_url_logo="",
        http_redirects=False,
        service_timeout=TIMEOUT_S,
    )


def _service(url: str, urgent: bool = False, buttons: dict[str, str] | None = None) -> "NotifyBase | None":
    from apprise import Apprise

    service = Apprise.instantiate(url, _asset())
    if service is not None and urgent and (highest := HIGHEST.get(_name(service))):
        query = urlencode(highest, safe="+")
        if buttons and _name(service) == "Ntfy":
            own = parse_qs(url.partition("?")[2])
            query += "".join(
                f"&{name}={quote(value, safe='')}" for name, value in buttons.items() if name not in own
            )
        raised = Apprise.instantiate(f"{url}{'&' if '?' in url else '?'}{query}", _asset())
        return service if raised is None else raised
    return service


def _ntfy_buttons(link: str, language: str) -> dict[str, str]:
    """A tap opens the link's page, and a button acknowledges. Only the page hushes: it can show a refusal."""
    label = render(message("push-link-no-hush"), language)
    return {"click": link, "actions": f'action=http, label="{label}", url={link}?action=ack, method=POST'}


def _name(service: "NotifyBase") -> str:
    return type(service).__name__.removeprefix("Notify")


def _notify(url: str, delivery: Delivery, link: str | None) -> SendResult:
    from apprise import Apprise, NotifyType

    urgent = delivery.purpose == "alarm" or delivery.is_escalation
    service = _service(url, urgent, _ntfy_buttons(link, delivery.language) if link else None)
    if service is None:
        return SendResult("failed", "Apprise cannot use their `apprise_url`. Set it again.")
    service.optional = False  # Or `?optional=yes` would report a failure as a success.
    kinds = {"warning": NotifyType.WARNING, "trouble": NotifyType.WARNING}
    body, body_format = _compose(service, delivery, link)
    with Apprise(service, _asset()).notify(
        body,
        render(message("push-title", purpose=delivery.purpose), delivery.language),
        NotifyType.FAILURE if urgent else kinds.get(delivery.purpose, NotifyType.INFO),
        body_format,
    ) as result:
        if result:
            return SendResult("delivered", f"{service.service_name} took it.", relayed=True)
        # Apprise gives a reason only in its log, which may quote the URL. The status alone is safe.
        found = _STATUS.search(" ".join(entry.message for entry in result.logs()))
    status = int(found[1]) if found else 0
    lasting = 300 <= status < 500 and status not in (408, 429)
    why = f"answered HTTP {status}" if status else "could not be reached, or refused it"
    return SendResult(
        "failed" if lasting else "retry", f"{service.service_name} {why}. Check their `apprise_url`."
    )


def _compose(service: "NotifyBase", delivery: Delivery, link: str | None) -> tuple[str, str]:
    """The body and its format. Names must not become markup or mentions, and the link must stay whole."""
    from apprise.conversion import convert_between

    text = render(delivery.text, delivery.language).replace("@", "@\N{ZERO WIDTH SPACE}")
    markdown = service.resolve_format("text") == "markdown"
    if markdown or _name(service) in ALWAYS_MARKDOWN:
        text = convert_between("text", "markdown", text)  # type: ignore[no-untyped-call]
    if link:
        label = render(message("push-link" if delivery.can_hush else "push-link-no-hush"), delivery.language)
        text += f"\n[{label}]({link})" if markdown else f"\n{label}: {link}"
    return text, "markdown" if markdown else "text"
