"""Signs viewers in to the live page. The cookie opens that page and nothing else: the API ignores it."""

import hmac
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, quote, unquote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.types import Receive, Scope, Send

from app.domain.delivery import Contact
from app.messages import Text, message, render, sentences
from app.runtime.readings import hash_token
from app.runtime.service import Service
from app.web.dependencies import Running
from app.web.rendering import language_of, render_page

COOKIE = "hearthwatch"
WHO_COOKIE = "hearthwatch-who"
"""Holds `contact:ID` or `name:TEXT`, percent-encoded. It grants nothing, so it is not signed."""
LONGEST_NAME = 40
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
    code = str(home_id) + "".join(secrets.choice(LETTERS) for _ in range(16))
    return grouped(code), hash_token(code.encode())


def grouped(code: str) -> str:
    """Put the dashes in a code.

    >>> grouped("12kqzmwteahbxrnpcd")
    '12-kqzm-wtea-hbxr-npcd'
    """
    return re.sub(r"[a-z]{4}", r"-\g<0>", code)


def as_name(typed: str) -> str:
    """Make one short line of what was typed.

    >>> as_name(" Hall\\n tablet\\u202e")
    'Hall tablet'
    """
    return "".join(filter(str.isprintable, " ".join(typed.split())))[:LONGEST_NAME].strip()


def viewer_of(request: Request, service: Service) -> Viewer | None:
    """Identify the viewer from memory, so it works without the database, and guesses never reach that."""
    cookie, admin = request.cookies.get(COOKIE, ""), _admin(request)
    is_admin = hmac.compare_digest(cookie.encode(), admin.cookie.encode())
    return _named(admin if is_admin else _household(service, cookie), request, service)


def contacts_of(viewer: Viewer, service: Service) -> dict[str, Contact]:
    """Give the contacts that a viewer may say they are, by id."""
    home = service.homes.get(viewer.home_id or 0)
    return {str(each.id): each for each in home.contacts.values()} if home else {}


def is_in_alarm(viewer: Viewer, service: Service) -> bool:
    home = service.homes.get(viewer.home_id or 0)
    return bool(home and home.incident)


def base_address(request: Request, service: Service) -> str:
    """Give the server's address as this browser reached it."""
    public = f"{service.settings.public_base}/"
    if public.startswith(f"https://{request.url.netloc}/"):
        return public
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else request.url.scheme
    return f"{scheme}://{request.url.netloc}/"


def set_cookie(viewer: Viewer, request: Request, service: Service, response: Response) -> Response:
    over_tls = base_address(request, service).startswith("https:")
    cookies = {COOKIE: viewer.cookie}
    if viewer.contact or viewer.given_name:
        who = f"contact:{viewer.contact.id}" if viewer.contact else f"name:{viewer.given_name}"
        cookies[WHO_COOKIE] = quote(who, safe="")
    for name, value in cookies.items():
        # Lax, since Strict would sign out whoever follows a link from a message.
        response.set_cookie(name, value, KEPT_S, httponly=True, samesite="lax", secure=over_tls)
    return response


async def form_of(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


class OtherSiteError(HTTPException):
    text = message("page-other-site")

    def __init__(self) -> None:
        super().__init__(403, render(self.text))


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
        raise OtherSiteError


class _ViewersPage(Response):
    """A page that is rendered as it is sent, from the request and in the language of whoever made it."""

    def __init__(self, page: Callable[[Request, str], Response]) -> None:
        super().__init__()
        self._page = page

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        viewer = viewer_of(request, request.app.state.service)
        language = language_of(request, viewer.contact if viewer else None)
        await self._page(request, language)(scope, receive, send)


def form_page(problem: Text = "", status: int = 200, typed: str = "") -> Response:
    """Ask for the code. A phone that was signed out is told why."""

    def page(request: Request, language: str) -> Response:
        said = sentences(*filter(None, [problem, _why_signed_out(request)]))
        return render_page("sign_in.html", status, language=language, problem=said, typed=typed)

    return _ViewersPage(page)


def problem_page(text: Text, status: int) -> Response:
    """Tell a person what went wrong, with a way back to the live page."""

    def page(request: Request, language: str) -> Response:
        root = "../" * (request.scope["raw_path"].count(b"/") - 1)
        return render_page("problem.html", status, language=language, root=root, problem=text)

    return _ViewersPage(page)


router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
async def ask_for_code() -> Response:
    return form_page()


@router.post("/sign-in", dependencies=[Depends(from_this_site)])
async def sign_in(request: Request, service: Running) -> Response:
    """Take a code. The page's own form goes on to ask a household's phone who it is, except in an alarm."""
    form = await form_of(request)
    given = form.get("code", "").strip()
    is_admin = hmac.compare_digest(given.encode(), request.app.state.admin_token.encode())
    viewer = _named(_admin(request) if is_admin else _household(service, given), request, service)
    if viewer is None:
        # Anything else may be a mistyped admin token, which only the page's script keeps in the box.
        is_code = re.fullmatch(r"\d{1,9}([- ]\w{2,6}){3,5}", given)
        return form_page(message("page-wrong-code"), 403, given if is_code else "")
    is_known = is_admin or viewer.contact or viewer.given_name
    asks = "ask" in form and not is_known and not is_in_alarm(viewer, service)
    return set_cookie(viewer, request, service, RedirectResponse("who" if asks else "./", 303))


@router.post("/sign-out", dependencies=[Depends(from_this_site)])
async def sign_out() -> Response:
    response = RedirectResponse("./", 303)
    response.delete_cookie(COOKIE)
    response.delete_cookie(WHO_COOKIE)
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


def _named(viewer: Viewer | None, request: Request, service: Service) -> Viewer | None:
    """Add who the phone said it is. A contact who has since been removed is nobody."""
    kind, _, value = unquote(request.cookies.get(WHO_COOKIE, "")).partition(":")
    if viewer and kind == "contact":
        return replace(viewer, contact=contacts_of(viewer, service).get(value))
    return viewer and replace(viewer, given_name=as_name(value))


def _why_signed_out(request: Request) -> Text:
    """Tell from a cookie's shape why it no longer works. It is left in place, so a reload says the same."""
    cookie, service = request.cookies.get(COOKIE, ""), request.app.state.service
    if viewer_of(request, service):
        return ""
    if code := re.fullmatch(r"(\d{1,9})[a-z]{16}", cookie):
        return message(
            "page-signed-out-replaced" if int(code[1]) in service.homes else "page-signed-out-removed"
        )
    return message("page-signed-out-admin") if re.fullmatch(r"[0-9a-f]{64}", cookie) else ""


def _normalised(code: str) -> str:
    """Strip a code of the capitals, spaces and dashes that phones add."""
    return re.sub(r"[^a-z0-9]", "", code.lower())
