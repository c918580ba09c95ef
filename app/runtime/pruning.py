"""Keeps the database to its stated size, never holding the writer for more than one small step."""

from app.runtime.store import Store
from app.settings import Settings
from app.storage import loading, retention, saving, tables

DAY_S = 86_400
NODES_IN_A_STEP = 25


async def file_everything(store: Store) -> None:
    node_ids = [state[0] for state in await store.read(loading.waiting_states)]
    for start in range(0, len(node_ids), NODES_IN_A_STEP):
        await store.write(saving.file_nodes, node_ids[start : start + NODES_IN_A_STEP])


async def prune(store: Store, settings: Settings, now: float) -> None:
    readings_before = now - settings.keep_readings_days * DAY_S
    summaries_before = now - settings.keep_summaries_days * DAY_S
    await file_everything(store)  # What follows looks only at filed readings.
    due = await store.read(retention.nodes_to_prune, readings_before, summaries_before, now)
    for node_id, home_id in due:
        if home_id is None:
            while await store.write(retention.drop_node, node_id):
                pass
            continue
        while step := await store.read(retention.plan, node_id, home_id, readings_before, now):
            await store.write(retention.apply, step)
        while await store.read(retention.has_old_summaries, node_id, summaries_before):
            await store.write(retention.drop_summaries, node_id, summaries_before)
    for table in (tables.events, tables.deliveries):
        while seqs := await store.read(retention.old_notices, table, summaries_before):
            await store.write(retention.drop_notices, table, seqs)
    while await store.write(retention.shrink):
        pass
    await store.write(retention.checkpoint)
