from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.recordings.loading import load_log
from ml.datasets.tables import RecordingError, read_table
from tests.support.readings import air_rows

ROWS = [(0, 21.5, 0.1, 0), (5, 22, None, 1200)]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "log.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "time,temperature,smoke,co\n100,21.5,0.1,0\n105,22,,1200\n",
        "\ufeffTIME, Temperature, Smoke, CO\r\n0, 21.5, 0.1, 0\r\n5, 22, nan, 1200",
        "time,temperature,smoke,co\r0,21.5,0.1,0\r5,22,N/A,1200\r",
        "Kitchen; smoke log\n\ntime;temperature;smoke;co\n0;21,5;0,1;0\n;;;\n5;22;;1.200\n",
        'time,temperature,smoke,co\n0,21.5,0.1,0\n5,22,,"1,200"\n',
        "time\tco\tnote\ttemperature\tsmoke\n0\t0\ta, b\t21.5\t0.1\n5\t1200\t\t22\n",
        "time,temperature,smoke,co\n0,21.5,0.1,0\ntime,temperature,smoke,co\n5,22,,1200,,\n",
        "Time (ms),Temperature (°F),Smoke [%/m],CO (ppm)\n0,70.7,0.1,0\n5000,71.6,,1200\n",
        "time_s,temp_f,smoke,co_ppm,temp_min\n0,70.7,0.1,0,3\n5,71.6,,1200,3\n",
        "time,temperature,smoke,co\ns,°F,%/m,ppm\n0,70.7,0.1,0\n5,71.6,,1200\n",
        "Date,Time,Temperature,Smoke,CO\n31.12.2026,23:59:58,21.5,0.1,0\n01.01.2027,00:00:03,22,,1200\n",
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(saved, text):
    assert air_rows(saved(text)) == ROWS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2026-03-29T01:59:58+01:00", "2026-03-29T03:00:03+02:00"),
        ("2026-03-01 02:15:00", "2026-03-01 02:15:05"),
        ("1772331300000", "1772331305000"),
        ("01/02/2026 23:59:58", "02/02/2026 00:00:03"),
        ("1/2/2026 11:59:58 PM", "1/3/2026 12:00:03 AM"),
        ("1 Mar 2026 02:15:00", "1 Mar 2026 02:15:05"),
        ("23:59:58", "00:00:03"),
    ],
)
def test_times_in_any_spelling_give_the_same_spacing(saved, first, second):
    assert [row[0] for row in air_rows(saved(f"time,smoke\n{first},0\n{second},0\n"))] == [0, 5]


def test_fahrenheit_saved_by_windows_is_still_fahrenheit(saved):
    path = saved("time,Temperature (°F)\n0,212\n", "cp1252")
    assert air_rows(path) == [(0, 100, None, None)]
    assert load_log(path)["temperature"].tolist() == [100]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("time,smoke\n", "no usable sensor values"),
        ("time,smoke\n0,\n5,\n", "no usable sensor values"),
        ("smoke,co\n1,2\n", "no column for time in the header 'smoke,co'"),
        ("time,pressure\n1,2\n", "no column for a sensor such as temperature, smoke, co"),
        ("time,smoke,Smoke\n0,1,2\n", "2 columns are named 'smoke'"),
        ("time,co,smoke_ppm\n0,1,2\n", "'smoke_ppm' must be in %/m or %/ft or dB/m"),
        ("time (ticks),smoke\n0,1\n", "the unit must be s, ms"),
        ("title\ntime,smoke\n0,1\n5,thick\n", "line 4: smoke 'thick' is not a number"),
        ("time,smoke\n0,1\n,2\n", "line 3: time '' is missing"),
        ("time,smoke\n5,1\n0,1\n", "line 3: time '0' is earlier"),
        ("time,smoke\n0,1,5\n", "line 2: 3 values under 2 headings"),
        ('time,smoke,note\n0,1,"open\n5,20,\n', "is a quote left open"),
        ("time;co\n0;1,200\n", "decimal comma or a thousands comma"),
        ("time,smoke\n02:15,1\n", "hours:minutes or minutes:seconds"),
        ("time,smoke\n01/02/2026 10:00,1\n01/05/2026 10:00,1\n", "day/month or month/day"),
        ("time,smoke\n46082.5,1\n46082.50006,1\n", "spreadsheet's count of days"),
        pytest.param("x" * 200_000, "100,000 characters", id="one endless line"),
    ],
)
def test_a_bad_log_is_refused_with_the_cause(saved, text, cause):
    with pytest.raises(RecordingError, match=rf"log\.csv: .*{cause}"):
        air_rows(saved(text))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(RecordingError, match=r"gone\.csv: no such file"):
        air_rows(tmp_path / "gone.csv")


def test_a_small_table_passes_other_columns_through(saved):
    path = saved("My tests\nFile;Label;NIST name\na.csv; cooking ;A\n\n")
    assert read_table(path, ["file", "label"]) == [{"file": "a.csv", "label": "cooking", "nist_name": "A"}]
    with pytest.raises(RecordingError, match="no column for group"):
        read_table(path, ["file", "group"])


CELLS = st.text('0123456789.,:-/ eT"\0n', max_size=12) | st.floats().map(str) | st.datetimes().map(str)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=4))
def test_any_file_gives_rows_in_order_or_a_recording_error(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("time;smoke\n" + "\n".join(map(";".join, rows)))
    times = []
    with suppress(RecordingError):
        times.extend(row[0] for row in air_rows(path))
    assert times == sorted(times)
    assert all(0 <= time < float("inf") for time in times)
