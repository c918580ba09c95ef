"""Serves health and metrics to monitors. It is open to anyone, so it names no home or person."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from app.incidents import troubles
from app.runtime import metrics, self_checks
from app.web.dependencies import Running

router = APIRouter(tags=["Monitoring"])


class HealthOut(BaseModel):
    status: Literal["ok", "failing"]
    problems: list[str] = Field(examples=[[]])
    sms: str = Field(examples=["SMS is set up."])


@router.get(
    "/healthz",
    summary="Check that storing and delivering both work",
    responses={503: {"model": HealthOut, "description": "One of them has stalled"}},
)
async def healthz(service: Running, response: Response) -> HealthOut:
    problems = self_checks.stalls(service.commit_loop)
    response.status_code = 503 if problems else 200
    sms = service.settings.sms_problem or "SMS is set up."
    return HealthOut(status="failing" if problems else "ok", problems=problems, sms=sms)


@router.get(
    "/metrics",
    summary="Read Prometheus metrics",
    response_class=PlainTextResponse,
    responses={200: {"content": {"text/plain": {"example": "hearthwatch_healthy 1.0"}}}},
)
async def read_metrics(service: Running) -> Response:
    homes = service.homes.values()
    metrics.HEALTHY.set(not self_checks.stalls(service.commit_loop))
    metrics.OPEN_INCIDENTS.set(sum(home.incident is not None for home in homes))
    metrics.UNFINISHED_DELIVERIES.set(sum(len(home.deliveries) for home in homes))
    metrics.TROUBLES.set(sum(len(troubles.current(home)) for home in homes))
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
