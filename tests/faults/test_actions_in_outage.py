import pytest

from app.demo.standin import wait_for
from tests.faults import outages
from tests.support.household import Household


@pytest.mark.slow
def test_the_gas_is_shut_without_the_database_and_that_is_stored_later(process, sirens):
    home = Household(process, sirens)
    body = {"name": "Gas valve", "url": f"{sirens.url}/valve", "hazards": ["gas"]}
    path = f"/v1/actions/{home.api.post(f'{home.path}/actions', **body)['id']}"

    with outages.sqlite_locked(process.data_dir):
        assert home.kitchen.posts({"gas": True}).status_code == 503
        wait_for(lambda: "/valve" in sirens.sounding)

    wait_for(lambda: process.api.request("GET", "/healthz").ok)
    wait_for(lambda: [order["status"] for order in home.deliveries("action")] == ["delivered"])
    assert home.api.call("GET", path)["engaged"]
