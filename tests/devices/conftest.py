import pytest

from tests.support.household import Household
from tests.support.radio import Radio


@pytest.fixture
def server(start_server, mosquitto):
    return start_server(mqtt_url=mosquitto.url)


@pytest.fixture
def start_server(mosquitto, start_server):
    """Asks for the broker first, so that it outlives the servers."""
    return start_server


@pytest.fixture
def radio(server, sirens, mosquitto):
    return Radio(Household(server, sirens), mosquitto)


@pytest.fixture
def home(radio):
    return radio.home
