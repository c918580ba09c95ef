"""The public data sets that are kept beside the repository."""

import os
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data"


def public_data(name):
    """Give a data set's folder. Without it the test is skipped, or in CI fails."""
    if not (FOLDER / name).is_dir():
        assert not os.environ.get("CI"), f"CI must have ../shared/data/{name}"
        pytest.skip(f"../shared/data/{name} is missing")
    return FOLDER / name
