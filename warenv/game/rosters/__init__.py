"""What the rule systems besides the War Scene have in common: files, mustering, generals, saving and design."""
