import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.datasets.tables import RecordingError
from ml.forecast import bp
from ml.forecast.interval import interval
from ml.forecast.outlook import outlook
from ml.forecast.wording import report
from tests.support.public_data import public_data


def forecast(header, rows, **options):
    lines = [header, *(",".join("" if cell is None else str(cell) for cell in row) for row in rows)]
    return outlook("t.csv", "\n".join(lines).encode(), "fires", **options)


def test_a_steady_rise_is_followed_once_the_backtest_has_shown_it(briefly):
    result = forecast("year,fires", [(2010 + i, 1000 + 100 * i) for i in range(10)])

    assert (result.year, result.forecast, result.method) == (2020, 2000, "linear_trend")
    assert [trial.method for trial in result.backtest] == ["last_year"] * 2 + ["linear_trend"] * 5
    assert result.methods["headline"].mean_error == pytest.approx(200 / 7, abs=0.001)
    assert result.methods["linear_trend"].mean_error == pytest.approx(0, abs=1e-6)


def test_the_network_is_the_headline_where_a_factor_foretells_the_fires():
    drought = [0, 9, 2, 7, 8, 1, 9, 0, 3, 8, 1, 7, 2, 9, 0, 6]
    rows = [(2008 + i, 1000 + 100 * drought[i - 1], drought[i]) for i in range(1, len(drought))]
    result = forecast("year,fires,drought", rows)

    assert result.method == "bp"
    assert result.forecast == pytest.approx(1600, rel=0.05)


def test_no_backtest_year_is_touched_by_its_own_or_later_figures(briefly):
    noise = np.random.default_rng(1).integers(0, 40, (10, 2))
    rows = [(2010 + i, 500 + 60 * i + a, None if i == 6 else b) for i, (a, b) in enumerate(noise)]
    changed = rows[:7] + [(year, 9, 9999) for year, *_ in rows[7:]]
    before, after = (forecast("year,fires,deaths", each).backtest[:5] for each in (rows, changed))

    assert before[-1].year == 2017
    assert [asdict(each) | {"actual": 0} for each in before] == [
        asdict(each) | {"actual": 0} for each in after
    ]


def test_the_answer_is_the_total_unless_a_region_is_asked_for(briefly):
    rows = [(2019 + i, "North", 100) for i in range(5)] + [(2019 + i, "South", 50) for i in (1, 2, 4)]
    total, south = (forecast("year,region,fires", rows, region=each) for each in (None, "south"))

    assert (total.covers, total.forecast) == ("the total of 2 regions", 150)
    assert [(each.region, each.forecast) for each in total.regions] == [("North", 100), ("South", 50)]
    assert [(each.year, each.actual, each.forecasts["last_year"]) for each in total.backtest] == [
        (2022, 100, 100),
        (2023, 150, 150),
    ]
    assert (south.covers, south.forecast, south.regions) == ("South", 50, total.regions[1:])
    with pytest.raises(RecordingError, match="no region 'East'; it has North, South"):
        forecast("year,region,fires", rows, region="East")


def test_the_range_holds_about_nine_in_ten_of_simulated_random_walks():
    walks = 1000 * np.exp(np.random.default_rng(0).normal(0, 0.1, (1000, 8)).cumsum(axis=1))
    ranges = np.array([interval(walk[-2], walk[1:-1], walk[:-2]) for walk in walks])

    assert 0.87 < np.mean((ranges[:, 0] <= walks[:, -1]) & (walks[:, -1] <= ranges[:, 1])) < 0.93


CELL = st.none() | st.sampled_from([0, 1, 7, 0.004, 250, 10**12])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=60)
@given(st.lists(st.tuples(*[CELL] * 4), min_size=5, max_size=9))
def test_any_table_gets_a_finite_answer_inside_its_range_or_a_reason(cells):
    rows = [
        row for i, (a, b, c, d) in enumerate(cells) for row in ((2000 + i, "a", a, b), (2000 + i, "b", c, d))
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bp, "MOST_STEPS", 5)
        try:
            result = forecast("year,region,fires,all_fires", rows)
        except RecordingError as error:
            assert "too few years" in str(error) or "stops before" in str(error)
            return

    assert json.dumps(asdict(result), allow_nan=False) and report(result)
    assert 0 <= result.low <= result.forecast <= result.high


@pytest.mark.parametrize("name", ["us-electrical", "korea-electrical", "china-provinces"])
def test_published_fire_counts_are_forecast_better_than_in_the_paper(name):
    score = outlook(name, (public_data("statistics") / f"{name}.csv").read_bytes(), "fires").methods[
        "headline"
    ]

    assert score.accuracy > 0.7678
    assert score.error_ratio <= 1.1
