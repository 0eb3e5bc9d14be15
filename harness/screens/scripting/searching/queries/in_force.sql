in_force AS (
  SELECT *, amount_cents AS total FROM documents
  WHERE status = 'issued' AND kind NOT IN ('order', 'credit_note')
    AND document_id NOT IN (SELECT replaces FROM documents WHERE replaces IS NOT NULL))
