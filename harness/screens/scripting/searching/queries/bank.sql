WITH {{ lines }},
{{ cash }},
sides AS (
  SELECT *, 1 AS side, 1 AS items, NULL AS kind FROM cash
  UNION ALL SELECT line_id, account, date, coalesce(r.party, b.party), coalesce(r.amount_cents, b.amount_cents), -1,
    CASE WHEN r.amount_cents IS NULL THEN items ELSE 1 END, kind
  FROM bank_lines b LEFT JOIN remittances r USING (line_id)),
strangers AS (SELECT *, party IS NOT NULL AND sum(side) OVER (PARTITION BY account, cents, party) < 0 AS stranger FROM sides),
compared AS (SELECT *, sum(side) OVER w <> 0 OR bool_or(stranger OR items > 1 OR kind IN ('return', 'retry')) OVER w AS differs
  FROM strangers WINDOW w AS (PARTITION BY account, cents))
SELECT record, account, date, party, cents, items, kind, coalesce(differs, false) AS differs FROM compared WHERE {{ listed }} ORDER BY account, date, record, party, cents
