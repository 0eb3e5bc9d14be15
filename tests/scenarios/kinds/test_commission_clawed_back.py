from scenarios.business.records import move
from scenarios.kinds.consequences import commission_clawed_back
from tests.scenarios.businesses import ACCOUNT, OTHER, manual, on, voucher


def test_the_agent_repays_its_share_of_the_commission_and_none_of_the_expenses():
    sale = voucher("2025-02-03", receivables=250_000, sales=-250_000)
    bill = voucher("2025-02-07", OTHER, agents_commission=34_000, payables=-34_000)
    facts = commission_clawed_back.Facts(sale, on("2025-03-24"), bill, 12, "repays_half")
    assert commission_clawed_back.position(facts, manual(), on("2025-02-28")) == []
    lines = commission_clawed_back.position(facts, manual(), on("2025-03-31"))
    assert lines == move(15_000, ACCOUNT["supplier_claims"], ACCOUNT["agents_commission"], OTHER)
