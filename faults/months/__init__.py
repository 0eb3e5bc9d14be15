"""An operator's clean months, cut out of the de-identified books."""
