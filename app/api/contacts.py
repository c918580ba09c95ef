"""The people who are told."""

import asyncio
from typing import Annotated, Any

from fastapi import HTTPException
from pydantic import AfterValidator, Field
from sqlalchemy import RowMapping

from app.api import editing
from app.api.access import Id, admin_router
from app.api.fields import Body, LastTested, Name
from app.api.paging import Page, Paging
from app.channels import push
from app.incidents import routine
from app.messages import ENGLISH, LANGUAGES, known_language
from app.runtime.service import Service
from app.storage.tables import contacts, homes
from app.web.dependencies import Running

router = admin_router("Contacts")


def _as_e164(text: str) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse(text)
    except phonenumbers.NumberParseException:
        raise ValueError("write it with + and the country code, such as +1 202 555 0142") from None
    if not phonenumbers.is_possible_number(number):
        raise ValueError("it has too few or too many digits for its country")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def _as_language(tag: str) -> str:
    if language := known_language(tag):
        return language
    raise ValueError(f"there is no such translation. Choose from {', '.join(LANGUAGES)}")


Language = Annotated[str, Field(max_length=35), AfterValidator(_as_language)]
Phone = Annotated[str, Field(max_length=40, examples=["+1 202 555 0142"]), AfterValidator(_as_e164)]


class ContactChange(Body):
    name: Name = Field("", examples=["Owner"])
    phone: Phone | None = Field(None, description="For texts and calls")
    apprise_url: str | None = Field(
        None, max_length=2000, description="For ntfy, Telegram, e-mail and the like", examples=[None]
    )
    tier: int = Field(1, ge=1, le=10, description="Everyone is told at once; lower tiers are called first")
    warnings: bool = Field(False, description="Also send quiet heads-ups, such as smoke from cooking")
    troubles: bool = Field(True, description="Also tell of silent nodes, failed sensors and the like")
    language: Language = Field(ENGLISH, description=f"Of all that they are told: {', '.join(LANGUAGES)}")
    can_hush: bool = Field(True, description="False for a neighbour, who is told but cannot silence it")


class NewContact(ContactChange):
    """Needs `phone`, `apprise_url` or both."""

    name: Name = Field(examples=["Owner"])


class ContactOut(NewContact, extra="ignore"):
    id: int = Field(examples=[1])
    home_id: int = Field(examples=[1])
    phone: str | None = Field(examples=["+12025550142"])
    apprise_url: str | None = Field(description="Only its scheme is shown", examples=["ntfy://***"])
    language: str = Field(examples=[ENGLISH])
    last_tested_at: LastTested = None
    problem: str | None = Field(description="Why they cannot be texted at all", examples=[None])


def _show(service: Service, row: RowMapping) -> ContactOut:
    shown = {**row, "apprise_url": row["apprise_url"] and push.redact(row["apprise_url"])}
    shown["last_tested_at"] = routine.last_tested(service.homes.get(row["home_id"]), "contact", row["id"])
    return ContactOut(**shown, problem=service.settings.sms_problem if row["phone"] else None)


async def _check_channels(contact: dict[str, Any]) -> None:
    if contact["apprise_url"] is not None:
        if problem := await asyncio.to_thread(push.problem_with, contact["apprise_url"]):
            raise HTTPException(422, f"apprise_url: {problem}")
    elif contact["phone"] is None:
        raise HTTPException(422, "phone: give a `phone`, an `apprise_url` or both")


@router.post("/homes/{home_id}/contacts", status_code=201, summary="Add someone to tell")
async def add_contact(service: Running, home_id: Id, body: NewContact) -> ContactOut:
    await _check_channels(body.model_dump())
    return _show(service, await editing.create(service, contacts, home_id=home_id, **body.model_dump()))


@router.get("/homes/{home_id}/contacts", summary="List a home's contacts")
async def list_contacts(service: Running, home_id: Id, pages: Paging) -> Page[ContactOut]:
    return await pages.of(
        contacts, lambda row: _show(service, row), owner=(homes, contacts.c.home_id, home_id)
    )


@router.get("/contacts/{contact_id}", summary="See a contact")
async def get_contact(service: Running, contact_id: Id) -> ContactOut:
    return _show(service, await editing.get(service, contacts, contact_id))


@router.patch("/contacts/{contact_id}", summary="Change a contact")
async def change_contact(service: Running, contact_id: Id, body: ContactChange) -> ContactOut:
    values = body.model_dump(exclude_unset=True)
    await _check_channels({**await editing.get(service, contacts, contact_id), **values})
    return _show(service, await editing.change(service, contacts, contact_id, **values))


@router.delete("/contacts/{contact_id}", status_code=204, summary="Remove a contact")
async def remove_contact(service: Running, contact_id: Id) -> None:
    await editing.remove(service, contacts, contact_id)
