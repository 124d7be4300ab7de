"""What the balance tools need of the War Scene."""
