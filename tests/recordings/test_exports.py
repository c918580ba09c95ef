import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from app.domain.sensors import MEASURED
from app.recordings.layout import Layout
from app.recordings.loading import load_log
from ml.datasets.tables import RecordingError

EXPORTS = Path(__file__).parent / "exports"
FIELDS = ["--column=temperature=field1", "--column=smoke=field2", "--column=co=field3"]


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), env={"COLUMNS": "300"})


def verdict(path, *options):
    return json.loads(run("replay", path, "--json", *options).stdout) | {"file": ""}


@pytest.fixture
def read(tmp_path):
    def read(text, **settings):
        (tmp_path / "log.csv").write_text(text, encoding="utf-8")
        log = load_log(tmp_path / "log.csv", layout=Layout().amended(**settings))
        return {name: values.tolist() for name, values in log.items()}

    return read


@pytest.mark.parametrize(
    "name", ["home-assistant-history", "influx-nanoseconds", "grafana-units", "grafana-excel"]
)
def test_an_export_gets_the_verdict_of_the_plain_log(name):
    plain = verdict(EXPORTS / "plain.csv")
    assert plain["state"] == "alarm"
    assert verdict(EXPORTS / f"{name}.csv") == plain


def test_a_puff_of_co_in_nanoseconds_is_no_alarm():
    assert verdict(EXPORTS / "influx-co-puff.csv")["alarm_at_s"] is None


def test_a_feed_is_judged_once_its_columns_are_named_and_the_refusal_shows_how():
    assert "--column smoke=field2" in verdict(EXPORTS / "thingspeak.csv")["error"]
    assert verdict(EXPORTS / "thingspeak.csv", *FIELDS)["state"] == "alarm"


def test_a_log_without_smoke_never_looks_quiet():
    arguments = EXPORTS / "influx-co-puff.csv", "--column=smoke=", "--column=co="
    told, table = verdict(*arguments), run("replay", *arguments).stdout
    assert (told["state"], told["without_smoke"]) == ("unknown", True)
    assert "No usable smoke" in table
    assert "No alarm" not in table
    assert "clear" not in table


@pytest.mark.parametrize("zeros", [0, 3, 6, 9])
def test_unix_time_in_any_unit(read, zeros):
    assert read(f"time,co\n1772650800{'0' * zeros},0\n1772650805{'0' * zeros},0")["time"] == [0, 5]


@pytest.mark.parametrize(
    ("name", "unit"),
    [(name, unit) for name, each in MEASURED.items() for unit in each.units if unit != "raw"],
)
def test_every_unit_reads_the_same_wherever_it_is_written(read, name, unit):
    value = 300 if unit == "K" else 2
    told = read(f"time,x\n0,{value}", columns=[f"{name}=x"], units=[f"{name}={unit}"])
    assert len(told) > 1
    assert read(f"time,{name} ({unit})\n0,{value}") == told
    assert read(f"time,{name}\ns,{unit}\n0,{value}") == told
    assert read(f"time,{name}\n0,{value} {unit}") == told
    assert read(f"time,sensor,value,unit\n0,{name},{value},{unit}") == told


def test_raw_counts_take_a_calibration(read):
    assert read("time,smoke_raw\n0,700", calibration=["smoke.zero=200", "smoke.top=1200"])["smoke"] == [12.5]


def test_a_cell_may_change_its_prefix(read):
    assert read("time,current\n0,900 mA\n5,1.2 A")["current"] == [0.9, 1.2]


def test_a_value_stands_until_the_next_whatever_the_order(read):
    log = read("time,sensor,value\n10,co,3\n0,co,1\n5,temp,21\n0.1,temp,20\n2,door,open")
    assert log == {"time": [0, 5, 10], "temperature": [20, 21, 21], "co": [1, 1, 3]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,smoke (raw)\n0,700", "--calibration smoke.top="),
        ("time,sensor,value\n0,co,lots\n0,temp,20", "csv: co 'lots' is not a number"),
        ("time,sensor,value", "no usable sensor values"),
        ("time,co\n0,5 ppb", "must be in ppm or raw"),
        ("time,temp\n0,21 °C\n5,70 °F", "line 3: temperature '70 °F' is not in C"),
        ("entity_id,state,last_changed\na_smoke,1,0\nb_smoke,1,0", "--column smoke='a_smoke'"),
        ("entity_id,state,last_changed\nsensor.mq2,1,0", "'sensor.mq2'. Say which column"),
    ],
)
def test_a_refusal_names_the_fix(read, text, cause):
    with pytest.raises(RecordingError, match=cause):
        read(text)


@pytest.mark.parametrize("option", ["--column=smok=a", "--unit=co=F", "--calibration=co.top=nan"])
def test_a_bad_setting_is_a_bad_option(option):
    assert run("replay", EXPORTS / "plain.csv", option).exit_code == 2


def test_models_and_the_threshold_are_compared_on_recordings_with_their_own_columns(tmp_path):
    shutil.copytree(EXPORTS, tmp_path, dirs_exist_ok=True)
    (tmp_path / "index.csv").write_text(
        "file,label,column\nthingspeak.csv,flaming,smoke=field2;co=field3\ninflux-co-puff.csv,normal,smoke=\n"
    )
    command = "evaluate", "--recordings", tmp_path, "--model=bp", "--model=enn"
    figures = json.loads(run(*command, "--json").stdout)
    assert list(figures["scores"]) == ["bp", "enn", "threshold"]
    assert figures["score"]["caught"] == 1
    assert figures["without_smoke"] == ["influx-co-puff.csv"]
    assert "no usable smoke" in run(*command).stdout
