cash AS (
  SELECT voucher_id AS record, account, date, party, sum(amount_cents)::BIGINT AS cents
  FROM lines WHERE role = 'cash' GROUP BY ALL HAVING cents <> 0
  UNION ALL SELECT item_id, account, date, party, amount_cents FROM outstanding_items)
