"""Hordes, with its optional parts."""

from warenv.systems.hordes.core import HordesCore
from warenv.systems.hordes.parts import ALL
from warenv.systems.hordes.saving import HordesSaving


class Hordes(HordesCore):
    parts = (*ALL, HordesSaving)
