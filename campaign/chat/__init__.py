"""Posting to a group's chat: which messages are due, Discord's webhook protocol, and the task that posts them."""
