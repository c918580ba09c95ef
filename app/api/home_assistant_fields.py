"""How an admin says which of Home Assistant's entities make up a node."""

from pydantic import Field

from app.api.fields import Body


class HomeAssistantSource(Body):
    entities: list[str] = Field(min_length=1, max_length=50)
