"""A recording gets the same verdicts by every way in: the commands, the Python API, HTTP and MQTT."""

import csv
import json
from datetime import datetime
from itertools import pairwise

import pytest
from typer.testing import CliRunner

import hearthwatch
from app.cli.main import cli
from app.recordings.loading import load_log, load_recordings
from app.recordings.playback import play_log
from app.recordings.scores import first_alarm, judge
from ml.datasets.recording import ROOM_TESTS
from tests.support.household import Household
from tests.support.radio import Radio

START = 1_790_000_000
CIRCUIT = {"kind": "circuit", "rated_current": 16, "nominal_voltage": 230}
FAHRENHEIT = {"units": {"temperature": "F"}}


def room_test(name):
    with (ROOM_TESTS / name).open() as file:
        return [{name: float(cell) for name, cell in row.items() if cell} for row in csv.DictReader(file)]


def course(sensor, values, every=5):
    return [{"time": every * number, sensor: value} for number, value in enumerate(values)]


# Each has its rows, its node's set-up, and whether it alarms.
RECORDINGS = {
    "a fire": (room_test("flaming-foam-g3t1.csv"), {}, True),
    "cooking": (room_test("toast-g3t1.csv"), {}, False),
    "smoke of 20 and then silence": ([*course("smoke", [0, 0, 20]), {"time": 600, "smoke": 0}], {}, True),
    "smoke of 2,400": (course("smoke", [0, 0, 2400, 2400, 2400]), {}, True),
    "Fahrenheit": (course("temperature", range(70, 150), every=20), FAHRENHEIT, True),
    "a circuit": (course("current", [4] * 10 + [24] * 30, every=60), CIRCUIT, True),
}


class Case:
    """A recording as a file, and what the Python API makes of that."""

    def __init__(self, name, folder):
        self.rows, self.options, self.alarms = RECORDINGS[name]
        self.path = folder / "log.csv"
        names = list(self.rows[0])
        with self.path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(name + "_f" * (name in self.options.get("units", ())) for name in names)
            writer.writerows(map(row.get, names) for row in self.rows)
        self.detector = hearthwatch.load_detector(rated_current=self.options.get("rated_current"))
        self.steps = list(hearthwatch.replay(self.path, self.detector))

    def first(self, state):
        return next((step for step in self.steps if step.verdict.state == state), None)

    def first_at(self, state):
        return step.at if (step := self.first(state)) else None


@pytest.fixture(params=RECORDINGS)
def case(request, tmp_path):
    return Case(request.param, tmp_path)


def test_replay_agrees(case):
    result = CliRunner().invoke(cli, ["replay", str(case.path), "--json", "--rated-current", "16"])
    told = json.loads(result.stdout)

    assert (told["warning_at_s"], told["alarm_at_s"]) == (case.first_at("warning"), case.first_at("alarm"))
    assert bool(case.first("alarm")) == case.alarms
    assert not case.alarms or told["reason"] == case.first("alarm").verdict.reason


def test_what_training_loads_and_evaluate_scores_agrees(case, tmp_path):
    if case.options is CIRCUIT:
        log = load_log(case.path, "circuit")
        alarm_at = first_alarm(case.detector, log)
    else:
        (tmp_path / "index.csv").write_text(
            f"file,label\nlog.csv,{'flaming' if case.alarms else 'cooking'}\n"
        )
        [recording] = load_recordings(tmp_path)
        log, alarm_at = recording.log, judge(case.detector, recording).alarm_at_s

    assert alarm_at == case.first_at("alarm")
    assert list(play_log(log, case.detector)) == case.steps


def check_the_server_agrees(case, home, node, send):
    """Send a short recording live, with the clock running between its rows, and a long one as a buffer."""
    rows = [row | {"time": START + row["time"]} for row in case.rows]
    live = len(rows) < 10
    send(rows[0] if live else rows)
    for before, row in pairwise(rows) if live else ():
        home.server.wait(row["time"] - before["time"], step=5)
        send(row)
    if live:
        opened = datetime.fromisoformat(home.incident["opened_at"]).timestamp()
        began = home.server.time.wall() - case.rows[-1]["time"]
        assert opened - began == pytest.approx(case.first_at("alarm"), abs=0.01)

    verdicts = [step.verdict for step in case.steps if step.values is not None]
    stored = node.readings
    assert [reading["state"] for reading in stored] == [verdict.state for verdict in verdicts]
    assert [reading["fire_probability"] for reading in stored] == pytest.approx(
        [verdict.fire_probability for verdict in verdicts], abs=1e-4
    )
    hazards = list(case.first("alarm").verdict.hazards) if case.alarms else []
    assert [incident["kind"] for incident in home.incidents] == hazards


def test_http_agrees(case, home):
    node = home.add_node("Den", **case.options)
    check_the_server_agrees(case, home, node, node.sends)


def test_mqtt_agrees(case, mosquitto, start_server, sirens):
    radio = Radio(Household(start_server(mqtt_url=mosquitto.url), sirens), mosquitto)
    node = radio.add("Den", "json", "den", **case.options)
    check_the_server_agrees(case, radio.home, node, lambda rows: radio.sends("den", rows))
