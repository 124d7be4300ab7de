"""The framework: the interface of a rule system, and all that the systems share."""
