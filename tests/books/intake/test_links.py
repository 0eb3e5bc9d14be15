import pytest

from books.export import ReadOptions
from books.intake.combining import Layer, combine
from books.mapping import Declared
from tests.ledgers import SHOP, operator_of, read

CASES = {"columns": {"case": "Case no", "client": "Client", "payer": "Funder"}}
VISITS = {"columns": {"service_record": "Visit", "authorisation": "Auth", "date": "Day", "units": "Hours"}}
TEXT = "Case no,Client,Funder,Born,Area\nC-1,Orla Quist,Vantor Mutual,1941-02-03,North side\n"


def linked(text, **classes):
    declared = {"cases": Declared(**CASES, classes=classes), "services": Declared(**VISITS)}
    return read(text, "table.csv", ReadOptions("USD", linked=declared))


def combined(*exports):
    layers = [Layer(f"export{n}", n, export) for n, export in enumerate([read(SHOP), *exports])]
    return combine(layers, operator_of(read(SHOP)).chart(), "USD")


def test_further_columns_are_dropped_unless_they_are_classed():
    assert linked(TEXT).linked_details.is_empty()
    assert ("North side", "detail") in linked(TEXT).identities.rows()
    details = combined(linked(TEXT, Area="text")).books.linked_details
    assert details.select("record", "name", "text").rows() == [("C-1", "Area", "North side")]


def test_words_cannot_be_kept_as_they_are():
    assert "only numbers and dates" in linked(TEXT, Area="keep").refusals[0].cause
    assert linked(TEXT, Born="keep").linked_details["figure"].to_list() == ["1941-02-03"]


def test_a_table_as_people_save_it_reads_the_same():
    untidy = "Visits in March\n\nHOURS;day;Visit;auth\n3,0;13.03.2024;V-1;A-1\n;;;\n"
    clean = "Visit,Auth,Day,Hours\nV-1,A-1,2024-03-13,3\n"
    assert combined(linked(untidy)).books.services.equals(combined(linked(clean)).books.services)


def test_bad_cells_and_repeated_keys_are_refused_by_line():
    export = linked("Visit,Auth,Day,Hours\nV-1,A-1,2024-03-13,1.5\nv-1,A-1,soon,3\n")
    assert [(p.line, p.column) for p in export.refusals] == [(2, "units"), (3, "date"), (3, "service_record")]


def test_a_broken_link_is_reported_by_line_and_its_row_is_kept():
    intake = combined(linked("Visit,Auth,Day,Hours\nV-1,A-77,2024-03-13,3\n"))
    (orphans,) = intake.orphans
    assert (orphans.table, orphans.missing_from, orphans.lines) == ("services", "authorisations", [2])
    assert "A-77" not in str(orphans) and intake.books.services.height == 1


def test_a_later_export_replaces_rows_by_key_and_leaves_the_others():
    first = linked(f"{TEXT}C-2,Ivo Brandt,Vantor Mutual,,\n", Area="text")
    books = combined(first, linked("Case no,Client,Funder\nc-1,Orla Quist,Helm Mutual\n")).books
    assert books.cases["payer"].to_list() == ["Vantor Mutual", "Helm Mutual"] and books.linked_details.is_empty()


def test_a_declaration_names_the_fields_that_it_lacks():
    with pytest.raises(ValueError, match="lack payer"):
        operator_of(linked={"cases": {"columns": {"case": "Case no"}}})
