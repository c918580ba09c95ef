"""Templates, and the headers that keep a page to itself."""

from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from fastapi.responses import HTMLResponse

if TYPE_CHECKING:
    from jinja2 import Environment

STATIC = Path(__file__).parent / "static"
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'; img-src 'self' data:; style-src 'self'"
)
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}


def render(template: str, status: int = 200, policy: str = POLICY, **values: object) -> HTMLResponse:
    """Addresses in templates are relative, so the pages also work under a proxy's path prefix."""
    html = _templates().get_template(template).render(values)
    return HTMLResponse(html, status, PRIVATE | {"Content-Security-Policy": policy})


def span(seconds: float) -> str:
    """
    >>> span(7.9), span(125), span(3 * 86_400)
    ('7 s', '2 min', '3 days')
    """
    for size, unit in ((86_400, "days"), (3600, "h"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds // size:.0f} {unit}"
    return f"{max(seconds, 0) // 1:.0f} s"


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("app.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(version=version("hearthwatch"), root="")
    templates.filters.update(span=span, utc=lambda seconds: datetime.fromtimestamp(int(seconds), UTC))
    return templates
