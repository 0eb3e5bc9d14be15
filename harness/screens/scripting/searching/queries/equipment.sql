WITH {{ lines }}
SELECT document_id, d.party, l.amount_cents, voucher_id, lines.account
FROM document_lines l JOIN documents d USING (document_id)
LEFT JOIN lines ON lines.amount_cents = l.amount_cents AND lines.party IS NOT DISTINCT FROM d.party
WHERE description = 'Equipment' ORDER BY ALL
