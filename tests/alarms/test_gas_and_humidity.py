import pytest

pytestmark = pytest.mark.on_both_databases


def test_gas_opens_an_incident_of_its_own_kind_that_cannot_be_hushed(home):
    assert home.kitchen.sends({"gas": True})["state"] == "alarm"

    assert home.incident["kind"] == "gas" and home.owner.told("GAS")
    assert home.admin("hush").status_code == 409 and home.siren.is_on
    assert home.kitchen.readings[-1]["gas"] is True


def test_humidity_is_stored_and_a_room_is_clear_without_it(home):
    assert home.kitchen.reports(humidity=55.5)["state"] == "clear"
    assert home.kitchen.reports(for_seconds=1200, every=120)["state"] == "clear"
    home.server.restart()

    assert [reading["humidity"] for reading in home.kitchen.readings[:2]] == [55.5, None]
