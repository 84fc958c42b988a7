"""Forks, exports and audio."""

from campaign.client.topic import AsyncTopic, Topic


class AsyncKeeping(AsyncTopic):
    pass


class Keeping(Topic):
    pass
