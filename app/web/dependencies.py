"""Gives a route the running service."""

from typing import Annotated

from fastapi import Depends, Request

from app.runtime.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]
