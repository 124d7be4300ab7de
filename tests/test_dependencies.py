"""What pyproject.toml declares. `.ci/lowest` tests that its lower bounds work."""

import ast
import runpy
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
PINS = [Requirement(line) for line in (ROOT / "constraints.txt").read_text("utf-8").splitlines() if "==" in line]
TESTED = {canonicalize_name(pin.name): Version(next(iter(pin.specifier)).version) for pin in PINS}


def ranges(*extras):
    listed = [*PROJECT["dependencies"], *(text for extra in extras for text in EXTRAS[extra])]
    return [(canonicalize_name(one.name), one.specifier) for one in map(Requirement, listed) if one.name != "warenv"]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                yield from ((name.partition(".")[0], path.relative_to(ROOT).as_posix()) for name in names)


def test_every_library_that_the_source_imports_is_declared_for_those_who_use_that_part():
    homes = {"train": ("training/",), "table": ("warenv/table/", "warenv/cli/table"), "cluster": ("evaluation/",)}
    providers, undeclared = packages_distributions(), set()
    for module, path in (
        found for folder in ("warenv", "agents", "evaluation", "training") for found in imports(folder)
    ):
        declared = dict(ranges(*(extra for extra, folders in homes.items() if path.startswith(folders))))
        known = any(canonicalize_name(name) in declared for name in providers.get(module, [module]))
        if not known and module not in {"warenv", *sys.stdlib_module_names}:
            undeclared.add(f"{module} in {path}")
    assert not undeclared


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("beautifulsoup4", "4.13.4"),  # decodes an empty file as "b''"
        ("defusedxml", "0.7.0"),  # raises a ParseError that is not the standard library's
        ("gymnasium", "1.2.1"),  # crashes warenv.env()
        ("pydantic", "2.7.4"),  # crashes warenv.env()
        ("pydantic", "2.11.10"),  # lends one field's default to others of the same type
        ("safetensors", "0.4.0"),  # cannot read a run that has no weights yet
        ("tensorboard", "2.20.0"),  # needs pkg_resources, which setuptools no longer has
        ("torch", "2.4.1"),  # multiplies matrices to only three digits on Arm
    ],
)
def test_versions_known_to_fail_are_excluded(name, version):
    assert version not in dict(ranges(*EXTRAS))[name]


@pytest.mark.parametrize("name", ["numba", "llvmlite"])
def test_libraries_whose_internals_are_used_are_held_to_the_tested_minor_release(name):
    allowed, tested = dict(ranges())[name], TESTED[name]
    assert f"{tested.major}.{tested.minor + 1}.0" not in allowed
    assert f"{tested.major}.{tested.minor - 1}.99" not in allowed


def test_every_range_has_a_lower_bound_and_holds_the_tested_version():
    for name, allowed in ranges(*EXTRAS):
        assert ">=" in {part.operator for part in allowed}, name
        assert name in TESTED, f"constraints.txt lacks {name}"
        assert TESTED[name] in allowed, name


def test_the_lowest_versions_come_from_the_declared_ranges():
    lowest_pins = runpy.run_path(str(ROOT / ".ci" / "lowest"))["lowest_pins"]
    extras = {"more": ["b-c[x] <3, >= 2.1", "a>=1.2", "mine[other]"]}
    project = {"name": "mine", "dependencies": ["a>=1.2,<2"], "optional-dependencies": extras}
    assert lowest_pins(project) == ["a==1.2", "b-c==2.1"]
    with pytest.raises(SystemExit, match="has no lower bound"):
        lowest_pins(project | {"dependencies": ["a; python_version >= '3.11'"]})
