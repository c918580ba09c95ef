"""Signs viewers in to the live page. The cookie opens that page and nothing else: the API ignores it."""

import hmac
import re
import secrets
from dataclasses import dataclass
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from app.domain.delivery import Contact
from app.messages import ENGLISH, Text, message, render
from app.runtime.readings import hash_token
from app.runtime.service import Service
from app.web.dependencies import Running
from app.web.rendering import render_page

COOKIE = "hearthwatch"
KEPT_S = 400 * 86_400
"""The longest that browsers allow. Every visit starts it again."""
LETTERS = "abcdefghjkmnpqrstuvwxyz"
"""Without i, l and o, which are misread. Sixteen of these are 72 bits, too many to guess."""


@dataclass(frozen=True)
class Viewer:
    cookie: str
    home_id: int | None
    """None for the admin, who sees every home."""
    contact: Contact | None = None
    """The contact that the phone said it is. Nothing proves that."""
    given_name: str = ""
    """What the phone calls itself, if it is no contact."""

    @property
    def name(self) -> Text:
        if name := self.contact.name if self.contact else self.given_name:
            return message("page-by-name", name=name)
        return message("page-by-household" if self.home_id else "page-by-admin")

    def sees(self, home_id: int) -> bool:
        return self.home_id in (None, home_id)


def new_code(home_id: int) -> tuple[str, str]:
    """Make a code that can be typed on a phone, and the hash to store."""
    groups = ["".join(secrets.choice(LETTERS) for _ in range(4)) for _ in range(4)]
    code = "-".join([str(home_id), *groups])
    return code, hash_token(_normalised(code).encode())


def viewer_of(request: Request, service: Service) -> Viewer | None:
    """Identify the viewer from memory, so it works without the database, and guesses never reach that."""
    cookie, admin = request.cookies.get(COOKIE, ""), _admin(request)
    return (
        admin if hmac.compare_digest(cookie.encode(), admin.cookie.encode()) else _household(service, cookie)
    )


def set_cookie(viewer: Viewer, request: Request, service: Service, response: Response) -> Response:
    over_tls = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto")) or (
        f"{service.settings.public_base}/".startswith(f"https://{request.url.netloc}/")
    )
    # Lax, since Strict would sign out whoever follows a link from a message.
    response.set_cookie(COOKIE, viewer.cookie, KEPT_S, httponly=True, samesite="lax", secure=over_tls)
    return response


async def from_this_site(request: Request, service: Running) -> None:
    """Refuse a post from another site. On a LAN browsers send no Sec-Fetch-Site, so Origin decides."""
    if site := request.headers.get("sec-fetch-site"):
        ours = site in ("same-origin", "none")
    elif origin := request.headers.get("origin"):
        ours = origin.partition("://")[2] == request.url.netloc or (
            f"{service.settings.public_base}/".startswith(f"{origin}/")
        )
    else:
        ours = True  # Not a browser, so it has no cookie but its own.
    if not ours:
        raise HTTPException(403, render(message("page-other-site")))


def form_page(problem: Text = "", status: int = 200) -> Response:
    return render_page("sign_in.html", status, problem=problem)


def problem_page(text: Text, status: int, language: str = ENGLISH, root: str = "") -> Response:
    """Tell a person what went wrong, with a way back to the live page."""
    return render_page("problem.html", status, language=language, root=root, problem=text)


router = APIRouter(include_in_schema=False, dependencies=[Depends(from_this_site)])


@router.post("/sign-in")
async def sign_in(request: Request, service: Running) -> Response:
    form = dict(parse_qsl((await request.body()).decode(errors="replace")))
    given = form.get("code", "").strip()
    is_admin = hmac.compare_digest(given.encode(), request.app.state.admin_token.encode())
    viewer = _admin(request) if is_admin else _household(service, given)
    if viewer is None:
        return form_page(message("page-wrong-code"), 403)
    return set_cookie(viewer, request, service, RedirectResponse("./", 303))


@router.post("/sign-out")
async def sign_out() -> Response:
    response = RedirectResponse("./", 303)
    response.delete_cookie(COOKIE)
    return response


def _admin(request: Request) -> Viewer:
    """Make the admin's viewer. The token itself never goes in a cookie."""
    return Viewer(hmac.digest(request.app.state.admin_token.encode(), b"live page", "sha256").hex(), None)


def _household(service: Service, code: str) -> Viewer | None:
    code = _normalised(code)
    number = re.match(r"\d{1,9}", code)
    home = service.homes.get(int(number[0])) if number else None
    if home and hmac.compare_digest(home.sign_in_hash or "", hash_token(code.encode())):
        return Viewer(code, home.id)
    return None


def _normalised(code: str) -> str:
    """Strip a code of the capitals, spaces and dashes that phones add."""
    return re.sub(r"[^a-z0-9]", "", code.lower())
