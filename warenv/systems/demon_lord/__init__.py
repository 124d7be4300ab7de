"""Quick warfare for Shadow of the Demon Lord."""
