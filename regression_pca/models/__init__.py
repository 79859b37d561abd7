"""A spec and a table become an immutable result."""
