from scenarios.business.records import move
from scenarios.kinds.consequences import debtor_with_two_accounts
from scenarios.kinds.estimates.debts import Debtor, Notice
from tests.scenarios.businesses import ACCOUNT, OTHER, PARTY, manual, on, voucher


def test_a_branchs_debt_is_provided_for_under_its_own_name():
    branch = Debtor(OTHER, (voucher("2025-02-03", OTHER, receivables=50_010, sales=-50_010),))
    facts = debtor_with_two_accounts.Facts(PARTY, (Notice(on("2025-03-24"), 15),), branch, "branch")
    lines = debtor_with_two_accounts.position(facts, manual(), on("2025-03-31"))
    assert lines == move(42_509, ACCOUNT["doubtful_charge"], ACCOUNT["doubtful_allowance"], OTHER)
