SELECT coalesce(-sum(amount_cents), 0)::BIGINT AS figure FROM journal JOIN accounts USING (account), close
WHERE type IN ('income', 'expense') AND voucher_kind = 'ordinary' AND date BETWEEN period_start AND period_end
