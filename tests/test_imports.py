"""Imports run one way: cli -> scenes -> stage -> (data, output) -> ols_core."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[1]
FOLDERS = {"ols_core": "ols_core", "olsanim": "olsanim", "scenes": "olsanim.scenes"}
# From the bottom up. A module may import from its own part, and from any part on a lower line.
LAYERS = [
    ["ols_core"],
    ["olsanim.errors"],
    ["olsanim.data", "olsanim.output"],
    ["olsanim.stage"],
    ["olsanim.scenes"],
    ["olsanim.catalogue"],
    ["olsanim.rendering"],
    ["olsanim.course", "olsanim"],
    ["olsanim.cli"],
    ["olsanim.__main__"],
]
HEIGHTS = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def part_of(module):
    return max((part for part in HEIGHTS if f"{module}.".startswith(f"{part}.")), key=len, default=None)


def imports_of(node, package):
    """What runs, that is: an import under TYPE_CHECKING only names a type."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        source = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{source}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports_of(child, package)


@pytest.fixture(scope="module")
def imports():
    """Every pair of a module and a name that it imports."""
    found = []
    for folder, root in FOLDERS.items():
        for path in (CHECKOUT / folder).rglob("*.py"):
            package = ".".join([root, *path.relative_to(CHECKOUT / folder).parent.parts])
            names = imports_of(ast.parse(path.read_bytes()), package)
            found += [(f"{package}.{path.stem}", name) for name in names]
    assert ("olsanim.cli.__init__", "click") in found
    return found


def test_imports_run_one_way(imports):
    ours = [(module, name) for module, name in imports if part_of(name) not in (None, part_of(module))]
    assert [
        (module, name) for module, name in ours if HEIGHTS[part_of(name)] >= HEIGHTS[part_of(module)]
    ] == []


def test_scenes_never_import_each_other(imports):
    scenes = [(module, name) for module, name in imports if part_of(module) == "olsanim.scenes"]
    siblings = {"scenes", *(path.stem for path in CHECKOUT.glob("scenes/*.py"))}
    assert [
        pair for pair in scenes if part_of(pair[1]) == "olsanim.scenes" or pair[1].split(".")[0] in siblings
    ] == []


def test_the_mathematics_needs_only_numpy_and_scipy(imports):
    needed = {name.split(".")[0] for module, name in imports if part_of(module) == "ols_core"}
    assert needed - sys.stdlib_module_names == {"ols_core", "numpy", "scipy"}


def test_only_the_stage_and_the_scenes_import_manim(imports):
    users = {part_of(module) for module, name in imports if name.split(".")[0] == "manim"}
    assert users <= {"olsanim.stage", "olsanim.scenes"}


def test_the_wheel_lists_every_package():
    import tomllib

    listed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    present = {
        ".".join([root, *path.parent.relative_to(CHECKOUT / folder).parts])
        for folder, root in FOLDERS.items()
        for path in (CHECKOUT / folder).rglob("*.py")
    }
    assert set(listed) == present
