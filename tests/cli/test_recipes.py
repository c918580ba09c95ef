"""The files in docs/recipes, each under its own tool. Only the pins and the Wi-Fi are stand-ins."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from app.demo.standin import wait_for

RECIPES = Path(__file__).parents[2] / "docs" / "recipes"
PAGE = RECIPES.parent / "reference" / "recipes.md"

# The thermometer gives its power-on value once and later fails, while a fire gives particles and CO.
BOARD = """
import sys
from time import sleep_ms as pause

# Particles, tenths of a ppm, °C, and the sixth byte of the thermometer's scratchpad.
STEPS = [None, (8, 5, 21.5, 8), (9, 5, 85.0, 0x0C), (1000, 400, 85.0, 0x10), (1000, 500, 86.0, 0x10)]
STEPS += [(1000, 600, 87.0, 0x10), (1000, 700, None, 0)]

class Part:
    STA_IF = 0
    def __init__(self, *_, rx=None, **__): self.rx = rx
    def active(self, on): pass
    def connect(self, name, password): pass
    def convert_temp(self): pass
    def scan(self): return [b"rom"] if STEPS[0][2] else []
    def read_scratch(self, rom): return bytes([STEPS[0][3]] * 9)
    def read_temp(self, rom): return STEPS[0][2]
    def writeto(self, address, command): pass
    def readfrom(self, address, count): return b"...\\x66\\x66."
    def read(self):
        if self.rx == 25:
            frame = b"BM" + bytes(10) + STEPS[0][0].to_bytes(2, "big") + bytes(16)
            return b"torn" + frame + sum(frame).to_bytes(2, "big") + b"BM"
        body = b"\\x04\\x03\\x01" + STEPS[0][1].to_bytes(2, "big") + b"\\x13\\x88"
        return b"\\xff" + body + bytes([-sum(body) % 256])
    def feed(self):
        STEPS.pop(0)
        STEPS or sys.exit()

class Board:
    WDT = WLAN = DS18X20 = OneWire = Pin = I2C = UART = Part
    STA_IF = 0
    sleep = sleep_ms = lambda _: pause(20)

import requests
for name in ("ds18x20", "machine", "network", "onewire", "time"):
    sys.modules[name] = Board
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@needs("micropython")
def test_the_micropython_recipe_sounds_the_siren(hearthwatch, running, sirens):
    node = ("--node", "Garage")
    siren = ("--siren", "Hall", "--siren-url", sirens.url)
    token = json.loads(hearthwatch("setup", "--home", "Home", *node, *siren, "--json").stdout)["node"][
        "token"
    ]
    recipe = (RECIPES / "main.py").read_text().replace("hw_node_...", token)
    recipe, replaced = re.subn(r"http://[\d.:]+", running.url, recipe)
    assert replaced == 1

    subprocess.run(["micropython", "-c", BOARD + recipe], check=True, timeout=60)

    wait_for(lambda: sirens.is_on)
    readings = list(running.api.items("/v1/nodes/1/readings"))
    assert sorted(reading["temperature"] or 0 for reading in readings) == [0, 0, 21.5, 85, 86, 87]
    assert sorted((each["pm25"], each["co"], each["humidity"]) for each in readings)[-1] == (1000, 70, 40)


@needs("esphome")
def test_esphome_accepts_its_recipe(tmp_path):
    shutil.copy(RECIPES / "esphome.yaml", tmp_path)
    secrets = re.search(r"```yaml\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    (tmp_path / "secrets.yaml").write_text(secrets)
    checked = subprocess.run(
        ["esphome", "config", "esphome.yaml"], cwd=tmp_path, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout
