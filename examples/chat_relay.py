"""Posts what a viewer may see to a Discord webhook, or to any that takes the same JSON.

Run it with a viewer's link in CAMPAIGN_LINK, and the webhook's URL in CHAT_WEBHOOK.
"""

import asyncio
import os

import httpx2

from campaign.client import AsyncClient, as_markdown

LONGEST_MESSAGE = 2000
ATTEMPTS = 10


async def post(chat: httpx2.AsyncClient, text: str) -> None:
    # Escaping disarms each mention, and the empty list tells the chat to ring nobody even so.
    message = {"content": as_markdown(text)[:LONGEST_MESSAGE], "allowed_mentions": {"parse": []}}
    for _ in range(ATTEMPTS):
        answer = await chat.post(os.environ["CHAT_WEBHOOK"], json=message)
        if answer.status_code != 429:
            break
        await asyncio.sleep(float(answer.headers.get("Retry-After", 1)))
    answer.raise_for_status()


async def relay() -> None:
    async with AsyncClient(os.environ["CAMPAIGN_LINK"]) as seat, httpx2.AsyncClient() as chat:
        if (await seat.seats()).you.role != "viewer":
            raise SystemExit("Give the relay a viewer's link. Any other seat hears secrets.")
        async for update in seat.follow():
            if update.entry is None:
                print(f"Relaying {update.state['name']}.", flush=True)
            elif not (update.entry.secret or update.entry.undone):
                await post(chat, update.entry.text)


asyncio.run(relay())
