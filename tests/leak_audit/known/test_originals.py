from books.readers import read_export
from books.vocabulary import vocabulary
from leak_audit.known import originals
from leak_audit.known.words import Words
from leak_audit.layers import layers
from leak_audit.layers.known_originals import KnownOriginals
from tests.leak_audit.scans import leaks_in
from tests.ledgers import SHOP, operator_of, read

STATEMENT = """\
:20:1
:25:NL91ABNA0417164300
:28C:1
:60F:C240201EUR0,00
:61:2402050205D12,50NTRFNONREF
:86:Mietkosten Größwang Hausbau
:62F:D240205EUR12,50
"""


def test_a_statement_gives_its_names_and_account_in_the_operators_language(tmp_path):
    (tmp_path / "a.sta").write_text(STATEMENT)
    known = vocabulary("de")
    found = originals.of_operator(operator_of(read(SHOP)), known, [read_export(tmp_path / "a.sta")])
    texts = ["GROSSWANG", "nl91 abna 0417 1643 00", "Mietkosten"]
    assert sorted(leaks_in(texts, [KnownOriginals(found, Words((known,)))])) == texts[:2]


def test_a_reference_in_the_shape_of_a_record_id_is_found_and_an_address_is_no_amount(tmp_path):
    rows = "".join(
        f"1,2024-03-05,Rent,,,{cited},1.00,\n1,2024-03-05,Bank,,,,,1.00\n" for cited in ("K482913", "V00012")
    )
    (tmp_path / "books.csv").write_text(f"voucher,date,account,party,memo,reference,debit,credit\n{rows}")
    export = read_export(tmp_path / "books.csv")
    found = originals.of_operator(operator_of(export), vocabulary(), [export])
    texts = ["Hosting 82.132.248.70", "Rent K482913", "Rent K482914", "Rent V00012", "Hosting 82.132.248,70"]
    assert sorted(leaks_in(texts, layers(found, Words()))) == texts[:2]
