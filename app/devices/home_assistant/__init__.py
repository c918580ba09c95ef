"""Home Assistant in both directions: its entities as our sensors, and our homes as its devices."""

from app.devices.home_assistant.connection import HomeAssistantError
from app.devices.home_assistant.discovery import discover
from app.devices.home_assistant.display import REFRESH_S, TOPICS, HomeAssistant

__all__ = ["REFRESH_S", "TOPICS", "HomeAssistant", "HomeAssistantError", "discover"]
