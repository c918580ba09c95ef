import pytest

DANGERS = [{"smoke": 90}, {"temperature": 85.0}, {"co": 999}]


@pytest.mark.parametrize("every", [0, 0.001, 1, 300, 7200])
@pytest.mark.parametrize("others", [{}, {"temperature": None, "co": None}])
def test_thick_smoke_alarms_on_a_new_nodes_second_reading(new_node, every, others):
    assert new_node.reports(smoke=20, **others).unconfirmed
    new_node.now += every - 1
    verdict = new_node.reports(smoke=20, **others)
    assert (verdict.state, verdict.hazards, verdict.over_limit) == ("alarm", ("fire",), True)


@pytest.mark.parametrize("danger", DANGERS)
@pytest.mark.parametrize("every", [1, 60, 300])
def test_a_lone_value_past_a_limit_is_only_unconfirmed(node, danger, every):
    verdict = node.reports(every=every, **danger)
    assert (verdict.state, verdict.unconfirmed, verdict.over_limit) == ("warning", True, False)
    node.reports(for_seconds=600, every=every)
    assert set(node.states) == {"clear"}


@pytest.mark.parametrize(("danger", "hazard"), list(zip(DANGERS, ["fire", "fire", "co"], strict=True)))
def test_danger_and_then_silence_is_an_alarm(node, danger, hazard):
    node.reports(**danger)
    verdict = node.falls_silent()
    assert (verdict.state, verdict.hazards, verdict.unconfirmed) == ("alarm", (hazard,), False)
    assert node.reports(for_seconds=30).state == "clear"


def test_danger_from_a_sensor_that_then_fails_is_an_alarm(node):
    node.reports(smoke=40)
    assert node.reports(smoke=None).unconfirmed
    assert node.reports(smoke=None, for_seconds=40).state == "alarm"


def test_a_glitch_waits_for_its_own_sensor_when_each_reports_apart(new_node):
    for smoke in (0, 0, 90, 0, 0):
        assert new_node.reports(every=58, smoke=smoke, temperature=None, co=None).state != "alarm"
        assert new_node.reports(smoke=None, co=None).state != "alarm"
        assert new_node.reports(smoke=None, temperature=None).state != "alarm"


def test_smoke_that_flickers_past_the_limit_alarms(node):
    assert node.reports(smoke=lambda t: 0 if t % 2 else 30, for_seconds=3).state == "alarm"


def test_heat_alarms_at_57_degrees_however_slowly_it_came(node):
    node.reports(temperature=lambda t: 22 + t / 60, for_seconds=34 * 60, every=10)
    assert set(node.states) == {"clear", "warning"} and node.states.index("warning") == 28 * 6
    assert node.reports(temperature=57, for_seconds=20, every=10).over_limit


@pytest.mark.parametrize("every", [1, 5, 30, 60])
@pytest.mark.parametrize("digits", [0, 2])
def test_a_sustained_fast_rise_alarms(node, every, digits):
    node.reports(
        temperature=lambda t: round(22 + t * 10 / 60, digits), for_seconds=60 + 2 * every, every=every
    )
    assert node.verdicts[-1].hazards == ("fire",)
    assert node.verdicts[-1].over_limit


@pytest.mark.parametrize("every", [0.2, 1, 10, 60])
@pytest.mark.parametrize(
    "temperature",
    [
        lambda t: 22 + t // 7 % 2,
        lambda t: round(22 + t / 10),
        lambda t: 22 if t < 60 else 45,
        lambda t: 22 * (t > 100),
    ],
    ids=["flicker", "6 C a minute in whole degrees", "one jump", "back from a dropout"],
)
def test_ordinary_changes_of_temperature_do_not_alarm(node, temperature, every):
    node.reports(temperature=temperature, for_seconds=300, every=every)
    near_the_limit = [temperature(number * every) >= 50 for number in range(len(node.states))]
    assert node.states == ["warning" if near else "clear" for near in near_the_limit]


@pytest.mark.parametrize("every", [1, 60, 150])
@pytest.mark.parametrize(
    ("ppm", "earliest", "latest"),
    [(30, 120, 240), (33, 120, 240), (50, 60, 90), (55, 60, 90), (100, 10, 40), (110, 10, 40), (300, 0, 3)],
)
def test_co_alarms_inside_the_windows_of_en_50291(node, ppm, earliest, latest, every):
    node.reports(co=ppm, for_seconds=latest * 60 + every, every=every)
    first = node.states.index("alarm")
    assert earliest <= first * every / 60 <= latest
    assert node.states[first - 1] == "warning"
    assert (node.verdicts[first].hazards, node.verdicts[first].over_limit) == (("co",), True)
    assert "fresh air" in node.verdicts[first].reason


def test_co_alone_is_never_a_fire(node):
    node.reports(co=lambda t: t, for_seconds=2000)
    assert {verdict.hazards for verdict in node.verdicts} == {(), ("co",)}
    assert max(verdict.fire_probability for verdict in node.verdicts) == 0


def test_hours_between_two_readings_count_at_the_lower_of_them(node):
    node.reports(co=60, for_seconds=10)
    assert node.reports(co=5, every=5 * 3600).state == "clear"
    node.reports(co=60, for_seconds=10)
    assert node.reports(co=60, every=5 * 3600).state == "alarm"


def test_a_fire_with_co_past_its_limit_has_both_hazards(node):
    assert node.reports(smoke=30, co=400, for_seconds=5).hazards == ("fire", "co")
