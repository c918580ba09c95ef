"""Random lives of a home on the real server, judged only by what a bystander sent, saw and heard."""

from itertools import count

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support.household import Household

# No shrinking: every attempt would replay a whole life on the server.
SETTINGS = settings(max_examples=14, stateful_step_count=30, phases=[Phase.generate])
HUSH_SECONDS = 600
RETRY_SECONDS = 65

FAILED = [None, "nan", "Rauch", "", -9999, [1], {"value": 1}]
VALUES = {
    "temperature": {"clean": [21, "20.5"], "raised": [45], "high": [70, "300", 2000], "code": [85, 1023.75]},
    "smoke": {"clean": [0, "0.1"], "raised": [8], "high": [20, "100", 120, 1e12], "code": [65535, "inf"]},
    "co": {"clean": [0, "0"], "raised": [12, 60], "high": [400, "2000", 60000], "code": [65535, "inf"]},
    "smoke_detected": {"clean": [False, "off", 0], "high": [True, "detected", " ON ", 1], "code": [255]},
}
SECONDS_TO_CONFIRM = {"temperature": 30, "smoke": 30, "co": 180, "smoke_detected": 0}
CLOCKS = {
    "absent": lambda now: None,
    "right": lambda now: now,
    "milliseconds": lambda now: round(now * 1000),
    "behind": lambda now: now - 7200,
    "ahead": lambda now: now + 86400,
    "stuck": lambda now: 1_704_067_200,
    "since waking": lambda now: 2,
    "unreadable": lambda now: "teatime",
}


def values(*meanings):
    """Draws (sensor, meaning, value)."""
    return st.sampled_from(
        [
            (sensor, meaning, value)
            for sensor, known in VALUES.items()
            for meaning in meanings
            for value in (known | {"failed": FAILED}).get(meaning, [])
        ]
    )


any_value = values("clean", "raised", "high", "code", "failed")
spellings = st.sampled_from([str.lower, str.upper, str.title])
clocks = st.sampled_from(list(CLOCKS))
picks = st.integers(0, 5)
serials = count()


def pick(things, index):
    return list(things)[index % len(things)]


def new_phone():
    return f"+1202{2_000_000 + next(serials)}"


