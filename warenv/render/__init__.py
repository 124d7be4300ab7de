"""Scenes as text and as pictures, and replays of them."""
