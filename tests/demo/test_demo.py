import re
import subprocess
import sys

import pytest
import requests
from typer.testing import CliRunner

from app.cli.main import cli
from app.demo import story
from app.demo.server import ServerError, ServerProcess
from app.demo.siren import StandInSiren
from app.demo.twilio import StandInTwilio

pytestmark = pytest.mark.server


def demo(**environment):
    return CliRunner().invoke(cli, ["demo", "--fast"], env=environment)


def test_cooking_is_quiet_and_a_fire_sounds_and_texts_without_touching_the_users_setup(tmp_path, monkeypatch):
    users_database = f"sqlite:///{tmp_path}/mine.db"
    (tmp_path / ".env").write_text(f"HEARTHWATCH_DATABASE_URL={users_database}\n")
    monkeypatch.chdir(tmp_path)
    with StandInTwilio() as users_twilio:
        result = demo(
            HEARTHWATCH_DATABASE_URL=users_database,
            hearthwatch_data_dir=str(tmp_path),
            **users_twilio.settings,
        )

    assert result.exit_code == 0, result.output
    for words in [
        "readings are simulated",
        "the top of the sensor's range. No siren",
        "SIREN ON",
        f"text to {story.PHONE}",
        "siren is off",
        "hearthwatch serve",
    ]:
        assert words in result.stdout
    assert users_twilio.requests == []
    assert [path.name for path in tmp_path.iterdir()] == [".env"]


@pytest.mark.parametrize(("kind", "missed"), [(StandInSiren, "the siren"), (StandInTwilio, "the text")])
@pytest.mark.slow
def test_the_demo_fails_when_a_channel_does(monkeypatch, kind, missed):
    broken = kind()
    broken.answer(500)
    monkeypatch.setattr(story, kind.__name__, lambda: broken)
    monkeypatch.setattr(story.Story, "cook", lambda self: None)
    monkeypatch.setattr(story, "FIRE", story.ROOM_TESTS / "flaming-foam-g5t1.csv")
    monkeypatch.setattr(story, "PATIENCE_SECONDS", 2)

    result = demo()
    assert result.exit_code == 1
    assert f"in vain for {missed}" in result.stderr


@pytest.mark.slow
def test_the_demo_can_stay_up_and_be_hushed_from_the_live_page():
    command = [sys.executable, "-m", "app", "demo", "--fast", "--stay"]
    with (
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as running,
        requests.Session() as browser,
    ):

        def printed(pattern):
            return next(found for line in running.stdout if (found := re.search(pattern, line)))

        try:
            url, code = printed(r"(http\S+)#code=(\S+)").groups()
            printed("Ctrl-C")
            browser.trust_env = False
            page = browser.post(f"{url}sign-in", {"code": code}).text
            assert "FIRE in Living room" in page
            browser.post(url + re.search(r'"(answer\S+hush)"', page)[1].replace("&amp;", "&"))
            printed("siren is off")
        finally:
            running.terminate()
            running.communicate()
    assert running.returncode == 0


def test_a_killed_server_comes_back_with_its_data(tmp_path):
    with ServerProcess(tmp_path) as server:
        home = server.api.post("/v1/homes", name="Home")
        server.kill()
        server.start()
        assert [each["id"] for each in server.api.items("/v1/homes")] == [home["id"]]
    assert server.process.poll() is not None


def test_a_server_that_cannot_start_says_why(tmp_path):
    with pytest.raises(ServerError, match=r"(?is)exited with status.*database"):
        ServerProcess(tmp_path, {"HEARTHWATCH_DATABASE_URL": "nonsense"}).start()
