"""What a set of rules favours, with one general commanding both sides."""
