SELECT coalesce({{ sign }}sum(amount_cents), 0)::BIGINT AS figure FROM (
  SELECT account, amount_cents FROM opening_balances
  UNION ALL SELECT account, amount_cents FROM journal, close WHERE date <= period_end)
JOIN accounts USING (account) WHERE role = {{ role }}
