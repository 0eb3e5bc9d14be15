SELECT service_id, s.date, s.units, authorisation_id, a.case_id, payer, a.service, first_day, last_day, a.units - used_units AS units_left,
  claim_id, c.case_id AS claim_case, c.units AS claim_units, rate_cents, amount_cents, reference
FROM services s JOIN authorisations a USING (authorisation_id) JOIN cases ON cases.case_id = a.case_id
FULL JOIN claims c USING (service_id) ORDER BY authorisation_id, s.date, service_id, claim_id
