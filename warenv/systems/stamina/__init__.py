"""Stamina combat: characters on a grid, who pay for what they do with hit dice."""
