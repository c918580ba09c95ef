"""Lays out the studies of `fusion`."""

from collections.abc import Iterator

from app.studies.fusion_studies import Studies
from app.studies.sheets import Sheet, figure
from ml.models.fusion.networks import HORIZON


def study_tables(studies: Studies) -> Iterator[Sheet]:
    yield Sheet(
        "fusion with each stage left out: held-out groups, and no fixed limits",
        ("", "Fires caught", "False alarms", "Flaming", "Smouldering", "Worst", "Cheap-sensor false alarms"),
        [
            (
                name,
                f"{(score := variant.room_tests).caught}/{score.fires}",
                f"{len(score.false_alarms)}/{score.harmless}",
                *map(figure, (score.median_smoke_flaming, score.median_smoke_smouldering, score.most_smoke)),
                f"{variant.cheap_sensor_false_alarms}/{variant.cheap_sensor_runs}",
            )
            for name, variant in studies.variants.items()
        ],
        "Smoke at the alarm in %/m: the two medians, and the worst fire. The cheap sensors are simulated.",
    )
    yield Sheet(
        "The three probabilities, on the same tests",
        ("", "RMSE", "Microseconds a reading"),
        [
            (name, f"{each.rmse:.3f}", f"{each.microseconds:.0f}")
            for name, each in studies.classifiers.items()
        ],
    )
    yield Sheet(
        f"RMSE of the forecast for {HORIZON:.0f} s ahead",
        ("", "Heat, C", "Smoke, %/m", "CO, ppm"),
        [
            (name, *(f"{error:.3f}" for error in errors.values()))
            for name, errors in studies.forecasts.items()
        ],
    )
    yield Sheet(
        "Readings at which the networks need not run",
        ("", "Readings", "Gate shut", "Under 1 %/m", "Either"),
        [
            (name, f"{each.readings:,}", *(f"{share:.1%}" for share in (each.shut, each.clean, each.spared)))
            for name, each in studies.savings.items()
        ],
    )
    yield Sheet(
        "Smoke at which a simulated smoulder opens the gate, in %/m",
        ("Growth, %/m an hour", "The paper's gate", "This gate"),
        [
            (f"{each.growth_per_hour:g}", figure(each.papers_gate), figure(each.gate))
            for each in studies.smoulders
        ],
        "A dash is a gate that stayed shut up to the fixed limit.",
    )
