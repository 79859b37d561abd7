"""A file or a DataFrame becomes typed columns, with notes on how it was read."""
