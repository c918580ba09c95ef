"""The yearly forecast. The server loads its code only when it is first asked for."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import HTTPException, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from app.api.access import admin_router, problems
from ml.forecast import LARGEST_TABLE

router = admin_router("Forecast")

# Forecasts take turns on a thread of their own, so they never fill the pool that other work waits for.
_one_at_a_time = ThreadPoolExecutor(1, "forecast")
_MADE_UP = "year,fires,deaths\n2020,410,6\n2021,432,4\n2022,405,7\n2023,441,5\n2024,426,5\n"
_TABLE = {
    "requestBody": {
        "required": True,
        "description": "A CSV table: `year`, any figures, and perhaps `region`. The example is made up.",
        "content": {"text/csv": {"schema": {"type": "string"}, "example": _MADE_UP}},
    }
}


class ForecastOut(BaseModel):
    """With the other fields of `hearthwatch forecast --json`: the backtest, the history and the regions."""

    model_config = ConfigDict(extra="allow")

    year: int = Field(examples=[2025])
    forecast: float = Field(examples=[426])
    low: float | None = Field(description="With `high`, a 90 % range", examples=[367])
    high: float | None = Field(examples=[492])
    covers: str = Field(description="What these figures are for", examples=["the whole table"])
    method: str = Field(description="The method that the backtest supports", examples=["last_year"])


@router.post(
    "/forecast",
    summary="Forecast next year from a yearly table",
    responses=problems({413: f"The table is over {LARGEST_TABLE // 1024} KiB"}),
    openapi_extra=_TABLE,
    max_body_size=LARGEST_TABLE,
)
async def forecast(
    request: Request,
    target: Annotated[str, Query(max_length=200, description="The column to forecast")] = "fires",
    region: Annotated[str | None, Query(max_length=200, description="The total, if not given")] = None,
) -> ForecastOut:
    """It takes a few seconds, and stores nothing. Requests are answered one at a time."""
    table = await request.body()
    answer = await asyncio.get_running_loop().run_in_executor(_one_at_a_time, _answer, table, target, region)
    return ForecastOut(**answer)


def _answer(table: bytes, target: str, region: str | None) -> dict[str, Any]:
    from ml.datasets.tables import RecordingError
    from ml.forecast.outlook import outlook

    try:
        return asdict(outlook("body", table, target, region))
    except RecordingError as error:
        raise HTTPException(422, str(error)) from None
