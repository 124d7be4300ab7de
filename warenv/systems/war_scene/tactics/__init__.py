"""What each legal order is worth: the features that networks score, and the scripts that weigh them."""
