"""Hilltop, a small dice game, as a plug-in for warenv."""
