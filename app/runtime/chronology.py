"""Gives stored readings the times at which they were taken, for a log that must run from old to new."""

import numpy as np
from numpy.typing import NDArray

from app.ingest.node_clock import USUAL_SPACING_S

Times = NDArray[np.float64]
JITTER_S = 2.0
REAL_TIME_REQUESTS = 3


def true_times(stored: Times, received: Times) -> Times:
    """Work out when readings were taken, from their `time` and `received_at` in order of arrival.

    Readings that are older than those before them are a backlog, and keep their times. The exception is a
    clock that stepped back: those readings move on to follow, though never past their own arrival.
    """
    times = stored.copy()
    starts = (np.flatnonzero(np.diff(stored) < -JITTER_S) + 1).tolist()
    for start, end in zip(starts, [*starts[1:], len(stored)], strict=False):
        before = start - 1
        step = stored[before] - stored[start]
        corrected = np.diff(stored[start:end]) - np.diff(received[start:end]) > max(step / 2, USUAL_SPACING_S)
        run = slice(start, start + 1 + int(corrected.argmax()) if corrected.any() else end)

        waited = received[start] - received[before]
        if waited and not _in_real_time(stored[run], received[run]):
            continue
        behind = times[before] - stored[start]
        clock_ahead = max(0.0, times[before] - received[before])
        room = (received[run] - stored[run]).min() + clock_ahead
        if room >= behind:
            times[run] += min(room, behind + (waited or min(step, USUAL_SPACING_S)))
    return times


def _in_real_time(stored: Times, received: Times) -> bool:
    """True if readings kept coming at the pace of their own clock, as a backlog's do not."""
    requests = np.count_nonzero(np.diff(received)) + 1
    return bool(requests >= REAL_TIME_REQUESTS and np.ptp(stored) >= np.ptp(received) / 2)
