"""Finding degenerate strategies: searching, confirming, blaming a rule, and describing."""
