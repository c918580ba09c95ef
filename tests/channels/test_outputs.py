"""An output is ours until it is off."""

import pytest

from app.demo.standin import wait_for
from app.incidents import outbox
from tests.support.household import Household


def not_off(home):
    return outbox.sirens_not_off(home.server.service.commit_loop.homes[home.id])


def move(home, url):
    home.api.call("PATCH", home.siren.path, json={"url": url})
    home.server.settle()


@pytest.fixture
def refusing(home, sirens):
    """A home whose alarm has ended, and whose siren refuses its "off"."""
    home.kitchen.burns()
    sirens.answer(404)
    home.admin("close")
    assert home.siren.is_on and not_off(home) == ["Landing"]
    return home


@pytest.fixture
def sharing(home, sirens):
    """A second home that lists the first one's siren."""
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    move(other, sirens.url + home.siren.hook)
    return other


def test_an_off_that_is_refused_is_tried_until_it_is_confirmed(refusing, sirens):
    refusing.server.wait(3 * 24 * 3600, step=24 * 3600)
    sirens.mend()
    refusing.server.wait(30)

    assert refusing.siren.is_off and not_off(refusing) == []


def test_a_removed_siren_still_gets_its_off_after_a_restart(refusing, sirens):
    refusing.api.call("DELETE", refusing.siren.path)
    refusing.server.restart()
    refusing.server.wait(10, step=5)
    assert "The siren Landing may still be on at its former address." in refusing.problems

    sirens.mend()
    refusing.server.wait(30)
    assert refusing.siren.is_off and refusing.problems == ["There is no siren yet."]


def test_a_removed_siren_that_never_answers_is_given_up_after_a_day(refusing):
    refusing.api.call("DELETE", refusing.siren.path)
    refusing.server.wait(10, step=5)
    refusing.server.wait(24 * 3600, step=24 * 3600)

    assert not_off(refusing) == [] and not any("Landing" in problem for problem in refusing.problems)
    assert refusing.api.request("DELETE", refusing.path).status_code == 204


def test_a_home_is_not_removed_while_its_siren_may_be_on_unless_forced(refusing):
    refusal = refusing.api.request("DELETE", refusing.path)

    assert refusal.status_code == 409 and "Landing may still be on" in refusal.text
    assert refusing.api.request("DELETE", f"{refusing.path}?force=true").status_code == 204


def test_a_siren_removed_during_its_test_is_switched_off(home):
    home.api.post(f"{home.siren.path}/test")
    assert home.api.request("DELETE", home.path).status_code == 409
    home.api.call("DELETE", home.siren.path)
    home.server.wait(5)

    assert home.siren.orders == ["on", "off"]
    assert home.api.request("DELETE", home.path).status_code == 204


def test_a_new_address_in_mid_alarm_sounds_and_the_old_one_stops(home, sirens):
    home.kitchen.burns()
    move(home, f"{sirens.url}/new")
    assert sirens.sounding == {"/new"}

    home.admin("close")
    assert sirens.is_off


def test_an_on_that_lands_after_its_address_was_changed_is_followed_by_an_off(home, sirens):
    sirens.hang(path=home.siren.hook)
    home.kitchen.posts([{"smoke": 20}, {"smoke": 21}])
    wait_for(lambda: home.siren.requests)
    home.api.call("PATCH", home.siren.path, json={"url": f"{sirens.url}/new"})
    sirens.mend()
    home.server.wait(5)

    assert home.siren.requests[-1].json["siren"] == "off" and sirens.sounding == {"/new"}


def test_a_new_name_or_secret_does_not_interrupt_the_alarm(home):
    home.kitchen.burns()
    home.api.call("PATCH", home.siren.path, json={"name": "Stairs"})
    home.api.post(f"{home.siren.path}/secret")
    home.server.wait(5)

    assert "off" not in home.siren.orders


def test_a_shared_siren_is_on_while_either_home_wants_it_on(home, sharing):
    home.kitchen.smoulders()
    sharing.kitchen.burns()
    assert home.admin("hush").ok
    home.server.wait(20, step=5)
    assert "off" not in home.siren.orders and not_off(home) == ["Landing"]
    assert not any("Landing" in problem for problem in home.problems)

    sharing.admin("close")
    home.server.wait(5)
    assert home.siren.is_off and not_off(home) == []


def test_the_end_of_a_test_does_not_silence_another_home_s_fire(home, sharing):
    sharing.kitchen.burns()
    home.api.post(f"{home.siren.path}/test")
    home.server.wait(10, step=5)

    assert "off" not in home.siren.orders


def test_an_off_that_crosses_another_home_s_on_is_undone_at_once(home, sharing, sirens):
    sirens.hang(times=1)
    home.server.run(home.server.service.commit_loop.run(home.id, switch_off))
    wait_for(lambda: home.siren.requests)
    sharing.kitchen.posts([{"smoke": 20}, {"smoke": 21}])
    wait_for(lambda: home.siren.is_on)
    sirens.mend()

    assert wait_for(lambda: home.siren.orders.count("on") == 2)


def switch_off(home, now):
    [siren] = home.sirens.values()
    outbox.switch(home, siren, False, "hush", "Hushed.", now)


def test_a_finished_order_keeps_no_address_or_secret(home):
    home.kitchen.burns()
    home.admin("close")

    with home.server.service.store.database.reader.connect() as connection:
        query = "SELECT state FROM deliveries WHERE finished UNION SELECT memory FROM homes"
        stored = " ".join(connection.exec_driver_sql(query).scalars())
    assert "Landing" in stored and home.siren.secret not in stored and home.siren.hook not in stored


def test_a_restart_during_a_sirens_test_does_not_leave_it_on(home):
    home.api.post(f"{home.siren.path}/test")
    home.server.restart()
    home.server.wait(20, step=5)

    assert home.siren.is_off
