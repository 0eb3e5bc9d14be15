"""Tables in CSV, TSV, XLSX and Parquet files: their cells, their presets, and what each kind of table holds."""
