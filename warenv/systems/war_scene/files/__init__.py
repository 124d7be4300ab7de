"""Rules and scenario files, and their translation into the records that the engine reads."""
