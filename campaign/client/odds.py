"""Exact odds."""

from campaign.client.topic import AsyncTopic, Topic


class AsyncOdds(AsyncTopic):
    pass


class Odds(Topic):
    pass
