"""The script and the styles that show a battle in a browser."""
