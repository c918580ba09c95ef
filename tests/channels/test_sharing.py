"""One output is known under any spelling, and whoever adds it to a second home is told."""

import pytest

from app.api.siren_settings import NewSiren
from app.domain.delivery import Siren
from app.incidents import outputs
from app.incidents.home import Home
from tests.support.household import Household

RELAY = "http://relay.test"
SHELLY = {"preset": "shelly_gen2", "url": RELAY}
TASMOTA = {"preset": "tasmota", "url": RELAY}
ESPHOME = {"preset": "esphome", "url": RELAY, "entity": "Hall Siren"}
ENTITY = {"preset": "home_assistant", "url": RELAY, "token": "t", "entity": "siren.hall"}


def by_hand(path, on, off):
    orders = {"on": {"url": RELAY + path.format(on)}, "off": {"url": RELAY + path.format(off)}}
    return {"preset": "http", "url": RELAY, **orders}


def are_shared(first, second):
    """Nothing is sent to either."""
    mine, theirs = (Siren(1, secret="", **NewSiren(name="X", **each).columns()) for each in (first, second))
    home = Home(1, "Flat")
    home.sirens[1] = theirs
    return outputs.configured(home, mine) is not None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"url": f"{RELAY}/a"}, {"url": "HTTP://me:sesame@Relay.TEST:80/a/"}),
        ({"url": f"{RELAY}/a"}, {"url": "https://relay.test.:443/%61#landing"}),
        ({"url": f"{RELAY}/a?x=1&y=2"}, {"url": f"{RELAY}/a/?y=2&x=1"}),
        ({"url": "http://[fd00::1]"}, {"url": "http://[FD00:0::1]/"}),
        ({"url": f"{RELAY}/api/webhook/a"}, {"preset": "home_assistant", "url": f"{RELAY}/api/webhook/a"}),
        (SHELLY, SHELLY | {"preset": "shelly_gen1", "relay": 0, "password": "sesame"}),
        (SHELLY, SHELLY | {"url": f"{RELAY}/?tab=1#/"}),
        (SHELLY, by_hand("/relay/0?turn={}&timer=300", "on", "off")),
        (SHELLY | {"relay": 1}, by_hand("/rpc/Switch.Set?on={}&id=1", "true", "false")),
        (TASMOTA, by_hand("/cm?user=admin&password=sesame&cmnd=Power%20{}", "On", "Off")),
        (TASMOTA | {"relay": 2}, by_hand("/cm?cmnd=POWER2+{}", 1, 0)),
        (ESPHOME, ESPHOME | {"entity": "hall_siren"}),
        (ESPHOME, by_hand("/switch/Hall%20Siren/turn_{}", "on", "off")),
        (ENTITY, ENTITY | {"entity": "Siren.Hall", "token": "another"}),
        (
            by_hand("/horn?set={}&password=sesame", 1, 0),
            by_hand("/horn?set={}", 1, 0) | {"password": "sesame"},
        ),
    ],
)
def test_two_spellings_are_one_output(first, second):
    assert are_shared(first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"url": f"{RELAY}/a?home=1"}, {"url": f"{RELAY}/a?home=2"}),
        ({"url": f"{RELAY}/a?key=1"}, {"url": f"{RELAY}/a?key=2"}),
        ({"url": f"{RELAY}/a?user=1"}, {"url": f"{RELAY}/a?user=2"}),
        ({"url": f"{RELAY}/a"}, {"url": f"{RELAY}/A"}),
        (SHELLY, SHELLY | {"url": f"{RELAY}:8080"}),
        (SHELLY, SHELLY | {"url": f"{RELAY}/flat-2"}),
        (SHELLY, SHELLY | {"relay": 1}),
        (SHELLY, by_hand("/relay/1?turn={}", "on", "off")),
        (SHELLY, by_hand("/relay/0?turn={}", "off", "on")),
        (by_hand("/relay/0?turn={}&board=1", "on", "off"), by_hand("/relay/0?turn={}&board=2", "on", "off")),
        (ESPHOME | {"entity": "厨房"}, ESPHOME | {"entity": "客厅"}),
        ({"preset": "mqtt", "topic": "a"}, {"preset": "mqtt", "topic": "A"}),
    ],
)
def test_other_outputs_stay_apart(first, second):
    assert not are_shared(first, second)


def test_a_hush_leaves_on_another_home_s_siren_that_is_spelt_otherwise(home, sirens):
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    url = sirens.url + home.siren.hook
    home.api.call("PATCH", home.siren.path, json={"url": f"{url}?a=1&b=2"})
    home.api.call("PATCH", other.siren.path, json={"url": url.replace("//", "//me:sesame@") + "?b=2&a=1"})
    home.kitchen.smoulders()
    other.kitchen.burns()

    assert home.admin("hush").ok
    assert home.siren.is_on and "off" not in home.siren.orders


def test_a_gas_relay_is_no_siren_under_another_preset(home, sirens):
    relay = {"name": "Gas", "preset": "shelly_gen2", "url": sirens.url}
    home.api.post(f"{home.path}/actions", **relay, hazards=["gas"], switch="off")
    on, off = ({"url": f"{sirens.url}/relay/0?turn={order}"} for order in ("on", "off"))

    siren = relay | {"preset": "http", "on": on, "off": off}
    assert home.api.request("POST", f"{home.path}/sirens", json=siren).status_code == 409


def test_the_api_names_the_other_homes_and_raises_no_trouble(home, sirens):
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    problems = other.problems
    assert home.api.call("GET", home.siren.path)["shared_with"] == []

    added = home.api.post(f"{other.path}/sirens", name="Stairs", url=f"{sirens.url}{home.siren.hook}/")
    assert added["shared_with"] == ["Rose Cottage"]
    assert [siren["shared_with"] for siren in home.api.items(f"{home.path}/sirens")] == [["Mill House"]]
    assert other.problems == problems
