"""The browser table and its JSON API."""
