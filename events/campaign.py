from typing import Literal

from events.catalog import Event, event
from events.marks import Public

RuleSet = Literal["era", "levels", "other"]


@event("campaign_created")
class CampaignCreated(Event):
    name: Public[str]
    rules: Public[RuleSet]


@event("campaign_renamed")
class CampaignRenamed(Event):
    name: Public[str]
