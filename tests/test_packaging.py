import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = {"app", "hearthwatch", "ml"}


def plain(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]


def test_every_library_that_the_source_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = set(map(plain, project["dependencies"] + project["optional-dependencies"]["train"]))
    files = (file for folder in (*PACKAGES, "alembic") for file in (ROOT / folder).rglob("*.py"))
    libraries = {name for file in files for name in imported(file)} - PACKAGES - sys.stdlib_module_names
    owners = packages_distributions()

    assert [name for name in libraries if declared.isdisjoint(map(plain, owners.get(name, [name])))] == []
