"""What each legal order is worth: the features that scripts and networks score."""
