"""Labelling an entry or a game session with the name of its party."""

from typing import TYPE_CHECKING

from campaign import limits
from projections.views.entry import SeenEntry

if TYPE_CHECKING:
    from campaign.client import Client


def concerns(entry: SeenEntry, party: str | None) -> bool:
    """Whether an entry took place in a party, reached it, or is for everyone."""
    return entry.everyone or party in (entry.party, *entry.other_parties)


class PartyNames:
    """Looks up parties' names. They are empty except for a game master of a campaign that has split."""

    def __init__(self, client: "Client") -> None:
        self._client, you = client, client.seats().you
        self.at_hand, self.open = you.party, you.parties
        self._names, self._is_gm = dict(you.parties), you.role == "gm"

    def of(self, party: str) -> str:
        if self._is_gm and self.at_hand and party not in self._names:
            # A party that has merged or been undone is named only by the entry that formed it.
            formings = self._client.log(kind="form_party", limit=limits.LOG_PAGE)
            formed = (event for entry in formings for event in entry.events if event["type"] == "party_formed")
            self._names = {party: party} | {each["party"]: each["name"] for each in formed} | self._names
        return self._names.get(party, "") if self._is_gm else ""

    def elsewhere(self, entry: SeenEntry) -> str:
        """The name of the party where an entry took place, or "" if the entry concerns the current party."""
        return "" if concerns(entry, self.at_hand) else self.of(entry.party)
