"""What the rule systems whose every unit is an agent have in common: files, mustering, generals, saving and design."""
