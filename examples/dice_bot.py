"""A dice bot. Write a note such as `!roll 4d6kh3`, and it rolls for you.

Give it a player's seat, and run it with that link in CAMPAIGN_LINK.
"""

import os

from campaign.client import Client, Problem

with Client(os.environ["CAMPAIGN_LINK"]) as bot:
    for update in bot.follow():
        entry = update.entry
        if entry is None:
            print(f"Listening at {update.state['name']}.", flush=True)
        # A whisper is left alone: the answer would be public.
        elif entry.kind == "note" and entry.text.startswith("!roll ") and not (entry.secret or entry.undone):
            # With a key of its own, a second copy of the bot on the same seat can't roll twice.
            key = f"{update.epoch}-{entry.position}"
            try:
                bot.send({"type": "roll", "expression": entry.text}, key=key)
            except Problem as problem:
                bot.send({"type": "note", "text": f"That can't be rolled. {problem.detail}"}, key=key)
