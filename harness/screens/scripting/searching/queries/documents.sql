WITH {{ lines }},
{{ in_force }},
marked AS (SELECT *, type IN ('income', 'expense') OR account = {{ capital }} AS cost FROM lines),
sides AS (
  SELECT voucher_id AS record, 1 AS side, date, next_month, party,
    sum(amount_cents) FILTER (cost OR role = 'tax')::BIGINT AS cents,
    abs(coalesce(sum(amount_cents) FILTER (role = 'tax' AND NOT cost), 0))::BIGINT AS tax
  FROM marked GROUP BY voucher_id, date, next_month, party
  HAVING sum(amount_cents) FILTER (cost) <> 0 AND NOT bool_or(account IN (SELECT balance_account FROM schedules))
    AND NOT (bool_or(account IN ({{ undocumented }})) AND bool_or(role = 'cash') IS TRUE AND count(DISTINCT account) = 2)
  UNION ALL SELECT string_agg(document_id, ' ' ORDER BY document_id), -1, min(date), min(date) > min(period_end), min(party),
    sum(CASE WHEN kind IN ('expense', 'income_refund') THEN total ELSE -total END)::BIGINT,
    sum(coalesce(tax_cents, round(total * tax_percent / (100 + tax_percent))))::BIGINT
  FROM in_force, close GROUP BY coalesce(part_of, document_id))
SELECT record, date, party, cents, tax FROM sides
QUALIFY sum(side) OVER (PARTITION BY party, cents, tax, next_month) <> 0 ORDER BY party, date, record
