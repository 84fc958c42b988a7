"""A sheet as it would be, for the pages that make and advance a character."""

from typing import Any

from msgspec import Struct

from campaign.rulesets.games.compendium.proposals import ProposeCharacter, make
from campaign.rulesets.games.compendium.sheets import Advance, Choose
from campaign.rulesets.kit import (
    C,
    Character,
    CharacterCreated,
    Invalid,
    Item,
    Scene,
    parse_command,
    show_part,
)
from campaign.rulesets.kit.common import held_by
from campaign.rulesets.kit.past import Log
from campaign.rulesets.kit.routes import (
    Call,
    LoadedCampaign,
    endpoint,
    where_it_happens,
)
from events.games.compendium import Choice, ChoiceOpened


class SheetPreview(Struct):
    """`opened` has each choice that the command brings, made or not, by its id."""

    character: dict[str, Any]
    items: list[dict[str, Any]]
    opened: dict[str, Choice]


@endpoint("POST", C + "/sheet-preview", "seat", accepts="application/json", takes_turn=True)
async def preview_sheet(call: Call) -> SheetPreview:
    """The sheet that `propose_character`, `advance` or `choose` would lead to, or its refusal. Nothing changes."""
    command = parse_command(await call.json())
    if not isinstance(command, ProposeCharacter | Advance | Choose):
        raise Invalid("Only `propose_character`, `advance` and `choose` have a preview of the sheet.", field="type")

    def tried(scene: Scene) -> str:
        command.require_played(scene)
        if isinstance(command, ProposeCharacter):
            make(scene, command.draft)
            return next(each.character for each in scene.events if isinstance(each, CharacterCreated))
        command.decide(scene)
        return command.character

    def preview(loaded: LoadedCampaign) -> SheetPreview:
        with call.host.storage.database.reading() as connection, loaded.state.journaling():
            id = tried(scene := where_it_happens(command, loaded.scene_for(call.seat, Log(connection, loaded.id))))
            answer = SheetPreview(
                show_part(scene.sight, (Character.collection, id)),
                [
                    shown
                    for item in held_by(scene.state, id)
                    if (shown := show_part(scene.sight, (Item.collection, item)))
                ],
                {each.id: each.choice for each in scene.events if isinstance(each, ChoiceOpened)},
            )
            loaded.state.roll_back()
        return answer

    return await call.campaign.read(preview)
