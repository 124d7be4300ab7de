"""Generals for any rule system."""

from warenv.agents.general import General
from warenv.agents.lookup import load_general
from warenv.agents.policy import Policy

__all__ = ["General", "Policy", "load_general"]
