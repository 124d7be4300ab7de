"""The D&D War Scene, by Spencer Mueller."""
