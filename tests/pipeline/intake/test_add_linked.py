from pathlib import Path

from books.synthetic.service import write_service_business
from pipeline.registers.operators import StoredOperator

DECLARATION = """
[linked.cases]
columns = { case = "Case no", client = "Client", payer = "Funder" }
classes = { Diagnosis = "text" }

[linked.case_messages]
columns = { message = "Message no", case = "Case no", date = "Sent" }
"""


def test_a_broken_link_is_reported_kept_and_mended_by_a_later_file(tieout):
    name, (ledger, cases, *_, messages) = write_service_business(tieout.folder / "exports", 2025)
    settings = Path(tieout("add", name, ledger, "--consent", "test data", "--json").json["settings"])
    settings.write_text(settings.read_text() + DECLARATION)
    header, first, *others = cases.read_text().splitlines()
    cases.write_text("\n".join([header, *others]))

    added = tieout("add", name, cases, messages, "--json").json
    (orphans,) = [each for each in added["orphans"] if each["table"] == "case_messages"]
    assert (orphans["missing_from"], orphans["lines"][0]) == ("cases", 2)
    assert added["linked"] == {"cases": len(others), "case_messages": len(messages.read_text().splitlines()) - 1}
    assert any("Broken link in case_messages, lines 2, 3" in note for note in added["notes"])
    assert "CS-4001" not in str(added)

    cases.write_text(f"{header}\n{first}\n")
    mended = tieout("add", name, cases, "--json").json
    assert mended["linked"]["cases"] == len(others) + 1
    assert "case_messages" not in {each["table"] for each in mended["orphans"]}

    def kept():
        return sum(layer.export.linked_details.height for layer in StoredOperator(settings.parent).layers())

    assert kept() == len(others) + 1
    settings.write_text(settings.read_text().replace('Diagnosis = "text"', 'Diagnosis = "drop"'))
    assert kept() == 0
