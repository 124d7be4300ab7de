"""The rules of play, a module for each part of the rule book."""
