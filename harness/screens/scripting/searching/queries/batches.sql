WITH {{ lines }},
{{ cash }}
SELECT line_id, amount_cents - sum(cents) AS difference
FROM (VALUES {{ sets }}) AS sets(line_id, vouchers) JOIN bank_lines b USING (line_id)
JOIN cash ON list_contains(vouchers, record) AND cash.account = b.account
GROUP BY line_id, amount_cents ORDER BY line_id
