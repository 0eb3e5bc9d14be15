"""PDF, XLSX, DOCX and mail, read to the bottom."""
