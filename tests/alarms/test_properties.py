"""Random events against the incident logic alone, with channels that fail, stall and die."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from app.clock import Moment
from app.domain.delivery import Contact, SendResult, Siren
from app.domain.node import Node
from app.domain.verdict import Verdict
from app.incidents import answers, drills, lifecycle, results, supervision
from app.incidents.home import Home
from app.incidents.step import follow_up
from app.ingest.state import NodeState

VERDICTS = {
    "clear": Verdict("clear", "Clear.", 0),
    "warning": Verdict("warning", "Some smoke.", 0.5, ("fire",)),
    "fire": Verdict("alarm", "Fire.", 0.9, ("fire",)),
    "blaze": Verdict("alarm", "Past the limit.", 1, ("fire",), over_limit=True),
    "co": Verdict("alarm", "CO.", 0, ("co",), over_limit=True),
}


class Incidents(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.time = 0.0
        self.home = Home(
            1,
            "Home",
            nodes={i: Node(i, 1, f"Room {i}", "") for i in (1, 2, 3)},
            contacts={i: Contact(i, f"Contact {i}", f"+{i}", tier=i, warnings=True) for i in (1, 2)},
            sirens={i: Siren(i, f"Siren {i}", "", "") for i in (1, 2)},
        )
        self.on_the_way = []
        self.sounding = dict.fromkeys(self.home.sirens, False)
        self.opened, self.told = set(), set()
        # What a bystander knows, kept apart from what the code under test believes.
        self.danger = {}
        self.hushed_at = None

    @property
    def now(self):
        return Moment(self.time, self.time)

    def follow_up(self):
        self.on_the_way += follow_up(self.home, self.now)
        if self.home.incident:
            self.opened.add(self.home.incident.id)

    def pass_time(self, seconds):
        """As the sweeper does it: a home is looked at only if it asked to be."""
        self.time += seconds
        self.on_the_way = [d for d in self.on_the_way if d.due > self.time]  # Their senders have died.
        if self.home.due is not None and self.home.due <= self.time:
            self.home.due = None
            self.follow_up()

    def finish(self, delivery, works):
        self.on_the_way.remove(delivery)
        if works and delivery.channel == "siren":
            self.sounding[delivery.target_id] = delivery.siren == "on"
        elif works and (delivery.channel, delivery.purpose) == ("sms", "alarm"):
            self.told.add((delivery.incident_id, delivery.target_id))
        results.finish_claimed(
            self.home, delivery, SendResult("delivered" if works else "retry", ""), self.now
        )
        self.follow_up()

    @rule(
        node=st.sampled_from([1, 2, 3]),
        name=st.sampled_from(list(VERDICTS)),
        clear_for=st.sampled_from([0, 120]),
    )
    def report(self, node, name, clear_for):
        verdict, incident = VERDICTS[name], self.home.incident
        if verdict.over_limit or (verdict.state == "alarm" and incident and node not in incident.rooms):
            self.hushed_at = None
        self.danger[node] = verdict.state == "alarm"
        state = NodeState(state=verdict.state, clear_for=clear_for * (name == "clear"))
        supervision.observe(self.home, self.home.nodes[node], state, [verdict], self.now)
        self.follow_up()

    @rule(action=st.sampled_from(["ack", "hush"]))
    def answer(self, action):
        if answers.act(self.home, action, "Someone", self.now) == answers.HUSH_TAKEN and self.home.incident:
            self.hushed_at = self.time
        self.follow_up()

    @precondition(lambda self: self.home.incident)
    @rule()
    def close(self):
        lifecycle.close(self.home, "closed", self.now)
        self.danger.clear()
        self.follow_up()

    @precondition(lambda self: not self.home.incident)
    @rule()
    def test_button(self):
        drills.test(self.home, self.home.sirens, [], False, self.now, "an admin")
        self.follow_up()

    @rule(seconds=st.sampled_from([1, 6, 45, 130, 610]))
    def wait(self, seconds):
        self.pass_time(seconds)

    @precondition(lambda self: self.on_the_way)
    @rule(pick=st.integers(0, 20), works=st.booleans())
    def one_attempt_ends(self, pick, works):
        self.finish(self.on_the_way[pick % len(self.on_the_way)], works)

    @rule()
    def channels_work_for_a_while(self):
        for _ in range(8):
            self.pass_time(0 if self.on_the_way else 5)
            while self.on_the_way:
                self.finish(self.on_the_way[-1], True)
        incident = self.home.incident
        hushed = self.hushed_at is not None and self.time - self.hushed_at < lifecycle.HUSH_S
        if any(self.danger.values()) and not hushed:
            assert all(self.sounding.values())
        if not incident or incident.hush_due is not None:
            assert not any(self.sounding.values())
        assert self.told >= {(incident_id, contact) for incident_id in self.opened for contact in (1, 2)}

    @invariant()
    def danger_means_an_open_incident(self):
        if self.home.incident is None:
            self.hushed_at = None
            assert not any(self.danger.values())

    def teardown(self):
        self.channels_work_for_a_while()


TestIncidents = Incidents.TestCase
TestIncidents.settings = settings(max_examples=150, stateful_step_count=40)
