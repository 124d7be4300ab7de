"""PettingZoo, Gymnasium and batch adapters, the same for every rule system."""
