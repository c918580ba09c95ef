import json
import re

import pytest

from app.admin.set_up_file import Reader, UnreadableError

FLATS = """\
shared:
  caretaker: &caretaker {name: Caretaker, phone: +12025550142}
homes:
- name: 012
  sound_check: {weekday: monday, time: 12:30}
  nodes:
  - name: 12
  contacts:
  - *caretaker
  - name: no
    apprise_url: ${PUSH}
  sirens:
  - name: Hall
    url: http://user:sesame@127.0.0.1:9/siren
    node: 12
- name: Haus Müller
  contacts:
  - {<<: *caretaker, tier: 2}
"""


@pytest.fixture
def apply(hearthwatch, tmp_path, monkeypatch):
    monkeypatch.setenv("PUSH", "json://127.0.0.1:9/sesame")

    def run(text, *flags):
        (tmp_path / "homes.yaml").write_bytes(text.encode())
        return hearthwatch("apply", str(tmp_path / "homes.yaml"), *flags)

    return run


def test_an_export_holds_no_secret_and_applies_as_no_change(apply, hearthwatch, monkeypatch):
    assert "Added: 7." in apply("\ufeff" + FLATS.replace("\n", "\r\n")).output
    monkeypatch.delenv("PUSH")
    exported = hearthwatch("export").stdout
    assert "sesame" not in exported
    for text in ("name: '012'", "name: 'no'", "time: '12:30'", "phone: '+12025550142'", "node: '12'"):
        assert text in exported
    assert apply(exported, "--remove").output == apply(FLATS).output == "Nothing to change.\n"


@pytest.mark.on_both_databases
def test_a_rename_keeps_the_token_and_a_fire_stops_a_removal(apply, running):
    assert re.search(r"Would add home 012.*Would add: \d+\.", apply(FLATS, "--dry-run").output, re.DOTALL)
    token = re.search(r"hw_node_\S+", apply(FLATS).output)[0]
    renamed = FLATS.replace("name: 12", "name: Den\n    was: 12").replace("node: 12", "node: Den")
    assert "Changed node Den in 012: name\nChanged: 1." in apply(renamed, "--remove").output
    assert apply(renamed).output == "Nothing to change.\n"

    running.api.report(token, [{"smoke": 20}, {"smoke": 21}])
    assert "Close its open incident" in apply("homes: [{name: New}]", "--remove").output
    assert apply("", "--remove").exit_code == 1
    assert "kept without --remove: home 012" in apply("homes: [{name: Haus Müller}]").output
    assert [home["name"] for home in running.api.items("/v1/homes")] == ["012", "Haus Müller"]
    assert "Removed: 1." in apply(renamed.partition("- name: Haus")[0], "--remove").output


def test_every_fault_is_given_by_line(apply, running):
    more = "- name: Haus Mueller\n  adress: x\n  adress: y\n  escalate_after_s: soon\n- name: 012\n"
    output = apply(FLATS.replace("PUSH", "NOT_SET") + more).output
    assert re.findall(r"yaml:(\d+):", output) == ["11", "19", "20", "21", "22", "23"]
    assert "Did you mean `address`?" in output
    assert list(running.api.items("/v1/homes")) == []


def test_a_failure_at_the_last_write_stores_nothing(apply, running, monkeypatch):
    def fail(home_id):
        raise LookupError

    monkeypatch.setattr("app.api.set_up.new_code", fail)
    assert apply(FLATS).exit_code == 1
    assert list(running.api.items("/v1/homes")) == []


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize("content", [BOMB.encode(), b"[" * 9999, b"a: &a [*a]", b"a: M\xfcller", b"a: b: c"])
def test_what_cannot_be_read_is_refused(content):
    with pytest.raises(UnreadableError):
        Reader().read(content)


def test_an_action_keeps_its_data_secret_and_cannot_share_a_sirens_relay(apply, hearthwatch, running):
    door = """\
homes:
- name: Flat
  actions:
  - {name: Door, preset: home_assistant, url: "http://127.0.0.1:9", token: sesame, entity: lock.door,
     hazards: [fire], data: {code: 8642}}
  - {name: Gas, preset: shelly_gen2, url: "http://127.0.0.1:9", hazards: [gas], switch: off}
"""
    assert "Added: 3." in apply(door).output
    exported = hearthwatch("export").stdout
    assert not re.search("sesame|8642", exported)
    assert apply(exported).output == "Nothing to change.\n"
    siren = '  sirens: [{name: Bell, preset: shelly_gen2, url: "http://127.0.0.1:9"}]'
    assert "homes.yaml:7:" in apply(door + siren).output


def test_a_repeated_setup_doubles_nothing(hearthwatch, running, sirens):
    flags = ("--address", "1 Lane", "--node", "Den", "--siren", "Hall", "--siren-url", sirens.url)
    flags += ("--contact", "Owner", "--phone", "+1 202 555 0142", "--language", "en")
    assert hearthwatch("setup", "--home", "Haus Müller", *flags).exit_code == 0
    assert hearthwatch("setup", "--home", "haus  mu\u0308ller", *flags).output.count("there already") == 3
    assert (
        "with another url" in hearthwatch("setup", "--siren", "Hall", "--siren-url", sirens.url + "/2").output
    )
    for name in ("Haus Muller", "Haus Mueller", "HausMüller"):
        assert "looks like" in hearthwatch("setup", "--home", name).output


