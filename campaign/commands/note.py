from campaign.fields import Distinct, SeatId, Text
from campaign.play.command import Command, Telling, command
from campaign.play.scene import Scene
from events.note import Noted


@command("note", sent_by="player")
class Note(Command):
    """Write in the log.

    A `secret` note reaches its author and the game masters. Naming seats in `to` makes it a whisper to them.
    """

    text: Text
    secret: bool = False
    to: Distinct[SeatId] | None = None

    def decide(self, scene: Scene) -> Telling:
        if self.secret or self.to:
            scene.keep_secret(self.to or ())
        scene.record(Noted(text=self.text))
        return lambda to: self.text
