"""Answers a request that failed: with JSON for a program, and with a page for a person."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.incidents.home import RefusedError
from app.messages import message
from app.storage.database import StorageError
from app.storage.setup import NotFoundError
from app.web.sign_in import OtherSiteError, problem_page

Handler = Callable[[Request, Any], Awaitable[Response]]
SENTENCES = {404: "page-problem-address", 405: "page-problem-button", 503: "page-problem-database"}


def answer_all(app: FastAPI) -> None:
    handlers: dict[type[Exception], Handler] = {
        HTTPException: http_exception_handler,
        ClientDisconnect: partial(_detail, 400, "The request was cut short."),
        NotFoundError: partial(_detail, 404, "{}"),
        RefusedError: partial(_detail, 409, "{}"),
        StorageError: partial(_detail, 503, "The database is unavailable: {}"),
        RequestValidationError: _name_the_fields,
        Exception: _unexpected,
    }
    for kind, handler in handlers.items():
        app.add_exception_handler(kind, partial(_answer, handler))


async def _answer(for_programs: Handler, request: Request, error: Exception) -> Response:
    """A person is whoever asks for HTML outside `/v1`. They get the same status, with a sentence."""
    answer = await for_programs(request, error)
    if request.scope["path"].startswith("/v1/") or "text/html" not in request.headers.get("accept", ""):
        return answer
    status = answer.status_code
    if isinstance(error, RefusedError | OtherSiteError):
        return problem_page(error.text, status)
    otherwise = "page-problem-request" if status < 500 else "page-problem-server"
    return problem_page(message(SENTENCES.get(status, otherwise)), status)


async def _detail(status: int, template: str, request: Request, error: Exception) -> Response:
    return JSONResponse({"detail": template.format(error)}, status)


async def _unexpected(request: Request, error: Exception) -> Response:
    """Starlette raises the error again after this, so it is still logged."""
    return PlainTextResponse("Internal Server Error", 500)


async def _name_the_fields(request: Request, error: RequestValidationError) -> JSONResponse:
    """Name the wrong fields. FastAPI's own answer quotes the input, which may hold a password."""
    faults = [
        ".".join(map(str, fault["loc"][1:] or fault["loc"]))
        + ": "
        + fault["msg"].removeprefix("Value error, ")
        for fault in error.errors()[:10]
    ]
    if isinstance(error.body, bytes):
        faults = ["body: send JSON, with the header `Content-Type: application/json`"]
    return JSONResponse({"detail": "; ".join(faults).encode(errors="replace").decode()}, 422)
