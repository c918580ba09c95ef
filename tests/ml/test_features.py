import pytest

from ml.features.air import FEATURES, Air
from tests.support.readings import air as values_of


def features_after_a_ramp(every, room=22.0):
    air = Air()
    for at in range(0, 901, every):
        rise = max(at - 600, 0) / 300
        air.observe(at, values_of(room + rise, 4 * rise, 6 * rise))
    return dict(zip(FEATURES, air.features(900), strict=True))


@pytest.mark.parametrize("every", [5, 30])
def test_features_are_in_seconds_and_not_in_samples(every):
    coarse, fine = features_after_a_ramp(every), features_after_a_ramp(1)
    # When the smoke began is known only to within a reading.
    for name in ("co_before_smoke", "co_with_smoke"):
        assert coarse.pop(name) == pytest.approx(fine.pop(name), abs=0.15)
    assert coarse == pytest.approx(fine, abs=0.03)


def test_only_the_temperature_level_depends_on_how_warm_the_room_is():
    cold, warm = features_after_a_ramp(5, room=10), features_after_a_ramp(5, room=30)
    assert warm.pop("temperature") - cold.pop("temperature") == pytest.approx(20)
    assert warm == pytest.approx(cold)


def test_the_zero_follows_days_of_drift_but_not_an_hour_of_smoke():
    air, day = Air(), 86_400
    for at in range(0, 3 * day, 60):
        air.observe(at, values_of(None, at / day, None))
    assert air.smoke_level() == pytest.approx(0, abs=0.05)
    for at in range(0, 3600, 60):
        air.observe(3 * day + at, values_of(None, 3 + 5 * at / 3540, None))
    assert air.smoke_level() > 4.7


def test_co_that_came_before_the_smoke_is_told_from_co_that_came_with_it():
    air = Air()
    for at in range(0, 1200, 5):
        air.observe(at, values_of(22, 4 * (at > 900), 10 * (at > 300) + 3 * (at > 950)))
    assert (air.earlier_co(at), air.co_level(at)) == pytest.approx((10, 13), abs=0.6)

    # CO that has gone must not hide CO that comes later in the same smoke.
    for at in range(1200, 1800, 5):
        air.observe(at, values_of(22, 4, 8 * (at > 1600)))
    assert air.earlier_co(at) < 0.1
