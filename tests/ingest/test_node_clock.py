from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from app.domain.node import Node
from app.ingest.node_clock import NodeClock, place
from app.recordings.playback import stamped


def places(*requests):
    """Each request is when it arrived, and its stamps. Gives the steps between the readings."""
    clock, found = NodeClock(), []
    for now, stamps in requests:
        readings = [stamped(Node(), stamp, {"smoke": 0.0}) for stamp in stamps]
        place(clock, readings, now)
        found += [reading.at for reading in readings]
    return [round(b - a, 3) for a, b in pairwise(found)]


def test_stamps_give_the_spacing_however_fast_they_arrive():
    assert places((0, [100, 110]), (0.01, [140]), (0.02, [141])) == [10, 30, 1]


def test_without_stamps_the_arrivals_do():
    assert places((0, [None]), (7, [None]), (37, [None] * 3)) == [7, 10, 10, 10]


def test_a_long_step_counts_only_if_that_time_really_passed():
    assert places((0, [0]), (5, [3605]), (3605, [7205])) == [5, 3600]


def test_a_clock_that_crawls_is_not_believed():
    assert places((0, [0]), (5, [0.005]), (10, [0.01])) == [5, 5]


def test_whole_second_stamps_at_two_readings_a_second_do_not_stretch_time():
    assert 9 <= sum(places((0, [i // 2 for i in range(20)]))) <= 10


stamps = st.lists(st.none() | st.floats(-1e10, 1e10), min_size=1, max_size=5)


@given(st.lists(st.tuples(st.floats(0, 1e6), stamps), max_size=8))
def test_the_timeline_never_runs_backwards(requests):
    assert all(step >= 0 for step in places(*requests))
