"""The demo: the real server hears a cooking test and then a fire. Each outcome shown is one that was seen."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rich.live import Live
from standardwebhooks import Webhook, WebhookVerificationError

import ml
from app.demo.server import Api, ServerError, ServerProcess
from app.demo.siren import StandInSiren
from app.demo.stage import Stage, clock
from app.demo.standin import wait_for
from app.demo.twilio import StandInTwilio
from app.recordings.kits import SimulatedKit, simulate
from app.recordings.loading import load_log
from ml.datasets.instruments import GUIDE_KIT, PMS5003
from ml.datasets.recording import Row, rows_of

ROOM_TESTS = Path(ml.__file__).parent / "data" / "room-tests"
COOKING = ROOM_TESTS / "broiled-burger-g5t3.csv"
FIRE = ROOM_TESTS / "smouldering-foam-g5t1.csv"
KIT = SimulatedKit(GUIDE_KIT)
PHONE = "+12025550142"
SECONDS_BETWEEN_POSTS = 0.015
"""Keeps a node under the server's limit of 100 requests a second."""
PATIENCE_SECONDS = 10
SECONDS_BETWEEN_HELD_READINGS = 2


class DemoError(Exception):
    """Something that should have happened did not."""


@dataclass(frozen=True)
class Heard:
    """The last row that was posted, the state it got, and `time.monotonic()` as it left."""

    row: Row
    state: str
    posted: float


def run_demo(stage: Stage, seconds_per_recording: float, stay: bool = False) -> None:
    with (
        TemporaryDirectory(prefix="hearthwatch-demo-") as scratch,
        StandInSiren() as siren,
        StandInTwilio() as twilio,
    ):
        stage.console.print("[bold]Hearthwatch[/]: the real server, and the guide's kit of sensors")
        stage.say("The kit's readings are simulated from recordings of a NIST fire test room.")
        stage.act("A home is set up")
        try:
            with ServerProcess(Path(scratch), twilio.settings) as server:
                stage.done(f"Server at {server.url}, on a scratch database")
                story = Story(stage, server.api, siren, twilio, seconds_per_recording)
                if stay:
                    story.invite()
                story.cook()
                story.burn()
                if stay:
                    story.stay()
                else:
                    story.end()
        except (ServerError, TimeoutError) as error:
            raise DemoError(str(error)) from error
    stage.console.print()
    stage.card(
        "Next",
        "hearthwatch demo --stay     see the fire on the live page, and hush it\n"
        "hearthwatch serve           run it for your home, then open /docs\n"
        "hearthwatch replay LOG.csv  judge a log from your own sensors\n"
        "hearthwatch evaluate        score it on recordings it did not train on\n\n"
        "The shipped model was trained on these two recordings, so this shows the service at work, "
        "not its accuracy. Data: NIST Technical Note 1947. "
        "Hearthwatch adds to certified smoke alarms; it does not replace them.",
        "cyan",
    )


