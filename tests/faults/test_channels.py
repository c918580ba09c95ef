import pytest

from app.channels import siren as siren_channel
from app.channels import twilio as twilio_channel
from app.demo.standin import wait_for
from tests.support.household import Household

pytestmark = pytest.mark.real_time

FIRE = [{"smoke": 20}, {"smoke": 21}]
FAULTS = ["hang", "reset", 429, 500]


def misbehave(stand_in, fault, **options):
    if isinstance(fault, int):
        stand_in.answer(fault, **options)
    else:
        getattr(stand_in, fault)(**options)


@pytest.fixture
def endless_patience(monkeypatch):
    """With no timeout to rescue it, whatever waited behind a request that hangs would never arrive."""
    for channel in (siren_channel, twilio_channel):
        monkeypatch.setattr(channel, "TIMEOUT_S", 3600)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_siren_holds_up_nothing_and_sounds_once_mended(endless_patience, home, sirens, fault):
    bedroom, other = home.add_siren("Bedroom"), Household(home.server, sirens, "Mill House", "+12025550150")
    misbehave(sirens, fault, path=home.siren.hook)

    home.kitchen.posts(FIRE)
    wait_for(lambda: home.siren.requests)
    other.kitchen.posts(FIRE)

    wait_for(lambda: bedroom.is_on and home.owner.texts and other.siren.is_on and other.owner.texts)
    assert home.siren.is_off
    sirens.mend()
    wait_for(lambda: home.siren.is_on)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_twilio_holds_up_no_siren_and_texts_once_mended(
    endless_patience, home, sirens, twilio, fault
):
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    misbehave(twilio, fault)

    home.kitchen.posts(FIRE)
    wait_for(lambda: twilio.requests)
    other.kitchen.posts(FIRE)

    wait_for(lambda: home.siren.is_on and other.siren.is_on)
    assert twilio.texts == []
    twilio.mend()
    wait_for(lambda: home.owner.told("FIRE") and other.owner.told("FIRE"))


def test_more_hanging_requests_than_a_pool_would_hold_delay_no_other_home(
    endless_patience, home, sirens, twilio
):
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    crowd = [Household(home.server, sirens, f"Flat {n}", f"+1202555{3000 + n}") for n in range(11)]
    for flat in crowd:
        for n in range(9):
            flat.add_siren(f"Siren {n}")
            flat.add_contact(f"Contact {n}", f"+1202555{4000 + n}")
    sirens.hang(times=110)
    twilio.hang(times=110)
    for flat in crowd:
        flat.kitchen.posts(FIRE)
    wait_for(lambda: len(sirens.requests) == sum(r.method == "POST" for r in twilio.requests) == 110)

    other.kitchen.posts(FIRE)

    wait_for(lambda: other.siren.is_on and other.owner.texts)
    assert sirens.sounding == {other.siren.hook}
    sirens.mend()
    twilio.mend()


def test_a_request_that_hangs_is_given_up_and_tried_again(home, sirens, twilio, monkeypatch):
    for channel in (siren_channel, twilio_channel):
        monkeypatch.setattr(channel, "TIMEOUT_S", 0.3)
    sirens.hang(times=1)
    twilio.hang(times=1)

    home.kitchen.posts(FIRE)

    wait_for(lambda: home.siren.is_on and home.owner.told("FIRE"))


@pytest.mark.parametrize(
    ("code", "advice"), [(21211, "Correct it"), (21610, "text START"), (21408, "geo permissions")]
)
def test_a_text_that_twilio_refuses_is_not_retried_and_says_what_to_do(home, twilio, code, advice):
    twilio.reject(home.owner.phone, code, calls=False)
    home.kitchen.burns()
    home.server.wait(60, step=5)

    [text] = home.deliveries("sms")
    assert (text["status"], text["attempts"]) == ("failed", 1)
    assert advice in text["detail"]
    assert len(home.owner.calls) == 1


def test_an_order_that_a_siren_refuses_is_not_retried_and_the_owner_is_told(home, sirens):
    sirens.answer(404)
    home.kitchen.burns()
    home.server.wait(15, step=5)

    [order] = home.deliveries("siren")
    assert (order["status"], len(home.siren.requests)) == ("failed", 1)
    assert "Check its URL" in order["detail"]
    assert home.owner.told("Landing cannot be switched")


def test_health_fails_while_twilio_keeps_failing(home, twilio):
    twilio.answer(500)
    home.kitchen.burns()
    home.server.wait(60, step=5)
    assert "Twilio" in home.api.request("GET", "/healthz").json()["problems"][0]

    twilio.mend()
    home.server.wait(35, step=5)
    assert home.api.request("GET", "/healthz").ok and home.owner.told("FIRE")
