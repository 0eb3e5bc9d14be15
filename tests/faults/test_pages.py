import re
from dataclasses import fields, replace

import pytest

from faults.injector.folder import pages
from faults.kinds import KINDS
from faults.policy import Policy
from harness.schema.tables import TABLES
from tests.ledgers import ROOT
from tests.tasks import case_at

# For each parameter that the auditor is given: a value, and the words that must then state it.
STATED = {
    "days_early": (2, "up to 2 calendar days earlier"),
    "days_late": (11, "up to 11 calendar days later"),
    "batch_items": (3, "A batch of up to 3 does not list them"),
    "document_days": (12, "its document's date or up to 12 calendar days later"),
    "repeat_days": (13, "at most 13 days apart"),
    "charges_account": ("Fees", "between cash and `Fees` alone is a line of kind `charge`"),
    "interest_account": ("Yield", "between cash and `Yield` alone is a line of kind `interest`"),
    "capital_account": ("Plant", "or more before tax goes to `Plant`"),
    "capital_cents": (12345, "Equipment that costs 12345 cents or more"),
    "refunds_account": ("Owed", "to `Owed` under the supplier's party"),
    "rounding": ("up", "Round the discount up"),
    "starts_next_month": (True, "in the month after that of `start_date`"),
    "rate_days_before": (2, "the rate of two calendar days before"),
    "terms_sender": ("Buyer", "Only the Buyer can agree one"),
    "sign_off_cents": (54321, "a total of 54321 cents or more"),
}


def policy_text(**changes):
    task, _, evidence = case_at(3)
    return pages(task, replace(evidence, policy=replace(evidence.policy, **changes)))["ledger/policy.md"]


@pytest.mark.parametrize("name", [field.name for field in fields(Policy)])
def test_each_parameter_of_the_policy_is_stated_once_in_its_prose(name):
    value, words = STATED[name]
    assert policy_text(**{name: value}).count(words) == 1


@pytest.mark.parametrize(
    ("name", "values"),
    [("rounding", ["nearest", "down", "up"]), ("starts_next_month", [True, False]), ("rate_days_before", [0, 1, 2])],
)
def test_each_choice_of_a_rule_reads_differently(name, values):
    assert len({policy_text(**{name: value}) for value in values}) == len(values)


def test_the_brief_describes_every_table():
    task, _, evidence = case_at(2)
    assert set(re.findall(r"(?m)^\| `(\w+)` \|", pages(task, evidence)["task.md"])) == set(TABLES)


def test_a_clean_month_reads_like_a_faulted_one():
    cases = [case_at(2, kind, "period_close") for kind in ("none", "transposition")]
    briefs = [pages(task, evidence)["task.md"].replace(record.instance_id, "") for task, record, evidence in cases]
    assert len({re.sub(r"(?s)## The figure.*?All amounts", "", brief) for brief in briefs}) == 1


def test_the_gallery_has_a_worked_example_of_each_kind():
    sections = (ROOT / "docs" / "gallery.md").read_text().split("\n## ")[1:]
    assert [section.split("`")[1] for section in sections] == list(KINDS), "run python -m benchmarks.tasks.gallery"
    assert all("**Book**" in section for section in sections)
