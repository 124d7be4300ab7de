"""An optional base for systems whose scenarios have a table for each side, with armies drawn from factions' rosters."""
