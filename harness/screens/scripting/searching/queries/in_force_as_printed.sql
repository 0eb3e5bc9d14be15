in_force AS (
  SELECT *, regexp_replace(regexp_extract_all(text, '(?m)^(?:Total|Amount|The sum|Written)[^-0-9]*(-?[0-9][0-9,.]*)', 1)[-1],
    '[,.]', '', 'g')::BIGINT AS total
  FROM documents JOIN originals USING (document_id)
  WHERE status = 'issued' AND kind <> 'order' AND text NOT LIKE '%CANCELLED%'
    AND document_id NOT IN (SELECT replaces FROM documents WHERE replaces IS NOT NULL))
