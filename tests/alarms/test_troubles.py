import pytest

from app.demo.server import free_port
from app.demo.siren import StandInSiren
from app.demo.standin import wait_for
from app.runtime import self_checks


def notices(contact):
    return [text.split(": ", 1)[1] for text in contact.told("needs attention")], len(
        contact.told("one problem fewer")
    )


@pytest.mark.on_both_databases
def test_a_silent_node_is_told_once_and_again_when_it_returns(home):
    home.kitchen.reports(for_seconds=10)
    home.server.wait(165)
    assert home.owner.texts == []

    home.server.wait(1800, step=300)
    assert notices(home.owner) == (["the Kitchen node is offline."], 0)
    assert home.problems == ["The Kitchen node is offline."]

    home.kitchen.reports()
    assert notices(home.owner) == (["the Kitchen node is offline."], 1)
    assert home.problems == home.siren.requests == []


def test_a_node_is_not_blamed_for_the_time_the_server_was_down(home):
    home.kitchen.reports()
    home.server.stop()
    home.server.time.skipped += 3600
    home.server.start()
    home.server.wait(60)

    assert home.owner.texts == []


def test_a_sensor_that_comes_and_goes_does_not_flood_anyone(home):
    for _ in range(8):
        home.kitchen.reports(temperature=None, for_seconds=20)
        home.kitchen.reports(for_seconds=20)
    assert notices(home.owner) == (["the Kitchen temperature sensor has failed."] * 2, 1)

    home.kitchen.reports(for_seconds=3720, every=120)
    assert notices(home.owner)[1] == 2


@pytest.mark.parametrize("minutes_apart", [1, 10])
def test_a_temperature_that_never_changes_is_stuck_but_smoke_and_co_at_zero_are_not(home, minutes_apart):
    seconds = range(1_790_000_000, 1_790_000_000 + 8 * 3600, 60 * minutes_apart)
    home.kitchen.posts([{"time": time, "temperature": 21.37, "smoke": 0, "co": 0} for time in seconds])
    home.server.settle()

    assert notices(home.owner) == (["the Kitchen temperature sensor is stuck at 21.37."], 0)


def test_a_low_battery_is_told_once(home):
    quiet = home.add_contact("Neighbour", "+12025550143", troubles=False)
    for battery in (40, 15, 16, 14, 17):
        home.kitchen.reports(battery=battery)
    assert notices(home.owner) == (["the Kitchen battery is low."], 0)

    home.kitchen.reports(battery=100)
    assert notices(home.owner)[1] == 1 and quiet.texts == []


def test_a_gas_sensor_is_not_believed_while_it_warms_up(home):
    garage = home.add_node("Garage", warmup_s=300)
    for co in (900, 600, 300):
        garage.reports(co=co, for_seconds=90, every=10)
    assert home.incidents == []

    garage.reports(co=300, for_seconds=240, every=10)
    assert home.incident["kind"] == "co"


@pytest.mark.parametrize("danger", [{"smoke": 20}, {"temperature": 70}])
def test_smoke_and_heat_alarm_during_a_warm_up(home, danger):
    home.add_node("Garage", warmup_s=300).reports(co=900, for_seconds=15, **danger)

    assert home.incident["rooms"][0]["hazards"] == ["fire"]


@pytest.mark.parametrize("sign", ["uptime", "gap"])
def test_a_node_that_restarts_warms_up_again(home, sign):
    garage = home.add_node("Garage", warmup_s=240)
    garage.reports(for_seconds=300, every=10)
    home.server.wait(0 if sign == "uptime" else 90)
    for second in range(0, 230, 10):
        garage.reports(co=900, for_seconds=10, every=10, **({"uptime": second} if sign == "uptime" else {}))

    assert home.incidents == []


def test_a_siren_that_is_off_the_network_is_found_before_a_fire(home, sirens):
    def probe():
        service = home.server.service
        home.server.run(
            self_checks.probe_sirens(service.commit_loop, service.delivery_worker.sirens, pause_s=0)
        )
        home.server.settle()

    home.api.call("PATCH", home.siren.path, json={"url": f"http://127.0.0.1:{free_port()}/"})
    probe()
    probe()
    assert notices(home.owner) == (["the siren Landing cannot be reached."], 0)

    home.api.call("PATCH", home.siren.path, json={"url": sirens.url})
    probe()
    assert notices(home.owner)[1] == 1
    assert sirens.requests == []


def test_a_siren_that_keeps_failing_is_told_once(home, sirens):
    sirens.answer(500)
    home.kitchen.burns()
    home.server.wait(60, step=5)
    assert notices(home.owner) == (["the siren Landing cannot be switched."], 0)

    sirens.mend()
    home.server.wait(5)
    assert home.siren.is_on and notices(home.owner)[1] == 1


@pytest.mark.real_time
def test_a_phone_that_cannot_be_reached_is_told_to_the_others(home, twilio):
    neighbour = home.add_contact("Neighbour", "+12025550143")
    twilio.reject(neighbour.phone, 21610)
    for _ in range(2):
        home.api.post(f"{neighbour.path}/test")
    home.server.settle()
    assert notices(home.owner) == (["texts do not reach the phone of Neighbour."], 0)

    twilio.restore(neighbour.phone)
    home.api.post(f"{neighbour.path}/test")
    home.server.wait(4, step=2)
    assert notices(home.owner)[1] == 1


def test_the_heartbeat_stops_when_the_service_is_not_well(start_server):
    with StandInSiren() as monitor:
        server = start_server(heartbeat_url=f"{monitor.url}/ping")
        assert wait_for(lambda: monitor.requests)[0].path == "/ping"

        async def beat_while_stalled():
            server.service.commit_loop.swept_at -= 60
            await self_checks.send_heartbeat(server.service.commit_loop, f"{monitor.url}/ping")

        server.run(beat_while_stalled())
        assert len(monitor.requests) == 1


def test_a_wifi_outage_costs_a_few_texts_however_many_nodes_there_are(home):
    nodes = [home.add_node(f"Room {i}") for i in range(12)]
    for node in nodes:
        node.sends({"smoke": 0})
    home.server.wait(400, step=400)
    home.server.wait(60, step=60)
    for node in nodes:
        node.sends({"smoke": 0})
    home.server.wait(60, step=60)

    assert len(home.owner.texts) == 3
    assert "Room 0 node is offline. It needs attention: the Room 1 node" in home.owner.texts[0]


def test_a_node_that_never_finishes_warming_up_is_believed_in_the_end(home):
    home.add_node("Boiler", warmup_s=120).reports(co=600, uptime=45, for_seconds=420, every=60)

    assert home.incident["kind"] == "co"


def test_a_trouble_follows_its_nodes_new_name(home):
    home.hall.sends({"temperature": 21, "smoke_detected": 255})
    home.api.call("PATCH", home.hall.path, json={"name": "Study"})
    home.server.wait(60)

    assert not any("Hall" in problem for problem in home.problems)


def test_much_co_during_a_warm_up_is_not_clear(home):
    den = home.add_node("Den", warmup_s=180)

    assert den.repeats({"co": 2000, "temperature": 21}, 5, every=10)[-1] != "clear"
