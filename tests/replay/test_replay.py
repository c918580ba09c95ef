import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import ml
from app.cli.main import cli
from app.detect.room import load_detector
from app.detect.state import DetectorState
from app.domain.reading import Reading
from app.recordings.logs import open_log
from app.recordings.playback import play
from app.recordings.plot import MOST_POINTS, Trace
from app.recordings.replay import Replay
from tests.support.readings import air, air_rows

ROOM_TESTS = Path(ml.__file__).parent / "data" / "room-tests"
FIRE, TOAST = ROOM_TESTS / "flaming-foam-g3t1.csv", ROOM_TESTS / "toast-g3t1.csv"


def replay(*arguments):
    return CliRunner().invoke(cli, ["replay", *map(str, arguments)], env={"COLUMNS": "300"})


def replay_log(path, detector, follow=iter, **options):
    result = Replay(path, "room")
    with open_log(path) as (node, readings):
        result.follow(follow(play(node, readings, detector, **options)))
    return result


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def log(tmp_path):
    def write(header, rows, name="log.csv"):
        path = tmp_path / name
        path.write_text(header + "\n" + "".join(f"{at},{value}\n" for at, value in rows))
        return path

    return write


def test_a_fire_alarms_and_toast_does_not():
    result = replay(FIRE, TOAST, "--json")
    fire, toast = lines(result)
    assert result.exit_code == 0
    assert (fire["file"], toast["alarm_at_s"]) == (str(FIRE), None)
    assert fire["alarm_at_s"] > 0
    assert fire["reason"] in replay(FIRE).stdout


def test_chunks_do_not_change_the_result():
    detector, readings = load_detector("bp"), [Reading(at, **air(*row)) for at, *row in air_rows(FIRE)]
    states = [verdict.state for verdict in detector.judge(DetectorState(), readings)]
    assert replay_log(FIRE, detector, chunk_rows=7).first_at("alarm") == readings[states.index("alarm")].at


def test_a_bad_file_is_named_and_the_rest_are_judged(log):
    result = replay(log("time,smoke", [(0, "thick")]), "gone.csv", FIRE, "--json")
    bad, gone, fire = lines(result)
    assert result.exit_code == 1
    assert "log.csv: line 2: smoke 'thick' is not a number" in result.stderr
    assert bad.keys() == gone.keys() == {"file", "error"}
    assert fire["alarm_at_s"] > 0


def test_a_warm_room_in_fahrenheit_is_no_fire_and_an_error_code_is_no_reading(log):
    result = replay(log("time,Temperature (°F)", [(0, 75), (10, -196.6), (20, 75), (30, 75)]))
    assert "log.csv: No usable smoke, so a fire could be missed\n" in result.stdout
    assert "No usable temperature in 1 of 4 rows." in result.stdout
    assert "Judged without smoke" in result.stdout


def test_a_log_that_ends_on_unconfirmed_danger_says_so(log):
    path = log("time,smoke", [(0, 0), (5, 0), (10, 30)])
    assert "The log ends on danger seen only once" in replay(path).stdout
    assert lines(replay(path, "--json"))[0]["ends_unconfirmed"]


@pytest.mark.parametrize(("times", "alarm_at"), [((0, 5, 10, 600), 40), ((0, 60, 120, 180), None)])
def test_a_gap_confirms_danger_but_a_slow_node_is_given_time(log, times, alarm_at):
    path = log("time,smoke", zip(times, (0, 0, 30, 0), strict=True))
    assert lines(replay(path, "--json"))[0]["alarm_at_s"] == alarm_at


def test_a_file_name_stays_text(log, tmp_path):
    path = log("time,smoke", [(0, 0)], name="[red] $_$.csv")
    assert "[red] $_$.csv" in replay(path, "--plot", tmp_path / "out.svg").stdout


@pytest.mark.parametrize("model", ["bp", "enn"])
def test_a_kitchen_node_alarms_later(model):
    [normal], [kitchen] = (
        lines(replay(FIRE, "--model", model, "--json", *how)) for how in ([], ["--kitchen"])
    )
    assert normal["alarm_at_s"] < kitchen["alarm_at_s"]


def test_each_log_gets_a_picture(tmp_path):
    assert replay(FIRE, TOAST, "--plot", tmp_path / "out.png").exit_code == 0
    assert [(tmp_path / f"out-{n}.png").read_bytes()[1:4] for n in (1, 2)] == [b"PNG", b"PNG"]


@pytest.mark.parametrize("option", [("--model", "nonesuch"), ("--plot", "nonesuch.csv")])
def test_a_bad_option_is_named(option):
    result = replay(FIRE, *option)
    assert result.exit_code == 2
    assert "nonesuch" in result.stderr


@pytest.mark.parametrize("spacing", [1, 300])
@pytest.mark.slow
def test_a_long_log_keeps_its_one_spike_in_bounded_memory(log, spacing):
    def peak_memory(rows):
        path, trace = log("time,co", [(n * spacing, 20 * (n == 4321)) for n in range(rows)]), Trace()
        tracemalloc.start()
        replay_log(path, load_detector("bp"), trace.follow)
        trace.fold()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert MOST_POINTS / 2 <= len(trace.high) <= MOST_POINTS
        assert np.max(trace.high[:, 3]) == 20
        return peak

    assert peak_memory(36_000) < 1.5 * peak_memory(12_000)
