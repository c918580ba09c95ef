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

# The thermometer works for two readings and then fails, while the MQ-2 meets smoke.
BOARD = """
import sys
from time import sleep_ms as pause

COUNTS = [300, 300, 3900, 3950, 4000]

class Part:
    ATTN_11DB = STA_IF = 0
    def __init__(self, *_, **__): pass
    def active(self, on): pass
    def connect(self, name, password): pass
    def convert_temp(self): pass
    def scan(self): return [b"rom"] if len(COUNTS) > 3 else []
    def read_temp(self, rom): return 21.5
    def read(self): return COUNTS.pop(0)
    def feed(self): COUNTS or sys.exit()

class Board:
    WDT = WLAN = DS18X20 = OneWire = Pin = ADC = Part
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
    node = ("--node", "Garage", "--smoke-unit", "raw", "--set", "node.calibration.smoke.top=4095")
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
    assert sorted(reading["temperature"] or 0 for reading in readings) == [0, 0, 0, 21.5, 21.5]


@needs("esphome")
def test_esphome_accepts_its_recipe(tmp_path):
    shutil.copy(RECIPES / "esphome.yaml", tmp_path)
    secrets = re.search(r"```yaml\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    (tmp_path / "secrets.yaml").write_text(secrets)
    checked = subprocess.run(
        ["esphome", "config", "esphome.yaml"], cwd=tmp_path, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout
