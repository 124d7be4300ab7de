"""The `warenv` command."""
