"""The kinds whose method still gives the right balance at later month ends, with no further voucher or document.

Any other, such as a loan, a stock count or a rate of exchange, needs new facts each month. It arises only in the last.
"""

RUNS_ON = frozenset(
    """
    asset_disposal changed_bank_details cover_after_disposal customer_advance decimal_slide deferred_revenue
    deposit_expensed depreciation depreciation_ends duplicate_invoice foreign_total_at_face future_event
    goods_in_transit goods_on_approval life_revised misclassification omitted_invoice other_entitys_cost
    overlapping_meter_readings payroll_run prepaid_service prepayment_cut_short price_above_contract private_expense
    processor_payout receipt_on_wrong_customer replacement_billed_twice revenue_cancelled revenue_paused
    revenue_starts_late short_delivery sign_reversal sister_recharge stale_cheque supplier_statement transposition
    unapproved_purchase unrecorded_bank_item unused_retainer wrong_period
    """.split()  # noqa: SIM905
)
# A later invoice or payment might be taken to settle one of these, so its parties must have no more dealings.
RUNS_ON_IF_QUIET = frozenset(
    """
    commission_clawed_back debtor_with_two_accounts delivery_not_invoiced doubtful_debt minimum_commitment
    missing_regular_bill volume_rebate warranty_claim
    """.split()  # noqa: SIM905
)
