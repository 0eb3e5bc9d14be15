WITH {{ lines }}
SELECT voucher_id, date, account, amount_cents FROM lines
WHERE NOT next_month AND voucher_id IN (SELECT voucher_id FROM lines WHERE account IN (SELECT balance_account FROM schedules))
ORDER BY voucher_id, line_no
