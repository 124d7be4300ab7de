"""Saved battles: a position as named fields, and the checks that make one safe to play."""
