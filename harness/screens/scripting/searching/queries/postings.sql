SELECT voucher_id, reference, account, party, amount_cents FROM journal
WHERE voucher_id IN (SELECT voucher_id FROM journal, close WHERE date BETWEEN period_start AND period_end AND reference IN (SELECT reference FROM claims))
ORDER BY voucher_id, line_no
