SELECT min(entry_id) AS entry_id, account, party, sum(cents)::BIGINT AS difference FROM (
  SELECT entry_id, account, party, amount_cents AS cents FROM subledger
  UNION ALL SELECT NULL, account, party, -amount_cents FROM opening_balances
  UNION ALL SELECT NULL, account, party, -amount_cents FROM journal, close WHERE date <= period_end)
WHERE account IN (SELECT account FROM subledger) GROUP BY account, party HAVING difference <> 0 ORDER BY account, party
