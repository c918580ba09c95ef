"""Who may call what, and the parameters that routes share."""

import hmac
import secrets
from pathlib import Path as FilePath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

admin_bearer = HTTPBearer(
    scheme_name="AdminToken",
    description="From the file `admin-token` in the data folder, or `HEARTHWATCH_ADMIN_TOKEN`.",
    auto_error=False,
)
node_bearer = HTTPBearer(
    scheme_name="NodeToken", description="Shown once, when the node is created.", auto_error=False
)

Id = Annotated[int, Path(ge=1, le=2**31 - 1, examples=[1])]
# In a pattern, `\w` is every letter of Unicode, which takes 3 MB to compile.
IncidentId = Annotated[str, Path(pattern=r"^[A-Za-z0-9_]{1,40}$", examples=["inc_5f2c9a1e7b3d4c60"])]


class ErrorOut(BaseModel):
    detail: str = Field(examples=["What went wrong, and what to do about it."])


def problems(descriptions: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": ErrorOut, "description": text} for status, text in descriptions.items()}


async def _require_admin(
    request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(admin_bearer)]
) -> None:
    if not given or not hmac.compare_digest(
        given.credentials.encode(), request.app.state.admin_token.encode()
    ):
        detail = "This needs the admin token. In /docs, press Authorize and paste it under AdminToken."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def admin_router(tag: str) -> APIRouter:
    return APIRouter(
        prefix="/v1",
        tags=[tag],
        dependencies=[Depends(_require_admin)],
        responses=problems(
            {
                400: "The body cannot be read",
                401: "The admin token is missing or wrong",
                404: "There is no such thing",
                422: "A field is not usable; the message names it",
                503: "The database is unavailable",
            }
        ),
    )


REFUSED = problems({409: "Refused as things stand; the message says why"})


def new_token(kind: str) -> str:
    return f"hw_{kind}_{secrets.token_urlsafe(24)}"


def admin_token_from(file: FilePath) -> str:
    """Read the admin token, or make a private one. Of replicas that start together, the first wins."""
    if not file.exists() or not file.read_text().split():
        file.touch(mode=0o600)
        with file.open("a") as tokens:
            tokens.write(new_token("admin") + "\n")
    return file.read_text().split()[0]
