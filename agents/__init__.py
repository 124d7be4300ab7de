"""Generals for any rule system."""

from warenv.agents.general import General
from warenv.agents.roster import load_general

__all__ = ["General", "load_general"]
