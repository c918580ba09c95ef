import pytest

from app.channels.segments import fits
from ml.models.files import SHIPPED
from ml.models.protocol import ModelError

NOW = 1_790_000_000
QUIET = {"voltage": 231.0, "current": 2.0, "leakage": 1.0, "cable_temperature": 24.0}


@pytest.fixture
def circuit(home):
    return home.add_node("Sockets", kind="circuit", rated_current=16, nominal_voltage=230)


def runs(node, minutes, **values):
    return [node.sends(QUIET | values, after=60) for _ in range(minutes)][-1]


@pytest.mark.on_both_databases
@pytest.mark.parametrize("fault", [{"leakage": 450}, {"cable_temperature": 95}])
def test_a_passed_limit_opens_an_electrical_incident_from_the_first_readings(home, circuit, fault):
    assert runs(circuit, 2, **fault)["hazards"] == ["electrical"]
    assert home.incident["kind"] == "electrical" and home.siren.is_on
    [text] = home.owner.told("ELECTRICAL FAULT in Sockets")
    assert "breaker" in text and fits(text)

    runs(circuit, 6, current=0)
    assert home.incident["status"] == "closed"


@pytest.mark.parametrize(("volts", "amps"), [(120, 15), (230, 32)])
def test_a_meter_with_only_voltage_and_current_catches_an_overload_and_ignores_a_motor(home, volts, amps):
    meter = home.add_node("Garage", kind="circuit", rated_current=amps, nominal_voltage=volts)
    for load in (0.3, 0.3, 4, 0.5, 0.5):
        meter.sends({"voltage": volts, "current": load * amps}, after=10)
    assert home.incidents == []

    for _ in range(30):
        meter.sends({"voltage": volts, "current": -1.8 * amps}, after=60)
    assert home.incident["kind"] == "electrical"


def test_a_rising_risk_is_a_warning_that_names_the_circuit_and_the_cause(home, circuit):
    leakage = [1.0] * 40 + [1.0 + 3 * minute for minute in range(80)]
    circuit.sends([QUIET | {"time": NOW + 60 * i, "leakage": value} for i, value in enumerate(leakage)])

    [text] = home.owner.texts
    assert "not an alarm, about the circuit Sockets" in text and "insulation" in text.lower()
    assert home.incidents == home.siren.requests == []


def test_a_fire_takes_over_an_acknowledged_electrical_incident(home, circuit):
    runs(circuit, 2, cable_temperature=95)
    home.admin("ack")
    home.kitchen.burns()

    assert (home.incident["kind"], home.incident["status"]) == ("fire", "open")
    assert home.owner.told(
        "FIRE in Kitchen AND ELECTRICAL FAULT in Sockets at Rose Cottage. Get everyone out"
    )


def test_danger_and_then_silence_alarms_across_a_restart(home, circuit):
    runs(circuit, 2)
    circuit.sends(QUIET | {"cable_temperature": 95}, after=60)
    home.server.restart()
    home.server.wait(150, step=50)

    assert home.incident["kind"] == "electrical"


@pytest.mark.on_both_databases
def test_readings_are_stored_once_exported_and_summarised(home, circuit):
    batch = [QUIET | {"time": NOW + 20 * i, "current": i} for i in range(2, 8)]
    assert [circuit.sends(body)["stored"] for body in (batch, batch, batch[0] | {"current": 9})] == [6, 0, 1]
    assert circuit.readings[0].items() >= (QUIET | {"current": 2, "smoke": None}).items()

    lines = home.api.request("GET", f"{circuit.path}/readings.csv").text.splitlines()
    assert lines[0] == "time,leakage,voltage,current,cable_temperature" and lines[1].endswith(",1,231,2,24")

    home.server.time.skipped += 8 * 86_400
    home.server.run(home.server.service.prune())
    summaries = list(home.api.items(f"{circuit.path}/summaries"))
    assert sum(each["count"] for each in summaries) == 7 and summaries[0]["voltage_mean"] == 231


def test_a_failed_probe_is_told_and_the_rest_is_judged(home, circuit):
    assert runs(circuit, 3, cable_temperature=-127)["faults"] == ["cable_temperature"]
    assert home.problems == ["The Sockets cable temperature sensor has failed."]


def test_each_kind_of_node_refuses_the_others_readings_and_settings(home, circuit):
    assert "leakage, voltage" in circuit.posts({"smoke": 1}).json()["detail"]
    assert home.kitchen.posts({"current": 1}).status_code == 422
    for body, named in (({"kind": "circuit"}, "rated_current"), ({"rated_current": 16}, "circuit")):
        assert (
            named
            in home.api.request("POST", f"{home.path}/nodes", json={"name": "X", **body}).json()["detail"]
        )
    assert home.api.request("PATCH", circuit.path, json={"rated_current": None}).status_code == 422


def test_a_room_model_given_as_the_circuit_model_stops_the_start(start_server):
    with pytest.raises(ModelError, match="circuit"):
        start_server(circuit_model=SHIPPED / "bp.json")


def test_a_circuit_that_says_yes_to_smoke_is_not_clear(circuit):
    assert circuit.sends({"current": 4, "smoke_detected": True})["state"] != "clear"
