WITH {{ lines }},
scoped AS (SELECT *, CASE WHEN bool_or(type IN ('income', 'expense') OR account = {{ capital }}) OVER v THEN 'document'
  WHEN bool_or(role = 'cash') OVER v THEN 'bank_line' END AS applies_to FROM lines WINDOW v AS (PARTITION BY voucher_id))
SELECT voucher_id, party, s.account, list(DISTINCT rule_id || ' ' || r.account ORDER BY rule_id || ' ' || r.account) AS allowed
FROM scoped s JOIN coding_rules r USING (party, applies_to)
WHERE role IS DISTINCT FROM 'cash' AND (applies_to = 'bank_line' OR type IN ('income', 'expense'))
GROUP BY ALL HAVING NOT bool_or(r.account = s.account) ORDER BY ALL
