import pytest

from tests.support.server import ADMIN_TOKEN

pytestmark = pytest.mark.real_time


@pytest.fixture
def docs(home, open_page):
    page = open_page("/docs", viewport={"width": 1280, "height": 900})
    page.get_by_role("button", name="Authorize", exact=True).click()
    for name, token in (("AdminToken", ADMIN_TOKEN), ("NodeToken", home.kitchen.token)):
        form = page.locator(".auth-container", has_text=name)
        form.get_by_role("textbox").fill(token)
        form.get_by_role("button", name="Apply credentials").click()
    form.get_by_role("button", name="Close").click()
    return page


def execute(page, summary, item_id=None):
    """Sends a form as it is filled in, and gives the status."""
    route = page.locator(".opblock", has=page.get_by_text(summary, exact=True))
    route.get_by_text(summary, exact=True).click()
    route.get_by_role("button", name="Try it out").click()
    if item_id:
        field = route.locator("tr[data-param-in=path] input")
        assert field.input_value() == ""
        field.fill(str(item_id))
    with page.expect_response(lambda response: "/v1/" in response.url) as answered:
        route.get_by_role("button", name="Execute").click()
    return answered.value.status


@pytest.mark.slow
def test_sending_the_forms_as_they_are_changes_nothing_and_raises_no_alarm(home, docs, sirens):
    push = sirens.url.replace("http", "json")
    changes = {
        "Change a home": (home, {"escalate_after_s": 30}),
        "Change a node": (home.kitchen, {"name": "Galley", "units": {"temperature": "F"}, "warmup_s": 9}),
        "Change a contact": (home.owner, {"name": "Mum", "apprise_url": push, "tier": 2}),
        "Change a siren": (home.siren, {"name": "Stairs"}),
    }
    for summary, (thing, settings) in changes.items():
        home.api.call("PATCH", thing.path, json=settings)
        before = home.api.call("GET", thing.path)
        assert execute(docs, summary, thing.id) == 200
        assert home.api.call("GET", thing.path) == before

    assert execute(docs, "Post readings, as a node") == 200
    assert home.kitchen.reports(temperature=70, for_seconds=30)["state"] == "clear"
    assert execute(docs, "Add a home") == 201
    assert execute(docs, "Add a sensor node, and get its token", home.id) == 201
    assert execute(docs, "Add someone to tell", home.id) == 201


@pytest.mark.slow
def test_the_token_outlasts_a_reload_but_is_not_kept_for_good(docs):
    docs.reload()
    assert execute(docs, "Add a home") == 201
    assert docs.evaluate("localStorage.length") == 0


def test_no_example_is_a_fire_or_names_a_thing_to_change(home):
    paths = home.api.call("GET", "/openapi.json")["paths"]
    readings = paths["/v1/readings"]["post"]["requestBody"]["content"]["application/json"]
    nodes = paths["/v1/homes/{home_id}/nodes"]["post"]["requestBody"]["content"]["application/json"]
    circuit = home.api.post(f"{home.path}/nodes", **nodes["examples"]["circuit"]["value"])
    reading = readings["examples"].pop("circuit")["value"]
    assert home.api.request("POST", "/v1/readings", circuit["token"], json=reading).json()["state"] == "clear"
    for example in readings["examples"].values():
        assert home.kitchen.sends(example["value"], after=5)["state"] == "clear"

    changing = [each for path in paths.values() for method, each in path.items() if method != "get"]
    ids = [field for each in changing for field in each.get("parameters", ()) if field["in"] == "path"]
    assert len(ids) > 15 and not any("examples" in field["schema"] for field in ids)
