"""Plain helpers that know no game: errors, limits, names, and reading, checking and writing files."""
