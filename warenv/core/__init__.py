"""What every rule system builds on: dice, compiled records, files and the `System` interface."""
