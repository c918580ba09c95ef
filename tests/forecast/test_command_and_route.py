import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from ml.forecast import bp

MADE_UP = Path(__file__).parents[2] / "docs" / "forecast-made-up.csv"
pytestmark = pytest.mark.usefixtures("briefly")


def command(*arguments):
    return CliRunner().invoke(cli, ["forecast", *map(str, arguments)], env={"COLUMNS": "200"})


def post(server, table, query=""):
    return server.api.request("POST", f"/v1/forecast{query}", data=table)


def test_the_route_answers_as_the_command_does(server):
    answer = json.loads(command(MADE_UP, "--target", "loss", "--json").stdout)

    assert (answer["year"], answer["target"]) == (2025, "loss")
    assert answer["low"] < answer["forecast"] < answer["high"]
    assert post(server, MADE_UP.read_bytes(), "?target=loss").json() == answer


def test_the_report_shows_the_backtest_and_draws_names_as_they_are(tmp_path):
    table, picture, region = tmp_path / "t.csv", tmp_path / "new" / "t.svg", r"[/red] $\x$"
    table.write_text("year,region,fires\n" + "".join(f"{y},{region},5\n{y},B,7\n" for y in range(2020, 2025)))
    total, one = command(table), command(table, "--region", region, "--plot", picture)

    for words in ("fires in 2025, the total of 2 regions: 12 (", "same as last year", "linear trend", region):
        assert words in total.stdout
    assert one.exit_code == 0
    assert f"fires in 2025, {region}: 5 (" in picture.read_text()


def test_a_bad_table_is_refused_with_its_cause(server, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("year,fires\n2023,5\n2024,6\n")
    result, response = command(table, "--json"), post(server, table.read_bytes())

    assert (result.exit_code, response.status_code) == (1, 422)
    assert "too few years" in json.loads(result.stdout)["error"]
    assert "too few years" in response.json()["detail"]
    assert "no such file" in command(tmp_path / "absent.csv").stderr
    assert post(server, b"x" * 270_000).status_code == 413


def test_forecasts_take_turns_and_a_fire_does_not_wait_for_them(home, monkeypatch):
    started, go_on, train = threading.Semaphore(0), threading.Event(), bp.train

    def held_up(*arguments):
        started.release()
        go_on.wait(30)
        return train(*arguments)

    monkeypatch.setattr(bp, "train", held_up)
    with ThreadPoolExecutor() as clients:
        answers = [clients.submit(post, home.server, MADE_UP.read_bytes()) for _ in range(2)]
        try:
            assert started.acquire(timeout=30)
            home.kitchen.burns()
            assert home.siren.is_on
            assert not started.acquire(blocking=False)
        finally:
            go_on.set()
    assert [answer.result().status_code for answer in answers] == [200, 200]


@pytest.mark.server
def test_the_server_does_not_import_the_forecast_until_it_is_asked_for():
    code = (
        "import sys, app.api.server; print([name for name in sys.modules if name.startswith('ml.forecast.')])"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
