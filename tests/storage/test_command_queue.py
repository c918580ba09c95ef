from app.runtime.command_queue import RESENDS_AT_ONCE, CommandQueue
from app.runtime.commands import Command


def command(node_id, resend=False):
    made = Command()
    made.node_id, made.stamps = node_id, (1, 1) if resend else (2, 2)
    return made


def batches_of(commands):
    queue, batches = CommandQueue(lambda each: each.stamps == (1, 1)), []
    queue.arrived.extend(commands)
    while queue:
        batches.append(queue.take_batch())
    return batches


def test_a_new_reading_passes_a_crowd_of_resends_and_none_is_lost():
    resends, new = [command(node, resend=True) for node in range(1, 3001)], command(5000)
    batches = batches_of([*resends, new])
    assert batches[0] == [new, *resends[:RESENDS_AT_ONCE]]
    assert [each for batch in batches for each in batch] == [new, *resends]


def test_a_node_s_new_reading_takes_its_own_resends_ahead_with_it():
    others = [command(node, resend=True) for node in range(2, 200)]
    own = [command(1, resend=True), command(1), command(1, resend=True)]
    batches = batches_of([*others, *own])
    assert batches[0][:2] == own[:2]
    assert [each for batch in batches for each in batch if each.node_id == 1] == own
