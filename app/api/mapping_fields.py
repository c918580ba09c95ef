"""How an admin says where a node's values are in a message of any shape."""

from pydantic import Field

from app.api.fields import Body


class MappedField(Body):
    path: str = Field(min_length=1, max_length=200)
