"""The Python client. `Client` and `Owner` block, and wrap `AsyncClient` and `AsyncOwner`, which hold the logic."""

from campaign.client.following import Update
from campaign.client.owner import AsyncOwner, Owner
from campaign.client.seat import AsyncClient, Client
from campaign.history.markdown import escape as as_markdown
from campaign.problems import Problem
from projections.views.entry import SeenEntry

__all__ = ["AsyncClient", "AsyncOwner", "Client", "Owner", "Problem", "SeenEntry", "Update", "as_markdown"]
