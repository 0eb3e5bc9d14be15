WITH {{ in_force }}
SELECT document_id, date, party, total FROM in_force, close
WHERE kind = 'expense' AND date <= period_end AND total >= {{ sign_off }} AND text NOT LIKE '%APPROVED%' ORDER BY document_id
