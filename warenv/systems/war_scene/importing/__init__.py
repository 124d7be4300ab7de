"""Imported units and maps as War Scene files."""
