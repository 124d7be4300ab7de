"""Hordes, with its optional parts."""

from typing import Any

from warenv.game.campaigns import Campaign, Campaigns
from warenv.game.system import Document
from warenv.systems.hordes.core import HordesCore
from warenv.systems.hordes.parts import PARTS
from warenv.systems.hordes.saving import HordesSaving


class HordesCampaigns(Campaigns):
    @staticmethod
    def load(file: Document) -> Campaign[Any]:
        from warenv.systems.hordes.campaign import HordesCampaign  # its tomlkit is slow to import

        return HordesCampaign(file)


class Hordes(HordesCore):
    parts = (*PARTS, HordesSaving, HordesCampaigns)
