"""Pruning beside a crowd of readings, and with hardly any room."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from app.demo.server import Api
from tests.storage.test_retention import DAY, START, summaries, upload


def test_pruning_beside_a_crowd_loses_and_repeats_nothing(home):
    server, nodes = home.server, [home.add_node(f"Flat {number}") for number in range(16)]
    for node in nodes:
        upload(node, 300)
    server.wait(8 * DAY, step=8 * DAY)

    def report(node):
        with closing(Api(server.url, "")) as api:
            for second in range(70):
                api.report(node.token, {"time": START + 8 * DAY + second, "smoke": second / 1000})

    with ThreadPoolExecutor(len(nodes)) as pool:
        crowd = [pool.submit(report, node) for node in nodes]
        while not all(each.done() for each in crowd):
            server.run(server.service.prune())
        for each in crowd:
            each.result()

    for node in nodes:
        assert [reading["smoke"] for reading in node.readings] == [second / 1000 for second in range(70)]
        assert sum(summary["count"] for summary in summaries(node)) == 300


def test_pruning_makes_room_in_a_database_that_can_hardly_grow(home):
    """SQLite's limit on pages gives the same error as a full disk."""
    server, store = home.server, home.server.service.store
    upload(home.kitchen, 3000)
    server.wait(8 * DAY, step=8 * DAY)

    def pragma(text):
        return server.run(
            store.write(lambda connection: connection.exec_driver_sql(f"PRAGMA {text}").scalar())
        )

    pages = pragma("page_count")
    pragma(f"max_page_count={pages + 8}")
    server.run(server.service.prune())

    assert sum(summary["count"] for summary in summaries(home.kitchen)) == 3000
    assert home.kitchen.readings == [] and pragma("page_count") < pages
