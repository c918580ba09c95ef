"""Readings stored for each second of the server's processor time, by each way in."""

import random
import time
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks import senders
from benchmarks.bench import NODES, in_turns, show

WAYS = (senders.Http, senders.Mqtt, senders.Zigbee2Mqtt, senders.HomeAssistant)
BURST, BURSTS, EVERY_S = 100, 80, 0.025
IDLE_S = 10


def measure(bench):
    with ExitStack() as stack:
        served = [stack.enter_context(senders.served(bench, "rate", way, NODES)) for way in WAYS]
        rates = in_turns(*(partial(readings_per_processor_second, *each) for each in served))
        for way, rate in zip(WAYS, rates, strict=True):
            show(f"{way.name}, readings a second of processor time", f"{rate:,.0f}, {rate / rates[0]:.0%}")
        served += [stack.enter_context(senders.served(bench, "rate", way, 1)) for way in WAYS]
        before = [processor_s(server) for server, _ in served]
        time.sleep(IDLE_S)
        shares = [(processor_s(each[0]) - was) / IDLE_S for each, was in zip(served, before, strict=True)]
        for way, many, one in zip(WAYS, shares, shares[len(WAYS) :], strict=False):
            show(f"{way.name}, idle with one home; with 1,000", f"{one:.2%}; {many:.2%} of a core")


def readings_per_processor_second(server, sender):
    nodes, count = cycle(sender.nodes), senders.stored(server)
    before, began = processor_s(server), time.monotonic()
    for burst in range(1, BURSTS + 1):
        sender.send([(node, _quiet_air()) for node in islice(nodes, BURST)])
        time.sleep(max(0, began + burst * EVERY_S - time.monotonic()))
    counts = [count, senders.stored(server)]
    while counts[-1] - count < BURST * BURSTS and counts[-1] != counts[-2]:
        time.sleep(0.2)
        counts.append(senders.stored(server))
    return (counts[-1] - count) / (processor_s(server) - before)


def processor_s(server):
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def _quiet_air():
    ranges = {"temperature": (21, 21.2), "smoke": (0, 0.2), "co": (0, 1)}
    return {name: round(random.uniform(*between), 4) for name, between in ranges.items()}
