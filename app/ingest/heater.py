"""Reads an MQ-7 through its heater's cycle. Its output soars while it is heated, whatever the air."""

from copy import copy

from msgspec import Struct

from app.domain.reading import Reading

CYCLE_S = 150.0
"""60 s of heating, and 90 s of measuring."""
SLOTS = 10
STEADY_WITHIN_PPM = 10.0


class HeaterCycle(Struct, array_like=True, gc=False):
    started_at: float
    lows: list[tuple[float, float, float, float]] = []
    """The time, CO, count and share of the range that were lowest in each recent slot of the cycle."""
    raised_at: float | None = None
    is_steady: bool = False
    """It has been low for two whole cycles, so nothing cycles its heater."""

    def settle(self, reading: Reading) -> Reading:
        """Give the reading with the lowest CO of the last cycle, or with none if it has yet to see one."""
        at, co = reading.at, reading.values["co"]
        if co >= STEADY_WITHIN_PPM or self.raised_at is None:
            self.raised_at = at
        # A node that reports once a cycle always catches the same phase, which is just as steady.
        self.is_steady = self.is_steady or at - self.raised_at >= 2 * CYCLE_S
        if self.is_steady:
            return reading
        low = at, co, reading.counts["co"], reading.shares.get("co", 0.0)
        self.lows = [each for each in self.lows if at - each[0] < CYCLE_S and each[1] < co]
        if not self.lows or at - self.lows[-1][0] >= CYCLE_S / SLOTS:
            self.lows.append(low)
        settled = copy(reading)
        _, co, count, share = self.lows[0]
        if co >= STEADY_WITHIN_PPM and at - self.started_at < CYCLE_S:
            settled.values = {name: value for name, value in reading.values.items() if name != "co"}
            settled.counts = {name: value for name, value in reading.counts.items() if name != "co"}
        else:
            settled.values, settled.counts = reading.values | {"co": co}, {**reading.counts, "co": count}
            settled.shares = {**reading.shares, "co": share}
        return settled
