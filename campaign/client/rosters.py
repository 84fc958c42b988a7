"""Rosters and other spreadsheets."""

from campaign.client.topic import AsyncTopic, Topic


class AsyncRosters(AsyncTopic):
    pass


class Rosters(Topic):
    pass
