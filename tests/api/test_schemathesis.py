import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

pytestmark = [pytest.mark.slow, pytest.mark.real_time]

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.mark.on_both_databases
def test_no_generated_request_gets_a_server_error(home):
    home.kitchen.smoulders()
    home.admin("close")
    schema = schemathesis.openapi.from_url(f"{home.server.url}/openapi.json")
    operations = sorted(
        (result.ok() for result in schema.get_all_operations()), key=lambda o: o.method == "delete"
    )

    for operation in operations:
        token = home.hall.token if operation.path == "/v1/readings" else home.api.admin_token
        fuzz(operation, token, home.siren.stand_in.url)
    assert home.api.request("GET", "/healthz").ok


def fuzz(operation, token, siren_url):
    @settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(case=operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))
    def run(case):
        if isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
            case.body["url"] = f"{siren_url}/{case.body['url']}"  # A test button must reach nothing else.
        for name in case.path_parameters or ():
            if name.endswith("_id") and name != "incident_id" and len(str(case.path_parameters[name])) % 2:
                case.path_parameters[name] = 1  # Something that exists, half of the time.
        case.call_and_validate(headers={"Authorization": f"Bearer {token}"}, checks=CHECKS)

    run()
