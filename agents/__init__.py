"""Generals for any rule system."""

from warenv.agents.general import General
from warenv.agents.policy import Policy
from warenv.agents.roster import load_general

__all__ = ["General", "Policy", "load_general"]
