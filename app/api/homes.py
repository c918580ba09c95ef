"""Homes, and what each still lacks."""

from functools import cache
from typing import Annotated, Literal
from zoneinfo import available_timezones

from fastapi import Query
from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy import RowMapping

from app.api import editing
from app.api.access import REFUSED, Id, admin_router
from app.api.fields import Body, Line, Name
from app.api.paging import Page, Paging
from app.incidents.home import Home, RefusedError
from app.messages import render
from app.runtime import readiness
from app.runtime.self_checks import stalls
from app.runtime.service import Service
from app.storage.tables import homes
from app.web.dependencies import Running
from app.web.sign_in import new_code

router = admin_router("Homes")

Force = Annotated[bool, Query(description="Remove it even though a siren may still be on")]


_time_zones = cache(available_timezones)


def _known_zone(name: str) -> str:
    if name not in _time_zones():
        raise ValueError("it must be an IANA time zone, such as Europe/Berlin or America/New_York")
    return name


class SoundCheck(Body):
    weekday: Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
    time: str = Field(
        pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", description="Such as 11:30, in the home's zone"
    )
    every: Literal["week", "month"] = Field("month", description="`month`: the first such weekday of each")


class HomeChange(Body):
    name: Name = Field("", examples=["Rose Cottage"])
    escalate_after_s: Annotated[float, Field(ge=1, le=3600)] = Field(
        120, description="How long an alarm may go unacknowledged before each tier is called"
    )
    address: Line | None = Field(None, description="Alarms give it to whoever must call the fire service")
    time_zone: Annotated[str, AfterValidator(_known_zone)] | None = Field(
        None, description="An IANA name, such as Europe/Berlin. Null for the server's"
    )
    remind_after_days: Annotated[int, Field(ge=1, le=366)] | None = Field(
        30, description="Remind the household after so long without a test. Null for never"
    )
    sound_check: SoundCheck | None = Field(None, description="When to sound each siren for 3 seconds")


class NewHome(HomeChange):
    name: Name = Field(examples=["Rose Cottage"])


class HomeOut(BaseModel):
    id: int = Field(examples=[1])
    name: str = Field(examples=["Rose Cottage"])
    escalate_after_s: float = Field(examples=[120])
    address: str | None = Field(examples=["1 Rose Lane, Ambridge"])
    time_zone: str | None = Field(examples=["Europe/London"])
    remind_after_days: int | None = Field(examples=[30])
    sound_check: SoundCheck | None = Field(examples=[None])
    incident_id: str | None = Field(description="The incident that is open now", examples=[None])
    problems: list[str] = Field(description="Whatever is not ready", examples=[["There is no siren yet."]])


class SignInCode(BaseModel):
    code: str = Field(description="Shown only this once", examples=["1-kqzm-wtea-hbxr-npcd"])


def _show(service: Service, row: RowMapping, stalled: list[str] | None = None) -> HomeOut:
    home = service.homes.get(row["id"]) or Home(row["id"], row["name"])
    problems = [*map(render, readiness.of_home(service, home, stalled))]
    incident_id = home.incident.id if home.incident else None
    return HomeOut.model_validate({**row, "incident_id": incident_id, "problems": problems})


@router.post("/homes", status_code=201, summary="Add a home")
async def add_home(service: Running, body: NewHome) -> HomeOut:
    """Start here, then add its nodes, contacts and sirens with the `id` that this answers."""
    return _show(service, await editing.create(service, homes, **body.model_dump()))


@router.get("/homes", summary="List the homes")
async def list_homes(service: Running, pages: Paging) -> Page[HomeOut]:
    stalled = stalls(service.commit_loop)
    return await pages.of(homes, lambda row: _show(service, row, stalled))


@router.get("/homes/{home_id}", summary="See a home, and whatever is not ready in it")
async def get_home(service: Running, home_id: Id) -> HomeOut:
    return _show(service, await editing.get(service, homes, home_id))


@router.patch("/homes/{home_id}", summary="Change a home")
async def change_home(service: Running, home_id: Id, body: HomeChange) -> HomeOut:
    changes = body.model_dump(include=body.model_fields_set)
    return _show(service, await editing.change(service, homes, home_id, **changes))


@router.post("/homes/{home_id}/sign-in-code", summary="Make or replace the household's sign-in code")
async def replace_sign_in_code(service: Running, home_id: Id) -> SignInCode:
    """It opens this home's live page, and nothing else. Whoever used the old one is signed out at once."""
    code, hashed = new_code(home_id)
    await editing.change(service, homes, home_id, sign_in_hash=hashed)
    return SignInCode(code=code)


def check_removal(home: Home, force: bool = False) -> None:
    if home.incident:
        raise RefusedError("Close its open incident first, or nothing would turn its sirens off.")
    switching_on = [d.target_name for d in home.deliveries.values() if d.siren == "on"]
    names = dict.fromkeys([*switching_on, *(siren.name for siren in home.memory.may_be_on)])
    if names and not force:
        raise RefusedError(
            f"{', '.join(names)} may still be on, and nothing would turn it off. "
            "Try again once it has confirmed its off, or unplug it and add ?force=true."
        )


@router.delete(
    "/homes/{home_id}", status_code=204, summary="Remove a home and its history", responses=REFUSED
)
async def remove_home(service: Running, home_id: Id, force: Force = False) -> None:
    await editing.remove(service, homes, home_id, lambda home: check_removal(home, force))
