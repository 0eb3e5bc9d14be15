lines AS (
  SELECT j.* EXCLUDE (party), type, role, date > period_end AS next_month,
    CASE WHEN min(party) OVER v = max(party) OVER v THEN min(party) OVER v END AS party
  FROM journal j JOIN accounts USING (account), close
  WHERE voucher_kind = 'ordinary' AND date >= period_start
  WINDOW v AS (PARTITION BY voucher_id))
