"""Hunting degenerate strategies: search, confirm, blame, describe."""
