"""How incidents, deliveries and timeline events are shown."""

from typing import Annotated, Any, Literal, Self

import msgspec
from pydantic import BaseModel, BeforeValidator, Field
from sqlalchemy import RowMapping

from app.api.fields import Time
from app.channels.registry import CHANNELS
from app.clock import Moment
from app.domain.delivery import Delivery, Purpose, Status
from app.domain.hazards import Hazard
from app.incidents.incident import Incident
from app.messages import render
from app.runtime.marking import Was, was_of

INCIDENT_ID = "inc_5f2c9a1e7b3d4c60"
DELIVERY_ID = "dlv_0b7e41d2c9a85f36"
REASON = "Smoke is past the fixed limit."

Sentence = Annotated[str, BeforeValidator(render)]


class RoomOut(BaseModel):
    node_id: int = Field(examples=[1])
    name: str = Field(examples=["Kitchen"])
    reason: Sentence = Field(examples=[REASON])
    hazards: list[Hazard]
    danger: bool = Field(description="Its latest verdict is an alarm")
    over_limit: bool = Field(description="It is past a fixed limit, so a hush is refused")


class IncidentOut(BaseModel):
    id: str = Field(examples=[INCIDENT_ID])
    home_id: int = Field(examples=[1])
    kind: Hazard
    status: Literal["open", "acknowledged", "hushed", "closed"]
    reason: Sentence = Field(examples=[REASON])
    rooms: list[RoomOut]
    opened_at: Time
    acknowledged_by: Sentence | None = Field(examples=[None])
    hushed_until: Time | None
    closed_at: Time | None
    closed_by: Sentence | None = Field(examples=[None])
    marked: Was | None = Field(None, description="What someone said it really was", examples=[None])

    @classmethod
    def of(cls, incident: Incident, home_id: int, now: Moment) -> Self:
        rooms = [
            {"node_id": node_id, **msgspec.structs.asdict(room)} for node_id, room in incident.rooms.items()
        ]
        stages = {
            "closed": incident.closed_at,
            "hushed": incident.hush_due,
            "acknowledged": incident.acknowledged_by,
        }
        return cls.model_validate(
            msgspec.structs.asdict(incident)
            | {
                "home_id": home_id,
                "status": next((name for name, reached in stages.items() if reached), "open"),
                "reason": rooms[0]["reason"],
                "rooms": rooms,
                "hushed_until": incident.hush_due and now.to_wall(incident.hush_due),
            }
        )

    @classmethod
    def of_row(cls, row: RowMapping, now: Moment) -> Self:
        shown = cls.of(msgspec.json.decode(row["state"], type=Incident), row["home_id"], now)
        shown.marked = was_of(row["label"])
        return shown


class DeliveryOut(BaseModel):
    id: str = Field(examples=[DELIVERY_ID])
    incident_id: str | None = Field(examples=[INCIDENT_ID])
    channel: str = Field(json_schema_extra={"enum": [*CHANNELS]})
    target_id: int = Field(description="The id of the siren, action or contact", examples=[1])
    target_name: str = Field(examples=["Hall siren"])
    purpose: Purpose
    siren: Literal["on", "off"] | None
    action: Literal["on", "off"] | None
    text: Sentence = Field(
        examples=["FIRE in Kitchen at Rose Cottage. Get everyone out, then call the fire service."]
    )
    status: Status = Field(
        description="`sent`: Twilio took it. `delivered`: it arrived, or a push service took it"
    )
    attempts: int = Field(examples=[1])
    detail: str = Field(
        description="The latest result, and what to do about it", examples=["Delivered (HTTP 200)."]
    )
    created_at: Time

    @classmethod
    def of(cls, delivery: Delivery) -> Self:
        return cls.model_validate(delivery, from_attributes=True)

    @classmethod
    def of_row(cls, row: RowMapping) -> Self:
        return cls.of(msgspec.json.decode(row["state"], type=Delivery))


class EventOut(BaseModel):
    at: Time
    kind: str = Field(examples=["alarm"])
    detail: str = Field(examples=[f"Kitchen: {REASON}"])
    code: str | None = Field(
        None, description="Names the sentence. Older events have none", examples=["event-verdict"]
    )
    params: dict[str, Any] = Field(
        {},
        description="What fills the sentence in. A value may have a `code` and `params` of its own",
        examples=[{"room": "Kitchen", "reason": REASON}],
    )
    incident_id: str | None = Field(examples=[INCIDENT_ID])
    delivery_id: str | None = Field(examples=[None])

    @classmethod
    def of_row(cls, row: RowMapping) -> Self:
        return cls(**row, **msgspec.json.decode(row["message"] or "{}"))
