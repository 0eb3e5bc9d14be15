"""The tools. A new one is a class in one of these modules, and one line here."""

from collections.abc import Mapping

from harness.tools import acting, reading
from harness.tools.tool import Tool

TOOLS: Mapping[str, type[Tool]] = {
    "get_gl_entries": reading.GetGlEntries,
    "search_bank_transactions": reading.SearchBankTransactions,
    "get_invoice": reading.GetInvoice,
    "get_payment_history": reading.GetPaymentHistory,
    "query_ledger": reading.QueryLedger,
    "read_document": reading.ReadDocument,
    "get_close_status": reading.GetCloseStatus,
    "propose_journal_entry": acting.ProposeJournalEntry,
    "request_approval": acting.RequestApproval,
    "reverse_journal_entry": acting.ReverseJournalEntry,
    "correct_record": acting.CorrectRecord,
    "update_reconciliation": acting.UpdateReconciliation,
    "update_checklist": acting.UpdateChecklist,
    "escalate": acting.Escalate,
    "submit_findings": acting.SubmitFindings,
    "close_period": acting.ClosePeriod,
}
