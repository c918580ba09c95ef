"""Field types that several resources share."""

import re
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def _as_text(name: str) -> str:
    """Keep control characters out of a name, where they mean nothing and XML cannot hold them."""
    name = " ".join(_NOT_TEXT.sub(" ", name).split())
    if not name:
        raise ValueError("it must not be blank")
    return name


Name = Annotated[str, Field(min_length=1, max_length=100), AfterValidator(_as_text)]
Line = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_as_text)]
Time = Annotated[AwareDatetime, Field(examples=["2027-01-02T03:04:05Z"])]
LastTested = Annotated[Time | None, Field(description="When a test last got through", examples=[None])]


class Body(BaseModel):
    """A misspelt field is refused, so that nobody believes they have set what they have not."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
