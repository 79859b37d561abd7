"""A result becomes charts, tables and sentences, described once for the page, the report and the terminal."""