def test_status_puts_a_fire_first(apply, hearthwatch, running):
    output = apply("homes: [{name: Flat 12}, {name: Flat 13, nodes: [{name: Den}]}]").output
    assert hearthwatch("status").exit_code == 3
    running.api.report(re.search(r"hw_node_\S+", output)[0], [{"smoke": 20}, {"smoke": 21}])
    result = hearthwatch("status")
    assert (result.exit_code, result.output[:16]) == (4, "alarm    Flat 13")
    findings = json.loads(hearthwatch("doctor", "--json").stdout)["findings"]
    assert any(each["level"] == "FAIL" and each["subject"] == "Flat 12" for each in findings)
    assert hearthwatch("--version").output.startswith("hearthwatch 0.")


def test_among_many_homes_doctor_prints_only_what_is_wrong(apply, hearthwatch, running):
    home = "- {{name: Flat {}, nodes: [{{name: Den}}], contacts: [{{name: Owner, phone: +12025550142}}]}}\n"
    apply("homes:\n" + "".join(map(home.format, range(4))))
    output = hearthwatch("doctor").output
    assert output.count("It has never reported") == 4
    assert "contact Owner" not in output


@pytest.mark.parametrize(
    ("old", "new", "was"),
    [("Flat 8", "Falt 8", "Flat 8"), ("Flat 8", "Penthouse", "Flat 8"), ("Den", "Study", "Den")],
)
def test_a_rename_without_was_removes_nothing(apply, running, old, new, was):
    flat = "homes: [{name: Flat 8, nodes: [{name: Den}]}]"
    apply(flat)
    assert f"add `was: {was}`" in apply(flat.replace(old, new), "--remove").output
    assert apply(flat).output == "Nothing to change.\n"
    apply(flat.replace(old, new))
    assert "Removed: 1." in apply(flat.replace(old, new), "--remove").output


def test_a_missing_secret_of_something_new_points_to_was(apply, running):
    assert "add `was:`" in apply(FLATS.replace("PUSH", "NOT_SET")).output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_house_number_is_not_taken_for_a_comment(encoding):
    text = 'a: Müller Lane #41\r\nb: "Lane #41" #2\r\nc: Lane # 41\r\nd: #41 Lane\r\n'
    (reader := Reader()).read(text.encode(encoding))
    assert [line for line, _ in reader.faults] == [1, 4]


def test_a_dry_run_shows_values_but_no_secret(apply, running):
    apply(FLATS)
    output = apply(FLATS.replace("tier: 2", "tier: 3").replace("sesame", "barley"), "--dry-run").output
    assert "tier: 2 -> 3" in output
    assert 'url: "***" -> "***"' in output
    assert not re.search("sesame|barley", output)


def test_an_actions_direction_is_said(apply, running):
    valve = '{name: Valve, preset: shelly_gen2, url: "http://127.0.0.1:9", hazards: [gas, fire]}'
    flat = f"homes: [{{name: Flat, actions: [{valve}]}}]"
    assert "say with `switch`" in apply(flat).output
    output = apply(flat.replace("hazards:", "switch: on, hazards:")).output
    assert "Added action Valve in Flat, which is switched ON for fire and gas" in output
    changed = running.api.call("PATCH", "/v1/actions/1", json={"switch": "off"})
    assert changed["effect"] == "switched OFF for fire and gas"


def test_a_copied_siren_is_remarked_on(apply, hearthwatch, running, sirens):
    stairs = f'{{name: Stairs, url: "{sirens.url}/stairs"}}'
    flats = f"""\
homes:
- {{name: Flat 1, sirens: [{stairs}, {{name: Hall, url: "{sirens.url}/1"}}]}}
- {{name: Flat 2, sirens: [{stairs}]}}
"""
    for output in (apply(flats, "--dry-run").output, apply(flats).output):
        assert "siren Stairs in Flat 1, which is shared with Flat 2\n" in output
        assert "siren Hall in Flat 1\n" in output
        assert "Note: Check that these homes are meant to share a siren: Flat 1, Flat 2." in output
    assert apply(flats).output == "Nothing to change.\n"

    findings = json.loads(hearthwatch("doctor", "--json").stdout)["findings"]
    shared = [(each["level"], each["subject"]) for each in findings if "shared with" in each["text"]]
    assert shared == [("ok", "Flat 1, siren Stairs"), ("warn", "Flat 2, siren Stairs")]

    flags = ("--home", "Flat 3", "--siren", "Hall", "--siren-url", f"{sirens.url}/1")
    assert "It is shared with Flat 1." in hearthwatch("setup", *flags).output


def test_many_homes_are_saved_exported_and_reported(apply, hearthwatch, running):
    outcome = json.loads(apply(FLATS.replace(", tier: 2", ""), "--json").stdout)
    assert [c["kind"] for c in outcome["changes"] if c["secret"]] == ["home", "node", "siren", "home"]
    assert outcome["notes"] == ["Haus Müller has no siren, so nothing will sound."]
    assert hearthwatch("export").stdout.count("name: Caretaker") == 2
    assert hearthwatch("report").output == "No test, trouble or incident in 2 of 2 homes.\n"
