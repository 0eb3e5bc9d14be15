"""Levels and families are data: nothing compares one with a literal, and a new record is enough to make tasks."""

import ast
import re
from dataclasses import replace
from typing import get_args

import jinja2
import pytest
from jinja2 import nodes

from faults.injector.folder import pages
from faults.injector.linked_kinds import LINKED_FAMILIES, LINKED_KINDS
from faults.pages import sources
from faults.profiles import FAMILY_PROFILES, LEVEL_PROFILES
from harness.schema.tables import LEVELS, Family
from tests.ledgers import ROOT
from tests.tasks import case_at

PACKAGES = ("faults", "harness", "tranches")
TEMPLATES = (".md", ".txt", ".html", ".xml", ".toml")
LEVEL_OR_FAMILY = re.compile(r"(\w+_)?(level|family)")


def is_level_or_family(node):
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(str(name))):
            return bool(LEVEL_OR_FAMILY.fullmatch(name))
        case ast.Call(ast.Attribute(column, "item")):
            return is_level_or_family(column)
        case ast.Tuple(parts):
            return any(map(is_level_or_family, parts))
    return False


def is_literal(node, *, or_constant=True):
    """A named constant counts too, unless it is a table that is looked in."""
    match node:
        case ast.Constant(value):
            return value is not None
        case ast.Name(name) | ast.Attribute(attr=name):
            return or_constant and name.isupper()
        case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
            return any(map(is_literal, parts))
    return False


def is_branch(node):
    match node:
        case ast.Match(subject):
            return is_level_or_family(subject)
        case ast.Compare(left, operators, others):
            sides, looks_in = [left, *others], isinstance(operators[0], ast.In | ast.NotIn)
            if any(isinstance(side, ast.Constant) and side.value in FAMILY_PROFILES for side in sides):
                return True
            return any(map(is_level_or_family, sides)) and any(is_literal(s, or_constant=not looks_in) for s in sides)
    return False


def branches_in_python(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if is_branch(node)]


def branches_in_template(source):
    """A template has no reason to compare or test a level or a family with anything."""

    def names_one(node):
        name = getattr(node, "attr", None) or getattr(node, "name", None) or getattr(node, "arg", node)
        name = getattr(name, "value", name)
        return isinstance(name, str) and (LEVEL_OR_FAMILY.fullmatch(name) or name in FAMILY_PROFILES)

    tree = jinja2.Environment().parse(source)
    compared = [(n, [n.expr, *(operand.expr for operand in n.ops)]) for n in tree.find_all(nodes.Compare)]
    tested = [(n, [n.node, *n.args]) for n in tree.find_all(nodes.Test)]
    return [node.lineno for node, sides in compared + tested if any(map(names_one, sides))]


def test_no_code_or_template_compares_a_level_or_a_family_with_a_literal():
    finders = {".py": branches_in_python} | dict.fromkeys(TEMPLATES, branches_in_template)
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.suffix in finders]
    assert ROOT / "faults" / "templates" / "policy.md" in paths
    found = [f"{path}:{line}" for path in paths for line in finders[path.suffix](path.read_text("utf-8"))]
    assert found == [], "ask a profile in faults/profiles.py for a feature instead"


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("level == 3", 1),
        ("1 < self.level", 1),
        ("record.family != BANK", 1),
        ("terms.level in (2, 3)", 1),
        ("close['level'].item() > 1", 1),
        ("(f, level) == (own, LEVEL)", 1),
        ("name == 'cross_tool'", 1),
        ("match level:\n    case 1: pass", 1),
        ("level in kind.levels", 0),
        ("family in FAMILIES_WITH_MATCHES", 0),
        ("args.level in (None, record.level)", 0),
        ("profile.most_errors > 1", 0),
    ],
)
def test_the_search_of_python(source, count):
    assert len(branches_in_python(source)) == count


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("terms.level == 3", 1),
        ("terms['level'] > 1", 1),
        ("terms.level is eq 3", 1),
        ("family.name == 'cross_tool'", 1),
        ("terms.family in ['a', 'b']", 1),
        ("level.most_errors > 1", 0),
        ("family.lists_matches", 0),
    ],
)
def test_the_search_of_templates(condition, count):
    assert len(branches_in_template(f"{{% if {condition} %}}{{% endif %}}")) == count


def test_the_harness_knows_the_same_levels_and_families():
    assert (tuple(LEVEL_PROFILES), tuple(FAMILY_PROFILES)) == (LEVELS, get_args(Family))


def test_each_family_names_levels_templates_and_kinds_that_exist():
    for family in FAMILY_PROFILES.values():
        assert set(family.levels) <= set(LEVEL_PROFILES)
        assert {family.request, family.brief, family.policy} <= set(sources())
    assert {kind.family for kind in LINKED_KINDS.values()} == set(LINKED_FAMILIES)


def test_a_new_level_has_the_features_that_its_record_names(monkeypatch):
    close = FAMILY_PROFILES["period_close"]
    monkeypatch.setitem(LEVEL_PROFILES, 9, replace(LEVEL_PROFILES[2], has_late_records=True))
    monkeypatch.setitem(FAMILY_PROFILES, close.name, replace(close, levels=(9,)))
    task, record, evidence = case_at(9)
    policy = pages(task, evidence)["ledger/policy.md"]
    assert (record.level, record.family, len(record.faults)) == (9, close.name, 1)
    assert task.tables["arrivals"].height and "may come in late" in policy
    assert task.tables["messages"].is_empty() and "List these matters" not in policy
