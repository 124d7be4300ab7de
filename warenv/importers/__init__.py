"""Readers of spreadsheets, 5e monsters and Tiled maps. They know no rule system."""
