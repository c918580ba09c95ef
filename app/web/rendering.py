"""Renders templates in a language, with the headers that keep a page to itself."""

from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from app.domain.delivery import Contact
from app.messages import ENGLISH, Message, Text, known_language, message, render
from app.web.units import typeset

if TYPE_CHECKING:
    from jinja2 import Environment

STATIC = Path(__file__).parent / "static"
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'; img-src 'self' data:; style-src 'self'"
)
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}


def language_of(request: Request, contact: Contact | None = None) -> str:
    """Choose a page's language: the contact's, or else the first that we have of those the browser lists."""
    asked = [each.partition(";")[0] for each in request.headers.get("accept-language", "").split(",")]
    return next(filter(None, map(known_language, [contact.language] if contact else asked)), ENGLISH)


def render_page(
    template: str, status: int = 200, policy: str = POLICY, language: str = ENGLISH, **values: object
) -> HTMLResponse:
    """Render a template. Its addresses are relative, so the pages also work under a proxy's path prefix."""
    html = _templates(language).get_template(template).render(values)
    return HTMLResponse(html, status, PRIVATE | {"Content-Security-Policy": policy})


def span(seconds: float) -> Message:
    """Give a length of time in its largest unit of which there are at least two.

    >>> [render(span(seconds)) for seconds in (7.9, 125, 3 * 86_400)]
    ['7 s', '2 min', '3 days']
    """
    units = ((86_400, "days"), (3600, "hours"), (60, "minutes"))
    size, unit = next((each for each in units if seconds >= 2 * each[0]), (1, "seconds"))
    return message(f"page-{unit}", count=int(max(seconds, 0) // size))


def _translate(language: str, code: str, /, **params: Text | int) -> Markup:
    """Word a message as HTML. The sentence and its parameters are escaped, except those that are markup."""
    slots = {name: f"{{{name}}}" for name, value in params.items() if isinstance(value, Markup)}
    html = Markup.escape(render(message(code, **params | slots), language))
    for name, slot in slots.items():
        html = html.replace(slot, Markup(params[name]))
    return html


@cache
def _templates(language: str) -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("app.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: typeset(value, language) if isinstance(value, Message) else value,
    )
    templates.globals.update(version=version("hearthwatch"), root="", language=language)
    templates.globals["t"] = partial(_translate, language)
    templates.filters.update(span=span, utc=lambda seconds: datetime.fromtimestamp(int(seconds), UTC))
    return templates
