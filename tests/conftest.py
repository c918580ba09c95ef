import asyncio
import gc
import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import uvicorn.server
from hypothesis import HealthCheck, settings

from app.demo.siren import StandInSiren
from app.demo.twilio import StandInTwilio
from tests.support.household import Household
from tests.support.mosquitto import Mosquitto, find_mosquitto
from tests.support.postgresql import PostgreSQL, find_binaries
from tests.support.server import RunningTime, Server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

SERVERS = {"start_server", "postgresql", "mosquitto", "twilio", "sirens"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        params = item.callspec.params if hasattr(item, "callspec") else {}
        if SERVERS.intersection(item.fixturenames) or params.get("database_url") == "postgresql":
            item.add_marker("server")
    gc.freeze()  # Or every full collection would walk all the libraries that have been imported.


@pytest.fixture(scope="session", autouse=True)
def uvicorn_stops_promptly():
    """It pauses twice for 0.1 s as it stops, which is longer than most tests take."""
    hurried = vars(asyncio) | {"sleep": lambda seconds: asyncio.sleep(seconds / 5)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uvicorn.server, "asyncio", SimpleNamespace(**hurried))
        yield


@pytest.fixture(autouse=True)
def no_settings_of_the_user(monkeypatch):
    """A test must never reach the developer's own database or Twilio account."""
    for name in list(os.environ):
        if name.upper().startswith(("HEARTHWATCH_", "TWILIO_")):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgresql():
    if not find_binaries():
        assert not os.environ.get("CI"), "CI must have PostgreSQL"
        pytest.skip("PostgreSQL is not installed")
    with PostgreSQL() as running:
        yield running


@pytest.fixture
def mosquitto():
    if not find_mosquitto():
        assert not os.environ.get("CI"), "CI must have Mosquitto"
        pytest.skip("Mosquitto is not installed")
    with Mosquitto() as running:
        yield running


@pytest.fixture
def database_url(request):
    """None, for the default SQLite file, unless the test is marked with `on_both_databases`."""
    if getattr(request, "param", None) == "postgresql":
        return request.getfixturevalue("postgresql").new_database()
    return None


def pytest_generate_tests(metafunc):
    if (
        metafunc.definition.get_closest_marker("on_both_databases")
        and "database_url" in metafunc.fixturenames
    ):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def sirens():
    with StandInSiren() as stand_in:
        yield stand_in


@pytest.fixture
def twilio():
    with StandInTwilio(step_seconds=0) as stand_in:
        yield stand_in


@pytest.fixture
def start_server(request, tmp_path, twilio, sirens, database_url):
    """Takes `Server`'s options."""
    with ExitStack() as servers:
        defaults = {"data_dir": tmp_path / "data", "twilio": twilio, "database_url": database_url}

        def start(**options):
            if request.node.get_closest_marker("real_time"):
                options.setdefault("time", RunningTime())
            return servers.enter_context(Server(**defaults | options))

        yield start


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def home(server, sirens):
    return Household(server, sirens)


@pytest.fixture
def public_home(start_server, sirens):
    """A home whose server Twilio can call back."""
    return Household(start_server(public=True), sirens)