class Story:
    """One home, with a node in two rooms, a siren and an owner."""

    def __init__(
        self, stage: Stage, api: Api, siren: StandInSiren, twilio: StandInTwilio, seconds: float
    ) -> None:
        self.stage, self.api, self.siren, self.twilio, self.seconds = stage, api, siren, twilio, seconds
        self.home = f"/v1/homes/{api.post('/v1/homes', name='Demo House')['id']}"
        self.kitchen = api.post(f"{self.home}/nodes", name="Kitchen")["token"]
        self.living_room = api.post(f"{self.home}/nodes", name="Living room")["token"]
        self.last_sent: dict[str, dict[str, Any]] = {}
        self.secret = api.post(f"{self.home}/sirens", name="Hall", url=f"{siren.url}/hall")["secret"]
        api.post(f"{self.home}/contacts", name="Owner", phone=PHONE)
        stage.done("A simulated PMS5003, ZE07-CO, DS18B20 and SHT31 in each of two rooms")
        stage.done("A stand-in siren and a stand-in Twilio, both local: no phone is texted")

    def invite(self) -> None:
        code = self.api.post(f"{self.home}/sign-in-code")["code"]
        self.page = f"{self.api.url}/#code={code}"
        self.stage.say("Open the live page, and press Sign in:")
        self.stage.link(self.page)
        if sys.stdin.isatty():
            self.stage.say(("Then press Enter here to start cooking.", "bold"))
            sys.stdin.readline()

    def cook(self) -> None:
        rows = _simulated(COOKING)
        self.stage.act("A burger broils in the kitchen")
        heard = self._play(self.kitchen, rows, COOKING, rows[-1][0])
        if heard.state == "alarm" or self.siren.requests or self.twilio.texts:
            raise DemoError("cooking raised an alarm")
        peak = max(values.get("pm25", 0.0) for _, values in rows)
        top = ", the top of the sensor's range" if peak >= PMS5003.top else ""
        self.stage.done(f"Particles reached {peak:.0f} µg/m³{top}. No siren, no text.")

    def burn(self) -> None:
        rows = _simulated(FIRE)
        self.stage.act("Furniture foam smoulders in the living room")
        earliest_alarm = next(at for at, values in rows if values.get("pm25", 0.0) >= PMS5003.top)
        heard = self._play(self.living_room, rows, FIRE, earliest_alarm)
        if heard.state != "alarm":
            raise DemoError("the fire raised no alarm")
        self._show_siren(heard.posted)
        text = wait_for(lambda: self.twilio.texts_to(PHONE), "the text to the owner", PATIENCE_SECONDS)[0]
        self.stage.card(
            f"Stand-in Twilio: text to {text.to}, {_after(text.at, heard.posted)}", text.body, "blue"
        )

        at, truth = heard.row[0], load_log(FIRE)
        smoke = np.nanmax(truth["smoke"][truth["time"] <= at])
        self.stage.done(f"Alarm at {clock(at)}, with the laboratory's smoke meter at {smoke:.1f} %/m.")

    def end(self) -> None:
        self.stage.act("The fire is out")
        incidents = list(self.api.items(f"{self.home}/incidents"))
        fires = [incident for incident in incidents if incident["kind"] == "fire"]
        if not fires:
            raise DemoError("no fire incident was stored")
        told = len(self.twilio.texts)
        self.api.post(f"/v1/incidents/{fires[0]['id']}/close")
        wait_for(lambda: self.siren.is_off, "the siren to stop", PATIENCE_SECONDS)
        self.stage.done("The incident is closed through the API, and the siren is off.")
        text = wait_for(lambda: self.twilio.texts[told:], "the all-clear", PATIENCE_SECONDS)[0]
        self.stage.card(f"Stand-in Twilio: text to {text.to}", text.body, "blue")

    def stay(self) -> None:
        """Keep both nodes reporting, so that the page stays live and its buttons reach the siren."""
        self.stage.act("The fire smoulders on")
        _, clean_air = _simulated(COOKING)[0]
        self.last_sent[self.kitchen] |= clean_air
        began, sounding = time.monotonic(), True
        with suppress(KeyboardInterrupt):
            self.stage.say(
                "The living room now repeats its last reading, and the kitchen its first. "
                "Try Acknowledge and Hush on the live page. Ctrl-C ends the demo."
            )
            self.stage.link(self.page)
            while True:
                time.sleep(SECONDS_BETWEEN_HELD_READINGS)
                for token, reading in self.last_sent.items():
                    self.api.report(token, reading | {"time": reading["time"] + time.monotonic() - began})
                if self.siren.is_on != sounding:
                    sounding = not sounding
                    self.stage.done(f"The stand-in siren is {'on again' if sounding else 'off'}.")

    def _play(self, token: str, rows: list[Row], source: Path, present: float) -> Heard:
        """Post a recording row by row, as a node would, until it ends or alarms.

        Its second `present` is dated now, so that the live page's charts agree with the clock.
        """
        pace = max(self.seconds / len(rows), SECONDS_BETWEEN_POSTS)
        speed = rows[-1][0] / (pace * len(rows))
        length = f"{rows[-1][0] / 60:.0f} minutes at up to {speed:.0f} times its speed"
        self.stage.say((f"Simulated from {source.name}, {length}", "dim"))
        began, state = time.time() - present, "clear"
        with Live(console=self.stage.console, refresh_per_second=15, transient=True) as live:
            for shown, row in enumerate(rows, 1):
                at, values = row
                posted = time.monotonic()
                reading = {"time": began + at, **values}
                verdict = self.api.report(token, reading)
                self.last_sent[token] = reading
                if verdict["state"] != state:
                    state = verdict["state"]
                    self.stage.change(at, state, verdict["reason"])
                gauges = self.stage.gauges(rows, shown, state, verdict["fire_probability"])
                live.update(gauges)
                if state == "alarm":
                    break
                time.sleep(max(0, posted + pace - time.monotonic()))
        self.stage.console.print(gauges)
        return Heard(row, state, posted)

    def _show_siren(self, posted: float) -> None:
        wait_for(lambda: self.siren.is_on, "the siren to sound", PATIENCE_SECONDS)
        request = self.siren.requests[0]
        try:
            command = Webhook(self.secret).verify(request.body, dict(request.headers))
        except WebhookVerificationError as error:
            raise DemoError(f"the siren's signature is wrong: {error}") from error
        words = f"((( SIREN {command['siren'].upper()} )))   POST {request.path}, signature verified"
        self.stage.card(f"Stand-in siren, {_after(request.at, posted)}", words, "red")


def _simulated(recording: Path) -> list[Row]:
    return list(rows_of(simulate(KIT, load_log(recording), np.random.default_rng(0))))


def _after(arrived: float, posted: float) -> str:
    return f"{1000 * (arrived - posted):.0f} ms after the reading"
