"""Searching for the fewest and smallest edits that meet a designer's targets."""
