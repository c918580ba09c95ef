"""Asks a signed-in phone who it is, so that the others see who acknowledged or hushed."""

from dataclasses import replace

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from app.messages import message
from app.web import sign_in
from app.web.dependencies import Running
from app.web.rendering import PRIVATE, language_of, render_page

router = APIRouter(include_in_schema=False)


@router.get("/who")
async def ask(request: Request, service: Running) -> Response:
    """The question gives way to an alarm. Its script keeps asking for it, to learn of one that begins."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None or sign_in.is_in_alarm(viewer, service):
        return RedirectResponse("./", 303, PRIVATE)
    return render_page(
        "who.html",
        language=language_of(request, viewer.contact),
        viewer=viewer,
        contacts=sign_in.contacts_of(viewer, service).values(),
        longest=sign_in.LONGEST_NAME,
    )


@router.post("/who", dependencies=[Depends(sign_in.from_this_site)])
async def answer(request: Request, service: Running) -> Response:
    """Take a contact's id or a name. With neither, the phone has no name again."""
    form, viewer = await sign_in.form_of(request), sign_in.viewer_of(request, service)
    if viewer is None:
        return sign_in.form_page(message("page-sign-in-first"), 403)
    contact = sign_in.contacts_of(viewer, service).get(form.get("contact", ""))
    if "contact" in form and contact is None:
        return sign_in.problem_page(message("page-who-unknown"), 404)
    name = sign_in.as_name(form.get("name", ""))
    response = RedirectResponse("./", 303, PRIVATE)
    if not contact and not name:
        response.delete_cookie(sign_in.WHO_COOKIE)
    return sign_in.set_cookie(replace(viewer, contact=contact, given_name=name), request, service, response)
