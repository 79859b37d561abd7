"""Panels become HTML or text; results become tables, scripts and saved files."""
