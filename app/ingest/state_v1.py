"""Upgrades a node's state from version 1, which had no number and a fixed place for each sensor."""

from typing import Any

_ROOM, _CIRCUIT = ("temperature", "smoke", "co"), ("leakage", "voltage", "current", "cable_temperature")
_DETECTOR_OF = {"smoke": "smoke_detected", "co": "carbon_monoxide"}


def upgrade(old: list[Any]) -> list[Any]:
    """Give the arrays of version 2. Raises ValueError, TypeError or LookupError for anything else."""
    detector, clock, health, state, reason, probability, clear_for, due, coarse, mqtt, backfill, circuit = old
    (*signals, co_before_smoke), heat, smoke, co, fire, alert_since, lead, heating_for, dose, *rest = detector
    *sensors, battery, battery_low, warm_at, counts, warming_since, meters = health
    air = {name: signal for name, signal in zip(_ROOM, signals, strict=True) if signal[0] is not None}
    latches = {"temperature": [*heat, lead, heating_for], "smoke": smoke, "co": [*co, dose]}
    sensors_health = dict(zip(_ROOM, sensors, strict=True)) | meters
    last = {name: [*each[:3], True] for name, each in sensors_health.items() if each[0] is not None}
    failures = {name: each[3] for name, each in sensors_health.items() if each[3]}

    minutes = test_since = None
    if circuit:
        gauges, minute, window, leakage, cable, overload, load, earlier, fire, cause, risky_for = circuit
        for name, (at, value, interval, *_) in zip(_CIRCUIT, gauges, strict=True):
            air |= {} if at is None else {name: [at, interval, 0.0, value, value, value]}
        latches = {
            "leakage": leakage,
            "cable_temperature": cable,
            "current": [*overload, load, 0.0, earlier[0]],
        }
        minutes = [
            minute,
            window,
            [each[3] for each in gauges],
            [each[4] for each in gauges],
            cause,
            risky_for,
        ]

    regular_reports, only_a_yes = 0, False
    if coarse:
        *said, test_since, topped_since, topped, at, regular_reports, doubted, only_a_yes = coarse
        for (sensor, name), yes in zip(_DETECTOR_OF.items(), said, strict=True):
            if yes is not None:
                air[name], last[name] = [at, 0.0, 0.0, float(yes)], [float(yes), at, at]
                latches[name] = [reason if yes else "", "", yes and sensor == "co", sensor in doubted]
        for name in {*topped_since, *topped}:
            air[f"{name}_range"] = [at, 0.0, 0.0, 1.0, 1.0, 1.0]
            alarm, lasted = reason if name in topped else "", at - topped_since.get(name, at)
            latches[f"{name}_range"] = [alarm, reason, False, False, 2, None, 0.0, lasted]
    if mqtt:
        mqtt[1] = {_DETECTOR_OF[sensor]: said for sensor, said in mqtt[1].items()}

    latches = {name: latch for name, latch in latches.items() if name in air}
    alarmed = [name for name in air if (name in _DETECTOR_OF.values()) == only_a_yes and "_range" not in name]
    return [
        2,
        [[air, co_before_smoke], latches, fire, alert_since, *rest, test_since, minutes],
        [*clock[:6], [], *clock[7:]],
        [
            last,
            dict.fromkeys(failures, "failed"),
            failures,
            battery,
            battery_low,
            warm_at,
            warming_since,
            counts,
        ],
        *(state, reason, clear_for, probability, mqtt, regular_reports, None, None),
        *(due is not None, due, None, alarmed, backfill and [upgrade(backfill[0]), *backfill[1:]]),
    ]
