"""The measurements of docs/full-close.md."""
