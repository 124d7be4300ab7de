"""Matches between generals, and what they show about the rules."""
