"""Reports: one HTML page that needs nothing else, and the same figures as JSON and CSV."""
