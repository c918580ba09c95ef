import re

import numpy as np
import pytest
import zxingcpp

from app.admin import qr_code
from app.channels import lan

CODE = "1-kqzm-wtea-hbxr-npcd"


@pytest.mark.parametrize(
    ("url", "own", "scanned"),
    [
        ("http://127.0.0.1:8000", "192.168.1.10", f"http://192.168.1.10:8000/sign-in#code={CODE}"),
        ("https://fire.example/hw/", None, f"https://fire.example/hw/sign-in#code={CODE}"),
        ("http://127.0.0.1:8000", None, CODE),
    ],
)
def test_the_terminals_qr_code_scans_and_holds_no_loopback_address(monkeypatch, url, own, scanned):
    monkeypatch.setattr(lan, "_own_address", lambda: own)
    *rows, _ = (re.sub(r"\x1b.*?m", "", line) for line in qr_code.lines(url, CODE))
    lit = np.array([[block in half for block in row] for row in rows for half in ("█▀", "█▄")])
    assert zxingcpp.read_barcode(np.kron(lit * 255, np.ones((4, 4))).astype(np.uint8)).text == scanned
