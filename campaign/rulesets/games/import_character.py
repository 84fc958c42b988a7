"""The `import_character` command. The `heroes` package does the work, and is imported only when it runs."""

from typing import Annotated

from msgspec import Meta

from campaign.rulesets.kit import Command, PictureId, Scene, Telling, called, command, limits

File = Annotated[str, Meta(min_length=1, max_length=limits.CHARACTER_FILE_BYTES, extra={"text": "prose"})]


@command("import_character", label="Import a character", runs_alone=True, most_bytes=limits.ROSTER_BYTES)
class ImportCharacter(Command):
    """Add the character of an exported `file`, given as its text, or update them and keep what play has done.

    This is the command that an uploaded character becomes. A new one joins the party, unless the file or `party` says
    otherwise.
    """

    file: Annotated[File, called("The text of the file")]
    party: Annotated[bool | None, called("In the party")] = None
    portrait: Annotated[PictureId | None, called("A portrait, if they have none")] = None

    def decide(self, scene: Scene) -> Telling:
        from campaign.rulesets.games.heroes.importer import import_character

        return import_character(scene, self.file, self.party, self.portrait)
