"""How soon one replica acts on what happened on another."""

import time

from app.demo.standin import wait_for

QUIET, FIRE = {"smoke": 0}, [{"smoke": 20}, {"smoke": 22}]


def revocation_s(here, there, node):
    """Time from asking one replica for a new token to the other's refusing the old."""

    def is_refused():
        return there.api.request("POST", "/v1/readings", f"node-{node}", json=QUIET).status_code == 401

    there.api.report(f"node-{node}", QUIET)
    began = time.monotonic()
    here.api.post(f"/v1/nodes/{node}/token")
    wait_for(is_refused, "the refusal")
    return time.monotonic() - began


def new_number_s(here, there, twilio, home):
    """Time from giving one replica a contact's new number to the other's texting it about a fire."""
    phone = f"+12025550{100 + home}"
    there.api.report(f"node-{home}", QUIET)
    began = time.monotonic()
    here.api.call("PATCH", f"/v1/contacts/{home}", json={"phone": phone})
    there.api.report(f"node-{home}", FIRE)
    wait_for(lambda: twilio.texts_to(phone), "the text")
    return time.monotonic() - began


def takeover_s(dying, sirens, node):
    """Time from killing a replica that waits on a siren to the other's turning that siren on."""
    path = f"/{node}"
    sirens.hang(times=1, path=path)
    dying.api.report(f"node-{node}", FIRE)
    wait_for(lambda: any(request.path == path for request in sirens.requests), "the first request")
    began = time.monotonic()
    dying.kill()
    wait_for(lambda: path in sirens.sounding, "the siren", timeout=60)
    seconds = time.monotonic() - began
    dying.start()
    return seconds
