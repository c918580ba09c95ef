import pytest

from app.domain.delivery import Reply
from app.runtime import replies
from tests.support.household import Household


def test_a_fire_during_a_hush_sounds_again(home):
    home.kitchen.reports(smoke=8, co=12, for_seconds=20)
    home.owner.replies("HUSH")
    assert home.siren.is_off

    home.hall.reports(smoke=15, co=25, for_seconds=10)
    assert home.siren.is_on
    assert home.owner.told("WORSE: FIRE in Kitchen and Hall")


@pytest.mark.on_both_databases
def test_a_hush_lasts_ten_minutes_and_holds_the_calls_meanwhile(home):
    home.kitchen.smoulders()
    assert home.admin("hush").json()["status"] == "hushed"

    home.kitchen.reports(smoke=8, co=12, for_seconds=570, every=30)
    assert home.siren.is_off and home.owner.calls == []

    home.kitchen.smoulders(for_seconds=30)
    assert home.siren.is_on and home.owner.told("STILL: FIRE")
    home.server.wait(120)
    assert len(home.owner.calls) == 1


def test_a_hush_ends_when_a_fixed_limit_is_passed(home):
    home.kitchen.smoulders()
    home.admin("hush")
    home.kitchen.burns()

    assert home.siren.is_on


def test_a_hush_is_refused_above_a_fixed_limit(home):
    home.kitchen.burns()

    refusal = home.admin("hush")
    home.owner.replies("HUSH")

    assert refusal.status_code == 409 and "Kitchen is at a dangerous level" in refusal.json()["detail"]
    assert home.owner.told("Not hushed")
    assert home.siren.is_on


def test_the_stop_is_sent_even_if_the_record_says_off(home):
    home.kitchen.smoulders()
    home.admin("hush")
    home.admin("hush")
    home.admin("close")
    home.admin("hush")

    assert home.siren.orders.count("off") == 4


def test_an_old_incident_cannot_be_used_to_hush_a_new_one(home):
    home.kitchen.smoulders()
    old = home.admin("close").json()["id"]
    home.hall.smoulders()

    assert home.api.request("POST", f"/v1/incidents/{old}/hush").status_code == 409
    assert home.siren.is_on


def test_on_is_repeated_while_the_alarm_lasts(home):
    home.kitchen.burns()
    home.server.wait(90)

    assert home.siren.orders == ["on"] * 4


def test_a_late_retry_of_on_never_follows_off(home, sirens):
    sirens.answer(500)
    home.kitchen.smoulders()
    sirens.mend()
    home.admin("hush")
    home.server.wait(120)

    assert home.siren.orders[-1] == "off"
    assert "on" not in home.siren.orders[home.siren.orders.index("off") :]


def test_a_hush_does_not_outlast_a_node_that_burns(home):
    home.kitchen.smoulders()
    home.admin("hush")
    home.kitchen.reports(smoke=40, temperature=120)
    home.server.wait(45)

    assert home.siren.is_on


def test_a_sentence_that_starts_with_a_digit_is_no_key(home):
    home.kitchen.smoulders()
    home.owner.replies("2 children are still upstairs!")

    assert home.siren.is_on


@pytest.mark.parametrize("public", [False, True])
def test_a_contact_of_two_alarming_homes_must_say_which_to_hush(start_server, sirens, public):
    server = start_server(public=public)
    toast, fire = Household(server, sirens), Household(server, sirens, "Mill House")
    toast.kitchen.smoulders()
    fire.kitchen.smoulders()

    toast.owner.replies("HUSH")
    assert toast.siren.is_on and fire.siren.is_on
    assert len(toast.owner.told(f"For Rose Cottage, reply HUSH {toast.id}.")) == 1

    toast.owner.replies(f"HUSH, it is flat {fire.id}")
    assert toast.siren.is_on and fire.siren.is_on

    toast.owner.replies(f"hush {toast.id}")
    assert toast.siren.is_off and fire.siren.is_on

    toast.admin("close")
    for stray in (f"hush {toast.id}", f"Hush home {toast.id} please", "HUSH 77"):
        toast.owner.replies(stray)
    assert fire.siren.is_on and len(fire.owner.told(f"For Mill House, reply HUSH {fire.id}.")) == 5

    fire.owner.replies("HUSH")
    assert fire.siren.is_off


