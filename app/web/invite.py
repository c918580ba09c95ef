"""Shows a home's sign-in code as a QR code, for another phone to scan."""

from typing import TYPE_CHECKING

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from app.channels import lan
from app.incidents.home import Home, RefusedError
from app.messages import message
from app.storage import setup
from app.storage.tables import homes
from app.web import sign_in
from app.web.dependencies import Running
from app.web.rendering import language_of, render_page

if TYPE_CHECKING:
    from segno import QRCode

router = APIRouter(include_in_schema=False)


def qr_code(address: str | None, code: str) -> "QRCode":
    """Encode a link that fills the code in. It is in the fragment, which browsers send to no server.

    Without an address it holds the code alone, which a phone's camera offers to copy.
    """
    import segno

    return segno.make_qr(f"{address.rstrip('/')}/sign-in#code={code}" if address else code)


@router.get("/invite")
async def show(request: Request, service: Running, home: int | None = None) -> Response:
    """Only a code's hash is stored, so a household's phone shows the code from its own cookie."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None:
        return sign_in.form_page()
    only = next(iter(service.homes)) if len(service.homes) == 1 else 0
    shown = service.homes.get(viewer.home_id or home or only)
    if shown is None:
        raise HTTPException(404, "There is no such home.")
    code = sign_in.grouped(viewer.cookie) if viewer.home_id else None
    return _page(request, service, shown, code, language_of(request, viewer.contact))


@router.post("/invite", dependencies=[Depends(sign_in.from_this_site)])
async def replace_code(request: Request, service: Running, home: int, replaces: str = "") -> Response:
    """Make a new code, as the admin. The form names the old one, so a reload signs nobody out again."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None or viewer.home_id:
        return sign_in.form_page(message("page-sign-in-first"), 403)
    if (shown := service.homes.get(home)) is None:
        raise HTTPException(404, "There is no such home.")
    if replaces != _fingerprint(shown):
        raise RefusedError(message("page-invite-changed"))
    code, hashed = sign_in.new_code(home)
    await service.store.write(setup.change, homes, home, {"sign_in_hash": hashed})
    await service.commit_loop.run(home, lambda home, now: None)  # Puts the change in force.
    return _page(request, service, shown, code, language_of(request))


def _fingerprint(home: Home) -> str:
    return (home.sign_in_hash or "")[:8]


def _page(request: Request, service: Running, home: Home, code: str | None, language: str) -> Response:
    here, listening = sign_in.base_address(request, service), service.settings.lan_url
    reachable = lan.for_phones(here) or (lan.for_phones(str(listening)) if listening else None)
    address = reachable or here
    return render_page(
        "invite.html",
        language=language,
        home=home,
        code=code,
        picture=code and qr_code(address, code).svg_data_uri(light="white", omitsize=True),
        address=address,
        is_local=not reachable,
        replaces=_fingerprint(home),
    )
