SELECT
{{ sums }}
