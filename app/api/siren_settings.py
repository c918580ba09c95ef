"""What a siren is told to be, as the API takes it in and shows it."""

import base64
import secrets
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator
from yarl import URL

from app.api.fields import Body, Name
from app.channels.addresses import HIDDEN, check_url, redact
from app.channels.home_assistant import NOT_SWITCHES, domain
from app.channels.presets import Preset, check_settings
from app.domain.delivery import REPEAT_SIRENS_S

EXAMPLE_URL = "http://127.0.0.1:9000/siren"


def _not_hidden(text: str) -> str:
    if text == HIDDEN:
        raise ValueError(f"write the secret in place of {HIDDEN}")
    return text


Url = Annotated[str, Field(max_length=2000, examples=[EXAMPLE_URL]), AfterValidator(check_url)]
Line = Annotated[str, Field(min_length=1, max_length=2000, pattern=r"^[^\x00-\x1f\x7f]*$")]
Secret = Annotated[Line, AfterValidator(_not_hidden)]
HeaderName = Annotated[str, Field(max_length=100, pattern=r"^[A-Za-z0-9_.-]+$")]


class HttpRequest(Body):
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    url: Url | None = Field(None, description="The siren's `url`, unless given")
    headers: dict[HeaderName, Secret] = Field({}, max_length=20)
    body: Annotated[str, Field(max_length=10_000), AfterValidator(_not_hidden)] | None = None
    expect: Line | None = Field(None, description="Text that the reply must hold")


class SirenSettings(Body):
    name: Name = Field("", examples=["Hall siren"])
    preset: Preset = Field("webhook", description='`webhook` gets signed JSON whose `siren` is "on" or "off"')
    url: Url | None = Field(None, description="The device's address. Not for `mqtt`")
    relay: int | None = Field(None, ge=0, le=255, description="Shelly counts from 0, Tasmota from 1")
    entity: Line | None = Field(None, description="ESPHome's switch name, or Home Assistant's entity id")
    user: Annotated[Line, Field(pattern=r"^[^\x00-\x1f\x7f:]*$")] | None = None
    password: Secret | None = None
    token: Secret | None = Field(None, description="Home Assistant's long-lived access token")
    topic: Annotated[Line, Field(pattern=r"^[^\x00-\x1f\x7f#+]*$")] | None = Field(
        None, description="For `mqtt`, without wildcards"
    )
    on_payload: Line | None = Field(None, description="For `mqtt`. `ON`, unless given")
    off_payload: Line | None = Field(None, description="For `mqtt`. `OFF`, unless given")
    on: HttpRequest | None = Field(None, description="For `http`")
    off: HttpRequest | None = Field(None, description="For `http`")
    node_id: int | None = Field(
        None,
        ge=1,
        lt=2**31,
        description="Only for a smoke alarm that is sounded as a siren: that same device's node",
    )
    repeat_s: float | None = Field(
        None,
        ge=1,
        le=REPEAT_SIRENS_S,
        description='How often to repeat "on", for one that soon stops by itself',
    )

    def check_preset(self, given: dict[str, Any]) -> None:
        check_settings(self.preset, given)
        urls = [part.url for part in (self, self.on, self.off) if part and part.url]
        if self.preset != "webhook" and any(URL(url).user or URL(url).password for url in urls):
            raise ValueError("give `user` and `password` on their own, not in the `url`")

    def columns(self) -> dict[str, Any]:
        options = self.model_dump(exclude={"name", "preset", "url"}, exclude_none=True)
        return {"name": self.name, "preset": self.preset, "url": self.url or "", "options": options}


class SirenChange(SirenSettings, json_schema_extra={"examples": [{"name": "Hall siren"}]}):
    """What is left out stays as it is, and null removes a setting."""


class NewSiren(SirenSettings, json_schema_extra={"examples": [{"name": "Hall siren", "url": EXAMPLE_URL}]}):
    name: Name = Field(examples=["Hall siren"])

    @model_validator(mode="after")
    def _suits_its_preset(self) -> Self:
        self.check_preset(self.model_dump(exclude={"name", "preset"}, exclude_none=True))
        if self.token and (kind := domain(self.entity)) in (*NOT_SWITCHES, "scene"):
            raise ValueError(f"a {kind} is no siren: add it as an action, with POST /v1/homes/{{id}}/actions")
        return self


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def without_secrets(settings: dict[str, Any]) -> dict[str, Any]:
    shown = dict(settings)
    for name, value in settings.items():
        if name in ("password", "token", "body"):
            shown[name] = HIDDEN
        elif name == "url":
            shown[name] = redact(value) if value else None
        elif name in ("headers", "data", "reset_data"):
            shown[name] = dict.fromkeys(value, HIDDEN)
        elif name in ("on", "off"):
            shown[name] = without_secrets(value)
    return shown
