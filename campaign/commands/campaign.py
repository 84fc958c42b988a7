from campaign.fields import Name
from campaign.play.command import Command, Telling, command
from campaign.play.scene import Scene
from campaign.prose import sentence
from events.campaign import CampaignRenamed


@command("rename_campaign")
class RenameCampaign(Command):
    """Give the campaign another name."""

    name: Name

    def decide(self, scene: Scene) -> Telling:
        scene.record(CampaignRenamed(name=self.name))
        return lambda to: sentence(f"The campaign is now called {self.name}")
