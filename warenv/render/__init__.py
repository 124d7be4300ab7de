"""Scenes as text and as pictures."""