class WholePath(RuleBasedStateMachine):
    def __init__(self, server, sirens):
        super().__init__()
        self.server, self.api, self.twilio, self.relays = server, server.api, server.twilio, sirens
        self.home = Household(server, sirens, phone=new_phone())
        self.contacts = [self.home.owner]
        self.sirens = {self.home.siren.path: self.home.siren.hook}
        # For each room, what each sensor's last value meant, and the clock that the node keeps.
        self.rooms = {self.home.kitchen: {}, self.home.hall: {}}
        self.clocks = dict.fromkeys(self.rooms, "absent")
        # Dangers are keyed by (room, sensor).
        self.confirmed, self.hushed = set(), set()
        self.hushed_until = 0
        self.failing = False
        self.heard_before, self.latest_stamps = {}, {}

    @property
    def now(self):
        return self.server.time.monotonic()

    @property
    def has_open_incident(self):
        return any(incident["status"] != "closed" for incident in self.home.incidents)

    def latest(self, room):
        return self.latest_stamps.get(room, 0)

    def send(self, room, parts, spell=str.lower, after=5):
        self.server.time.skipped += after
        body = {spell(sensor): value for sensor, _, value in parts}
        if (stamp := CLOCKS[self.clocks[room]](self.server.time.wall())) is not None:
            body["time"] = stamp
        dated = stamp / (1000 if stamp > 1e11 else 1) if isinstance(stamp, int | float) else self.latest(room)
        # What comes from the past may raise an alarm, but is no word on the present: not a fault, nor a "no".
        is_late, self.latest_stamps[room] = 1e9 < dated < self.latest(room), max(dated, self.latest(room))
        response = room.posts(body)
        self.server.settle()
        assert response.status_code in (200, 422), response.text
        for sensor, meaning, _ in parts:
            if not is_late or meaning not in ("failed", "code"):
                self.rooms[room][sensor] = meaning
            if meaning == "high":
                assert response.ok, f"{body} was refused: {response.text}"
                if not SECONDS_TO_CONFIRM[sensor]:
                    self.confirmed.add((room, sensor))
            elif meaning in ("clean", "raised"):
                self.confirmed.discard((room, sensor))
            if meaning == "clean" and sensor == "smoke_detected" and not is_late:
                self.hushed.discard((room, sensor))
        if response.ok:
            self.check_state(room, response.json())

    def check_state(self, room, answer):
        if set(self.rooms[room].values()) & {"high", "code", "failed"} or not self.rooms[room]:
            assert answer["state"] != "clear", f"clear on {self.rooms[room]}, clock {self.clocks[room]}"

    def clean_air(self, room):
        for _ in range(4):
            self.send(
                room,
                [(name, "clean", VALUES[name]["clean"][0]) for name in self.rooms[room] or ["co"]],
                after=15,
            )

    @rule(room=picks, parts=st.lists(any_value, min_size=1, unique_by=lambda part: part[0]), spell=spellings)
    def message(self, room, parts, spell):
        self.send(pick(self.rooms, room), parts, spell)

    @rule(room=picks, yes=st.booleans())
    def detector_speaks(self, room, yes):
        self.send(pick(self.rooms, room), [("smoke_detected", "high" if yes else "clean", yes)])

    @rule(first=picks, second=picks, by_text=st.booleans())
    def new_danger_follows_a_hush(self, first, second, by_text):
        self.detector_speaks(first, True)
        self.answer("hush", by_text)
        self.detector_speaks(second, False)
        self.detector_speaks(second, True)

    @rule(room=picks, part=values("high"), spell=spellings)
    def lasting_danger(self, room, part, spell):
        room, sensor = pick(self.rooms, room), part[0]
        for after in [5] + [SECONDS_TO_CONFIRM[sensor] / 3 + 1] * 3:
            self.send(room, [part], spell, after)
        self.confirmed.add((room, sensor))

    @rule(room=picks, minutes=st.sampled_from([0, 1, 240]))
    def snooze(self, room, minutes):
        """It excuses nothing below, since each danger here is a fixed limit or a detector's yes."""
        response = self.api.request(
            "POST", f"{pick(self.rooms, room).path}/snooze", json={"minutes": minutes}
        )
        self.server.settle()
        assert response.ok or (response.status_code == 409 and self.has_open_incident), response.text

    @rule(room=picks, part=values("high"))
    def danger_follows_a_snooze(self, room, part):
        self.snooze(room, 60)
        self.lasting_danger(room, part, str.lower)

    @rule(room=picks)
    def air_clears(self, room):
        self.clean_air(pick(self.rooms, room))

    @rule(room=picks, clock=clocks)
    def clock_changes(self, room, clock):
        self.clocks[pick(self.rooms, room)] = clock

    @rule(seconds=st.sampled_from([10, 70, 150, 700]))
    def silence(self, seconds):
        self.server.wait(seconds, step=max(10, seconds / 5))

    @precondition(lambda self: any("high" in last.values() for last in self.rooms.values()))
    @rule(action=st.sampled_from(["hush", "ack", "close"]), by_text=st.booleans())
    def answer(self, action, by_text):
        if not self.has_open_incident:
            return
        if by_text and action != "close" and not self.failing:
            self.contacts[0].replies(action)
            accepted = self.home.incident["status"] == "hushed"
        else:
            accepted = self.home.admin(action).ok
        if accepted and action == "hush":
            self.hushed = {
                (room, sensor)
                for room, last in self.rooms.items()
                for sensor in last
                if last[sensor] != "clean"
            }
            self.hushed_until = self.now + HUSH_SECONDS
            assert self.failing or not self.relays.sounding, "hushed, but still sounding"
        if accepted and action == "close":
            self.confirmed, self.hushed = set(), set()

    @rule(index=picks, edit=st.sampled_from(["add", "rename", "move", "remove"]))
    def edit_siren(self, index, edit):
        path, hook = pick(self.sirens, index), f"/relay/{next(serials)}"
        if edit == "add":
            added = self.api.post(f"{self.home.path}/sirens", name=hook, url=self.relays.url + hook)
            self.sirens[f"/v1/sirens/{added['id']}"] = hook
        elif edit == "rename":
            self.api.call("PATCH", path, json={"name": hook})
        elif edit == "move":
            self.api.call("PATCH", path, json={"url": self.relays.url + hook})
            self.sirens[path] = hook
        elif len(self.sirens) > 1 and self.removes(path):
            del self.sirens[path]
        self.server.settle()

    @rule(index=picks, edit=st.sampled_from(["add", "move", "remove"]))
    def edit_contact(self, index, edit):
        contact, phone = pick(self.contacts, index), new_phone()
        if edit == "add":
            self.contacts.append(self.home.add_contact(f"Neighbour {phone}", phone))
        elif edit == "move":
            self.api.call("PATCH", contact.path, json={"phone": phone})
            contact.phone = phone
        elif len(self.contacts) > 1 and self.removes(contact.path):
            self.contacts.remove(contact)
        self.server.settle()

    @rule(index=picks, edit=st.sampled_from(["add", "rename", "remove"]))
    def edit_node(self, index, edit):
        room, name = pick(self.rooms, index), f"Room {next(serials)}"
        if edit == "add":
            room = self.home.add_node(name)
            self.rooms[room], self.clocks[room] = {}, "absent"
        elif edit == "rename":
            self.api.call("PATCH", room.path, json={"name": name})
        elif len(self.rooms) > 1 and self.removes(room.path):
            self.confirmed -= {(room, sensor) for sensor in self.rooms.pop(room)}
        self.server.settle()

    def removes(self, path):
        response = self.api.request("DELETE", path)
        assert response.status_code in (204, 409), response.text
        return response.ok

    @rule(down_for=st.sampled_from([0, 900]))
    def restart(self, down_for):
        self.server.stop()
        self.server.time.skipped += down_for
        self.server.start()
        self.server.settle()

    @precondition(lambda self: not self.failing)
    @rule(output=st.sampled_from(["relays", "twilio"]), status=st.sampled_from([401, 404, 429, 500, None]))
    def output_fails(self, output, status):
        stand_in = getattr(self, output)
        stand_in.answer(status) if status else stand_in.reset()
        self.failing = True

    @precondition(lambda self: self.failing)
    @rule()
    def outputs_recover(self):
        self.relays.mend()
        self.twilio.mend()
        self.server.wait(RETRY_SECONDS, step=35)
        self.failing = False

    @invariant()
    def clear_is_earned(self):
        for room in self.rooms:
            self.check_state(room, self.api.call("GET", room.path))

    @invariant()
    def danger_sounds_every_siren_unless_a_hush_covers_it(self):
        uncovered = self.confirmed - (self.hushed if self.now < self.hushed_until else set())
        if uncovered and not self.failing:
            assert self.relays.sounding >= set(self.sirens.values()), f"silent on {uncovered}"

    @invariant()
    def every_contact_is_told_of_danger(self):
        heard = {
            contact.phone: len(contact.told("FIRE") + contact.told("CARBON MONOXIDE"))
            for contact in self.contacts
        }
        if not self.has_open_incident:
            assert not self.confirmed, f"no incident on {self.confirmed}"
            self.heard_before = heard
        elif self.confirmed and not self.failing:
            assert all(heard[phone] > self.heard_before.get(phone, 0) for phone in heard), heard

    @invariant()
    def nothing_sounds_without_an_alarm(self):
        if not self.failing and self.relays.sounding:
            assert self.has_open_incident, f"{self.relays.sounding} left on"
            assert self.relays.sounding <= set(self.sirens.values()), "an old address was left on"

    def teardown(self):
        self.outputs_recover()
        for room in range(len(self.rooms)):  # The end of a snooze judges the smoke that stands.
            self.snooze(room, 0)
        for _ in range(3):  # A danger that was still in doubt may open another.
            if self.has_open_incident:
                self.home.admin("close")
            self.server.wait(400, step=100)
        sounding = self.relays.sounding
        self.api.call("DELETE", self.home.path, params={"force": "true"})
        assert not sounding


def test_the_principles_hold_along_the_whole_path(server, sirens):
    run_state_machine_as_test(lambda: WholePath(server, sirens), settings=SETTINGS)
