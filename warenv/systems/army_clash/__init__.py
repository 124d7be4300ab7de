"""Armies that march on a hex map, and clash with pools of dice."""