def test_a_flat_s_number_never_hushes_the_home_that_has_it_as_its_id(server, sirens):
    second, first = Household(server, sirens, "Flat 2"), Household(server, sirens, "Flat 1")
    assert (second.id, first.id) == (1, 2)
    first.kitchen.smoulders()
    second.kitchen.smoulders()

    first.owner.replies("HUSH 1")
    assert first.siren.is_on and second.siren.is_on
    assert first.owner.told("For Flat 1, reply HUSH ID 2.")

    first.owner.replies("hush id 2")
    assert first.siren.is_off and second.siren.is_on


def test_a_reply_that_hushed_one_home_is_not_used_again_for_another(home, sirens):
    other = Household(home.server, sirens, "Mill House")
    home.kitchen.smoulders()
    home.owner.replies("HUSH")
    other.kitchen.smoulders()

    commit_loop = home.server.service.commit_loop
    [reply_id] = commit_loop.homes[home.id].memory.replies
    home.server.run(replies.route(commit_loop, [Reply(reply_id, home.owner.phone, "HUSH")]))
    home.server.settle()
    assert other.siren.is_on


@pytest.mark.parametrize("word", ["HUSH", "ACK"])
def test_a_reply_that_is_polled_late_does_not_cover_a_later_room(home, word):
    commit_loop = home.server.service.commit_loop

    def polled(seconds_in):
        incident = commit_loop.homes[home.id].incident
        sent_at = incident.twilio_revised[1] + seconds_in
        home.server.run(
            replies.route(commit_loop, [Reply(f"SM{seconds_in}", home.owner.phone, word, sent_at)])
        )
        home.server.settle()

    home.kitchen.smoulders()
    home.hall.smoulders()
    commit_loop.homes[home.id].incident.twilio_opened_at -= 30  # The mock's clock does not skip.
    polled(-1)
    assert home.incident["status"] == "open" and home.owner.told("Now: FIRE in Kitchen and Hall")

    home.owner.replies(word)
    assert home.incident["status"] != "open"


def test_a_key_or_a_link_covers_only_the_alarm_that_it_came_with(start_server, sirens, twilio):
    home = Household(start_server(public=True), sirens)

    def posts_to_link_in(text):
        link = text.split()[-1].removeprefix(home.server.url)
        return home.api.request("POST", f"{link}?action=hush", "none").text

    home.kitchen.smoulders()
    home.server.wait(120)
    home.hall.smoulders()
    for key in (1, 2):
        assert "Nothing was done" in twilio.press(home.owner.calls[0], key).body
    assert "Nothing was done" in posts_to_link_in(home.owner.texts[0])
    assert home.incident["status"] == "open"

    assert "are hushed" in posts_to_link_in(home.owner.told("WORSE")[-1]) and home.siren.is_off


@pytest.mark.parametrize("action", ["ack", "hush", "close"])
def test_a_program_can_say_which_revision_it_saw(home, action):
    home.kitchen.smoulders()
    path = f"/v1/incidents/{home.incident['id']}"
    seen = home.api.call("GET", path)["revision"]
    home.hall.smoulders()
    assert home.api.request("POST", f"{path}/{action}?revision={seen}").status_code == 409

    seen = home.api.call("GET", path)["revision"]
    assert home.api.request("POST", f"{path}/{action}?revision={seen}").status_code == 200


def test_the_reply_to_a_hush_says_what_the_sirens_did(home, sirens):
    home.kitchen.smoulders()
    sirens.answer(500)
    home.owner.replies("HUSH")
    assert home.owner.told("Landing did not confirm") and not home.owner.told("are hushed")

    sirens.mend()
    home.owner.replies("HUSH")
    assert home.owner.told("are hushed") and home.siren.is_off


def test_a_hush_is_not_applied_again_to_a_later_room_after_a_restart(home):
    home.kitchen.smoulders()
    home.owner.replies("HUSH")
    assert home.siren.is_off

    home.hall.smoulders()
    home.server.restart()
    home.owner.replies("hello")
    home.server.wait(10)
    assert home.siren.is_on


def test_a_hush_that_names_a_quiet_home_does_not_hush_the_contacts_other_home(home, sirens):
    mill = Household(home.server, sirens, "Mill", home.owner.phone)
    home.kitchen.smoulders()
    mill.kitchen.smoulders()
    home.admin("close")
    home.owner.replies("HUSH Rose Cottage")

    assert mill.siren.is_on
