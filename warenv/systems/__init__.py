"""The rule systems. `catalogue` finds and loads them."""
