"""A small full close, made by hand: March 2024, with five matters to book, a look-alike and one to escalate."""

import datetime
from functools import cache

import polars as pl

from harness.grading.matters import graded_together
from harness.schema import records
from harness.schema.submission import Adjustment, Escalation, Line, Submission
from harness.schema.tables import FULL_CLOSE_TABLES, MANUAL
from harness.schema.task import Task, balances_digest, combine
from tests.harness import papers
from tranches.assembly.writer import assemble

INSTANCE, END = "TASK_00000000000000f4", datetime.date(2024, 3, 31)
NAMES = ["Varnwick Mutual", "Ostrel Power", "Quillon Paper", "Tessaly Freight", "Brannock Tools", "Hollin Estates"]
INSURER, POWER, PAPER, FREIGHT, TOOLS, LANDLORD = PARTIES = [f"PARTY_{n:012x}" for n in range(0xA1, 0xA7)]
BANK, TAX, PREPAID, ACCRUED, PAYABLE, COSTS = "1900", "2600", "1700", "2900", "2400", "6000"
POLICY, METER, RATES = "files/contracts/4821.docx", "files/workpapers/3317.xlsx", "files/mail/9054.eml"
INVOICE, NOTE, DISPUTE, LEASE = (
    "files/bills/1276.pdf",
    "files/deliveries/6630.png",
    "files/mail/7745.eml",
    "files/contracts/2208.pdf",
)

_ROWS = {
    "close": [(INSTANCE, END.replace(day=1), END, "net_result", 50_000, "full_close", 4, 20_000, "EUR", 100)],
    "accounts": [
        (PREPAID, "Prepayments", "asset", None),
        (BANK, "Bank", "asset", "cash"),
        (PAYABLE, "Suppliers", "liability", "payables"),
        (TAX, "Input tax", "liability", "tax"),
        (ACCRUED, "Accruals", "liability", None),
        (COSTS, "Costs", "expense", None),
    ],
    "opening_balances": [(BANK, None, 500_000), (PAYABLE, LANDLORD, -500_000)],
    "journal": [
        (f"V0000{day}", number, END.replace(day=day), account, party, cents, "EUR", None, "Paid", "ordinary")
        for day, (party, paid) in enumerate([(INSURER, 120_000), (PAPER, 10_000), (LANDLORD, 80_000)], 1)
        for number, (account, cents) in enumerate([(COSTS, paid), (BANK, -paid)], 1)
    ],
    "parties": list(zip(PARTIES, NAMES, strict=True)),
    "bank_lines": [("B00001", BANK, END.replace(day=1), -120_000, "VARNWICK MUTUAL", INSURER, None, "payment", 1)],
    "statements": [(BANK, END.replace(day=1), END, 500_000, 290_000, 0)],
}
TASK = Task({name: pl.DataFrame(rows, FULL_CLOSE_TABLES[name], orient="row") for name, rows in _ROWS.items()})


def matter(kind, party, evidence, *postings, **fields):
    return records.MatterOfClose(
        matter_id=f"matter-{kind}",
        kind=kind,
        period="2024-03",
        on_real_vouchers=party in (INSURER, PAPER, LANDLORD),
        evidence=evidence,
        parties=[party],
        lines=[Line(account=account, party=party, amount_cents=cents) for account, cents in postings],
        **fields,
    )


MATTERS = [
    matter("prepayment", INSURER, [POLICY, "V00001"], (PREPAID, 110_000), (COSTS, -110_000)),
    matter("unbilled_power", POWER, [METER], (COSTS, 30_000), (ACCRUED, -30_000), ways=["struck_row"]),
    matter("unclaimed_tax", PAPER, [INVOICE], (TAX, 2_000), (COSTS, -2_000)),
    matter("price_rise", POWER, [RATES], (COSTS, 1_500), (ACCRUED, -1_500)),
    matter("unbilled_delivery", FREIGHT, [NOTE], (COSTS, 7_000), (PAYABLE, -7_000)),
    matter("monthly_rent", LANDLORD, [LEASE], look_alike=True),
    matter("disputed_bill", TOOLS, [DISPUTE], escalate=True),
]


def record_of(matters, task=TASK):
    entries = [
        Adjustment(
            date=END,
            memo="As the manual says",
            evidence=[each.evidence[0] for each in group],
            lines=[line for each in group for line in each.lines],
        )
        for group in graded_together(task, matters)
    ]
    effect = task.effect(line for entry in entries for line in entry.lines)
    raised = [each for each in matters if each.escalate]
    reference = Submission(
        instance_id=INSTANCE,
        findings=[],
        tie_out_cents=task.figure(effect),
        adjustments=entries,
        escalations=[Escalation(record=each.evidence[0], reason="Disputed") for each in raised],
    )
    return records.Record(
        instance_id=INSTANCE,
        split="train",
        level=4,
        family="full_close",
        source=records.Source(operator="OP_0123456789ab", period="2024-03", synthetic=True),
        fault=records.Fault(kind=records.FULL_CLOSE, affected_voucher=None),
        oracle=records.Oracle(
            measure="net_result",
            expected_cents=reference.tie_out_cents,
            restores_source=False,
            reference_submission=reference,
            must_escalate=[records.Matter(kind=each.kind, records=each.evidence) for each in raised],
            matters=matters,
            authored=records.Authored(vouchers=2, period_end_entries=5, parties=3, accounts=1, files=7),
        ),
        final_state_check=records.FinalStateCheck(
            balances_sha256=balances_digest(combine(task.closing_balances, effect))
        ),
        exposure=records.Exposure(vouchers=3, unique_vouchers=3),
    )


RECORD = record_of(MATTERS)
REFERENCE = RECORD.oracle.reference_submission
RIGHT = REFERENCE.model_dump(mode="json")


def entry(*lines, evidence=()):
    postings = [{"account": account, "party": party, "amount_cents": cents} for account, party, cents in lines]
    return {"date": str(END), "memo": "Month end", "evidence": list(evidence), "lines": postings}


@cache
def _files():
    rise = "<style>p {margin: 0}</style><p>The charge is\n<s>10.00</s> 15.00 &amp; due.</p><p>Regards</p>"
    return {
        "task.md": b"Close March.",
        MANUAL: b"Accrue what was used and not billed.",
        POLICY: papers.word(),
        METER: papers.workbook(),
        RATES: papers.mail("New rates", "The charge is 15.00.", rise, rates=papers.pdf("Standing charge 15.00")),
        INVOICE: papers.pdf("Invoice 1276, tax 20.00", ""),
        NOTE: papers.picture(),
        DISPUTE: papers.mail("Our bill", "We dispute the charge."),
        LEASE: papers.pdf("The rent is paid monthly."),
    }


def write_folder(folder):
    for path, data in _files().items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    (folder / "ledger").mkdir()
    for name, frame in TASK.tables.items():
        frame.write_parquet(folder / "ledger" / f"{name}.parquet")
    return folder


def write_tranche(folder):
    assemble(folder / "tranche", "2026-12", [RECORD], {INSTANCE: write_folder(folder / "task")})
    return folder / "tranche"
