import logging
import re
import subprocess
import sys

import pytest

from tests.support.server import ADMIN_TOKEN


def operations(server):
    paths = server.api.call("GET", "/openapi.json")["paths"]
    return [
        (method.upper(), path, operation)
        for path, item in paths.items()
        for method, operation in item.items()
    ]


def test_only_the_admin_token_opens_the_admin_routes(home):
    admin_routes = [
        (m, p) for m, p, _ in operations(home.server) if p.startswith("/v1/") and p != "/v1/readings"
    ]

    assert len(admin_routes) > 30
    for method, path in admin_routes:
        for token in (home.kitchen.token, "wrong", ADMIN_TOKEN[:-1], "é"):
            response = home.api.request(method, re.sub("{.*?}", "1", path), token, json={"name": "x"})
            assert response.status_code == 401, (method, path)


def test_a_node_token_posts_only_that_nodes_readings(home):
    home.kitchen.posts({"smoke": 0.1, "node_id": home.hall.id})

    assert (len(home.kitchen.readings), home.hall.readings) == (1, [])
    assert home.api.request("POST", "/v1/readings", json={"smoke": 0}).status_code == 401


@pytest.mark.on_both_databases
def test_a_replaced_token_stops_working_at_once(home):
    new = home.api.post(f"{home.kitchen.path}/token")["token"]
    assert home.kitchen.posts({"smoke": 0}).status_code == 401

    home.kitchen.token = new
    assert home.kitchen.posts({"smoke": 0}).status_code == 200


def test_the_first_start_makes_an_admin_token_and_says_where(start_server, tmp_path, caplog):
    caplog.set_level(logging.INFO, "hearthwatch")
    server = start_server(admin_token=None)
    file = tmp_path / "data" / "admin-token"
    token = file.read_text().strip()
    server.restart()

    assert server.api.request("GET", "/v1/homes", token).status_code == 200
    assert str(file) in caplog.text and token not in caplog.text
    assert file.stat().st_mode & 0o077 == file.parent.stat().st_mode & 0o077 == 0


def test_secrets_stay_out_of_logs_replies_and_the_database(home, sirens, twilio, tmp_path, caplog):
    caplog.set_level(logging.INFO, "hearthwatch")
    url = sirens.url.replace("//", "//admin:hunter2@") + "/cm?password=hunter2"
    replies = [home.api.request("PATCH", home.siren.path, json={"url": url + end}).text for end in ("", "\n")]
    sirens.reset()
    twilio.answer(500)
    home.kitchen.burns()
    for path in ("", "/nodes", "/sirens", "/deliveries", "/timeline", "/incidents"):
        replies.append(home.api.request("GET", home.path + path).text)

    for secret in ("hunter2", home.siren.secret, home.kitchen.token, twilio.auth_token, ADMIN_TOKEN):
        assert secret not in "".join([*replies, caplog.text])
    assert not any(home.kitchen.token.encode() in file.read_bytes() for file in (tmp_path / "data").iterdir())


def test_every_route_has_a_summary_and_an_example(server):
    schemas = server.api.call("GET", "/openapi.json")["components"]["schemas"]

    def has_example(part):
        named = re.findall(r"#/components/schemas/([\w\-]+)", str(part))
        return "example" in str(part) or any(has_example(schemas[name]) for name in named)

    for method, path, operation in operations(server):
        success = {code: answer for code, answer in operation["responses"].items() if code < "300"}
        assert len(operation["summary"].split()) > 1, (method, path)
        assert has_example([operation.get("parameters"), success]), (method, path)
        assert has_example(operation.get("requestBody", "no example needed")), (method, path)


def test_metrics_count_what_happens_and_name_nobody(home):
    home.kitchen.burns()
    metrics = home.api.request("GET", "/metrics", "none").text

    assert "hearthwatch_open_incidents 1.0" in metrics and "hearthwatch_healthy 1.0" in metrics
    assert 'hearthwatch_delivery_attempts_total{channel="siren",result="delivered"}' in metrics
    assert "Kitchen" not in metrics


@pytest.mark.server
def test_the_server_does_not_import_what_it_may_never_need():
    heavy = [
        "alembic",
        "apprise",
        "deap",
        "jinja2",
        "matplotlib",
        "numpy.random",
        "phonenumbers",
        "psycopg",
        "rich",
        "twilio",
    ]
    script = f"import sys, app.cli.main, app.api.server; print([m for m in {heavy} if m in sys.modules])"

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
