import re

from faults.proof.baselines import BASELINES, MEANINGS
from pipeline.build.report import render_report
from pipeline.registers.results import stored_result
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE


def test_the_report_shows_what_was_built_and_explains_the_baselines_that_it_names(built):
    result = stored_result(Workspace(built.home), TRANCHE)
    result.tasks.tallies["rejections"] = {"duplicate rejected: the baseline twins_on_any_day solves it": 2}
    text = " ".join(re.sub(r"<[^>]*>", " ", render_report(result)).split())
    for part in ("split train 8", "Tasks by family", "2024-02", "Recorded episodes 0", "twins_on_any_day blames"):
        assert part in text
    assert sum(result.tasks.tallies["families"].values()) == 8
    assert all(f"{family} {count}" in text for family, count in result.tasks.tallies["families"].items())
    assert "twins blames" not in text and not re.search(r"\bsites?\b", text)
    assert MEANINGS.keys() == BASELINES.keys()


def test_a_family_that_was_asked_for_and_not_built_is_named(built):
    built.build(2, "--families", "period_close,bank_reconciliation")
    report = (built.home / "builds" / TRANCHE / "report.html").read_text()
    assert re.findall(r"the family (\w+) was asked for", report) == ["bank_reconciliation"]
