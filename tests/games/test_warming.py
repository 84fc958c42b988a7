"""The shipped compendium is parsed beside play, and only for a campaign that has it."""

import asyncio

import pytest

from campaign.rulesets.games.compendium import library
from campaign.rulesets.games.files import shipped_file
from campaign.runtime.host import Host
from campaign.settings import Settings
from tests.support.table import Table


@pytest.mark.parametrize(("game", "kinds"), [("2d6", 0), ("d20", len(library.KINDS))])
def test_a_poll_loads_what_a_loaded_campaign_will_want(database, tmp_path, game, kinds):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file(game))
    for cached in (library.shipped_of_a_kind, library._by_words):
        cached.cache_clear()

    async def parsed_before_and_after():
        host = Host(Settings(data=tmp_path), database)
        await host.campaign(table.campaign).refresh()
        before = library.shipped_of_a_kind.cache_info().currsize
        await host._poll()
        await host.wind_down()
        host.storage.close()
        return before, library.shipped_of_a_kind.cache_info().currsize

    assert asyncio.run(parsed_before_and_after()) == (0, kinds)
