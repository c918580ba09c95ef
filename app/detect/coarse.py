"""Rules for what gives no usable figure: a detector's yes or no, and a sensor at the top of its range.

They stand beside the detector as the fixed limits do, and can only make a verdict worse.
"""

from msgspec import Struct
from msgspec.structs import replace

from app.detect.decision import PERSISTS_FOR
from app.detect.limits import CO_ADVICE
from app.domain.hazards import Hazard
from app.domain.verdict import Verdict

LONGEST_SELF_TEST_S = 120.0
"""Some bridges repeat `test: true` for ever, which must not hide a later fire."""
REGULAR_GAP_S, REGULAR_AFTER_REPORTS = 900.0, 100

TOP = 0.98
"""Of a sensor's range. Many stop just short of the round figure, as the SDS011 does at 999.9."""
_WHAT = {"temperature": "Heat", "smoke": "Smoke", "co": "Carbon monoxide"}


class Signs(Struct, gc=False):
    smoke: bool | None = None
    co: bool | None = None
    test: bool = False
    ranges: dict[str, float] = {}
    """How far up its range each sensor with a known top is, where 1 is the top."""


class CoarseState(Struct, array_like=True):
    smoke: bool | None = None
    co: bool | None = None
    test_since: float | None = None
    topped_since: dict[str, float] = {}
    topped: list[str] = []
    """The sensors that are alarming for having stayed at their top."""
    at: float = 0.0
    regular_reports: int = 0
    doubted: list[str] = []
    """The detectors that said yes in a self-test, and have not said no since."""
    only_a_yes: bool = False
    """Its last alarm rested on a yes alone."""

    @property
    def its_no_stands(self) -> bool:
        """It will not say no again for hours, so its silence counts as clear air."""
        return self.only_a_yes and self.reports_rarely

    @property
    def reports_rarely(self) -> bool:
        """A battery detector speaks when something changes, and otherwise about once a day."""
        return (self.smoke, self.co) != (None, None) and self.regular_reports < REGULAR_AFTER_REPORTS


def in_self_test(state: CoarseState, at: float, signs: Signs) -> bool:
    if not signs.test:
        state.test_since = None
    elif state.test_since is None:
        state.test_since = at
    return state.test_since is not None and at - state.test_since <= LONGEST_SELF_TEST_S


def judge(state: CoarseState, at: float, signs: Signs | None, verdict: Verdict) -> Verdict:
    """A yes holds until the detector says no, and a topped sensor's alarm until it is well down again."""
    if not (state.smoke or state.co):  # Every detector is talkative while it sounds.
        state.regular_reports = state.regular_reports + 1 if at - state.at <= REGULAR_GAP_S else 0
    state.at = at
    if signs:
        _hear(state, "smoke", signs.smoke, signs.test)
        _hear(state, "co", signs.co, signs.test)
        for sensor, share in signs.ranges.items():
            if share >= TOP:
                state.topped_since.setdefault(sensor, at)
                continue
            state.topped_since.pop(sensor, None)
            if sensor in state.topped and share < (0.9 if sensor == "temperature" else 0.5):
                state.topped.remove(sensor)
    if state.doubted and (state.test_since is None or at - state.test_since > LONGEST_SELF_TEST_S):
        _believe_the_doubted(state)
    state.topped += [
        s for s, since in state.topped_since.items() if at - since >= PERSISTS_FOR and s not in state.topped
    ]
    return _worsen(state, verdict)


def judge_silence(state: CoarseState, verdict: Verdict) -> Verdict:
    _believe_the_doubted(state)
    state.topped += [sensor for sensor in state.topped_since if sensor not in state.topped]
    return _worsen(state, verdict)


def alarming(state: CoarseState) -> list[str]:
    """The detectors that say yes, and the sensors that are off their scale."""
    said = ["smoke_detected"] * bool(state.smoke) + ["carbon_monoxide"] * bool(state.co)
    return said + [f"{sensor} top" for sensor in state.topped]


def rearm(state: CoarseState) -> None:
    state.smoke, state.co = state.smoke and False, state.co and False
    state.topped_since, state.topped, state.doubted = {}, [], []


def _hear(state: CoarseState, detector: str, said: bool | None, testing: bool) -> None:
    if said is None:
        return
    if detector in state.doubted:
        state.doubted.remove(detector)
    if not testing:
        setattr(state, detector, said)
    elif not getattr(state, detector):  # Pressing the button ends no real alarm.
        setattr(state, detector, False)
        state.doubted += [detector] * said


def _believe_the_doubted(state: CoarseState) -> None:
    while state.doubted:
        setattr(state, state.doubted.pop(), True)


def _worsen(state: CoarseState, verdict: Verdict) -> Verdict:
    alarms: list[tuple[Hazard, str]] = []
    if state.smoke:
        alarms.append(("fire", "The smoke detector is sounding."))
    if state.co:
        alarms.append(("co", f"The carbon monoxide detector is sounding. {CO_ADVICE}"))
    alarms += [
        (_hazard(s), f"{_WHAT[s]} has stayed above what the sensor can measure.") for s in state.topped
    ]
    rising = [sensor for sensor in state.topped_since if sensor not in state.topped]
    unconfirmed = verdict.unconfirmed or bool(rising or state.doubted)
    if alarms or verdict.state == "alarm":
        state.only_a_yes = verdict.state != "alarm" and not state.topped

    if alarms:
        sounding = verdict.state == "alarm"
        named = {hazard for hazard, _ in alarms} | set(verdict.hazards if sounding else ())
        hazards: tuple[Hazard, ...] = tuple(sorted(named, key=lambda hazard: hazard != "fire"))
        reason = " ".join([verdict.reason] * sounding + [reason for _, reason in alarms])
        # Toast sets off a smoke detector, so that can be hushed. Nothing harmless sets off a CO detector.
        over_limit = verdict.over_limit or any(hazard == "co" for hazard, _ in alarms)
        # Smoke that is off the scale may be past the limit, and no toast comes with that much CO.
        over_limit |= "smoke" in state.topped and "co" in verdict.severity
        probability = 1.0 if state.smoke else verdict.fire_probability
        severity = verdict.severity | dict.fromkeys(alarming(state), 1)
        return Verdict("alarm", reason, probability, hazards, over_limit, unconfirmed, severity)
    if rising and verdict.state != "alarm":
        reason = f"{_WHAT[rising[0]]} is above what the sensor can measure."
        return Verdict("warning", reason, verdict.fire_probability, (_hazard(rising[0]),), unconfirmed=True)
    return replace(verdict, unconfirmed=True) if state.doubted else verdict


def _hazard(sensor: str) -> Hazard:
    return "co" if sensor == "co" else "fire"
