"""An encounter as one passage: who met whom, for how long, who fell and rose, how it ended, and what was won."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from campaign.history.evening import Evening, Fighter, Moment, Shift, shifts_shown
from campaign.prose import agreeing, counted, listed, sentences, tallied, tallies
from events.gear import ItemAdded
from events.health import CharacterDied, Wounded
from events.parties import PartyMerged
from events.roll import Contested
from events.seat import Seat
from events.sheet import CoinsChanged, ResourceAwarded
from events.turns import EncounterEnded, EncounterStarted
from projections.namesakes import split_name
from projections.views.entry import SeenEntry

_ACTED = "acted"


class Fight:
    """Builds a recap's passage about one encounter, from what the table saw. `add` each of its moments in turn."""

    def __init__(self, evening: Evening) -> None:
        self._evening = evening
        self.fighters: dict[str, Fighter] = {}
        self._purpose = self._led_to = self._last_blow = ""
        self._rounds, self.is_over, self._drew_blood = 0, False, False
        self.is_carried_on = False
        """Whether it ended only because its party merged, and goes on in the other."""
        self._falls: list[str] = []
        self._beaten: dict[str, None] = {}
        self._awards, self._items = Counter[str](), list[str]()

    def add(self, moment: Moment) -> None:
        self.fighters |= {each.id: each for each in moment.newcomers}
        self._rounds, self.is_over = moment.round or self._rounds, moment.ends_an_encounter
        self.is_carried_on = self.is_over and moment.holds(PartyMerged)
        is_news = moment.ends_an_encounter or (moment.may_have_a_heading and moment.holds(EncounterStarted))
        is_news = is_news or any(map(self._may_be_told, moment.shifts))
        if seen := self._evening.seen_by(moment, self._evening.table) if is_news else None:
            self._purpose = _first(seen, EncounterStarted.type).get("purpose", self._purpose)
            self._led_to = _first(seen, EncounterEnded.type).get("led_to", "")
            shown = list(shifts_shown(moment, seen))
            at_the_end = {shift.character: shift.after for shift, _ in shown}
            stay_up = set[str]()
            for shift, event in shown:
                if shift.is_a_heros and shift.before and not shift.after and at_the_end[shift.character]:
                    stay_up.add(shift.character)
                    self._note_a_near_fall(shift.character, _deed_behind(event, seen).get("character"))
                elif shift.character not in stay_up:
                    self._note(shift, event, seen)
            if self.is_over and not self.is_carried_on:
                self.add_spoils(moment)

    def _may_be_told(self, shift: Shift) -> bool:
        """Whether a change of hit points may matter to the passage. After first blood, only falls and rises do."""
        return not (self._drew_blood and shift.before and shift.after) or shift.character in self._beaten

    def add_spoils(self, moment: Moment) -> None:
        seen = self._evening.seen_by(moment, self._evening.table)
        for event in seen.events if seen and seen.kind not in ("buy", "sell") else ():
            if event["type"] == ResourceAwarded.type:
                self._awards[event["resource"]] += event["by"]
            elif event["type"] == CoinsChanged.type:
                self._awards.subtract(event["by"])
            elif event["type"] == ItemAdded.type:
                self._items.append(event["name"])

    def _note_a_near_fall(self, id: str, actor: str | None) -> None:
        """Note a hero who lost all their hit points and got some back within one entry."""
        self._drew_blood = True
        blow = f"a felling blow from {self._name(actor)}" if actor and actor != id else "a felling blow"
        self._falls.append(f"{self._name(id)} stays up through {blow} in round {self._rounds}")

    def _note(self, shift: Shift, event: dict[str, Any], seen: SeenEntry) -> None:
        self._drew_blood |= shift.type == Wounded.type
        name, deed = self._name(shift.character), _deed_behind(event, seen)
        by = self._name(deed["character"]) if deed.get("character") not in (None, shift.character) else None
        when = f"in round {self._rounds}"
        if shift.is_a_heros and shift.type == CharacterDied.type:
            self._falls.append(f"{name} dies {when}")
        elif shift.is_a_heros and shift.before and not shift.after:
            self._falls.append(f"{by} fells {name} {when}" if by else f"{name} goes down {when}")
        elif shift.is_a_heros and shift.after and not shift.before:
            self._falls.append(f"{by} has {name} up again {when}" if by else f"{name} is up again {when}")
        elif shift.after:
            self._beaten.pop(shift.character, None)
        elif shift.before:
            self._beaten[shift.character] = None
            action = deed.get("action")
            blow = f"{f' with {action}' if action else ''}, for {event['amount']} damage" if "amount" in event else ""
            self._last_blow = f"{by} ends it, felling {name}{blow}" if by else f"{name} is the last to fall"

    def told(self) -> str:
        """Return the passage, as plain text."""
        seen = [each for each in self.fighters.values() if not each.is_hidden]
        heroes, foes = ([each.id for each in seen if each.is_a_hero == side] for side in (True, False))
        beaten = [id for id in foes if id in self._beaten]
        is_won = self.is_over and not self.is_carried_on and foes and beaten == foes
        spoils = [f"{amount:,} {name}" for name, amount in self._awards.items() if amount > 0]
        return sentences(
            self._opening(heroes, foes) + (f": {self._purpose}" if self._purpose else ""),
            *self._falls,
            self._last_blow if is_won else beaten and f"{self._kinds(beaten)} {'go' if beaten[1:] else 'goes'} down",
            self._ending() + (f": {self._led_to}" if self._led_to else ""),
            (spoils or self._items) and f"They win {listed([*spoils, *tallies(self._items)])}",
        )

    def unseen(self, gm: Seat) -> str:
        """Return a sentence about the hidden fighters, for the game master's version."""
        hidden = [self._evening.name(id, gm) for id, each in self.fighters.items() if each.is_hidden]
        return sentences(hidden and f"{agreeing(hidden, 'takes', 'take')} part unseen")

    def _opening(self, heroes: list[str], foes: list[str]) -> str:
        if heroes and foes:
            verbs = ("fights", "fight") if self._drew_blood else ("meets", "meet")
            return f"{agreeing(list(map(self._name, heroes)), *verbs)} {self._kinds(foes)}"
        present = list(map(self._name, heroes or foes))
        return f"An encounter begins for {listed(present)}" if present else "An encounter begins"

    def _ending(self) -> str:
        if self.is_carried_on:
            return f"It is still going on in round {self._rounds}, when they come together with the others"
        if self.is_over:
            return f"It is over in {counted(self._rounds, 'round')}"
        return f"It is still going on in round {self._rounds}"

    def _name(self, id: str) -> str:
        return self._evening.name(id, self._evening.table)

    def _kinds(self, ids: Iterable[str]) -> str:
        """List fighters by kind: Orc 1 and Orc 2 are counted together, and one orc alone keeps its number."""
        names = list(map(self._name, ids))
        stems = Counter(split_name(name)[0] for name in names)
        return tallied(stem if stems[stem := split_name(name)[0]] > 1 else name for name in names)


def _deed_behind(event: dict[str, Any], seen: SeenEntry) -> dict[str, Any]:
    """Find who caused an event, and with what action. Actions set off others, but no wound is the victim's doing."""
    before = takewhile(lambda each: each is not event, seen.events)
    deeds = [each for each in before if each["type"] in (_ACTED, Contested.type)] or [_first(seen, Contested.type)]
    victim = event["character"] if event["type"] == Wounded.type else None
    doer = next((id for each in reversed(deeds) if (id := each.get("character")) != victim), None)
    actions = (each for each in deeds if each.get("type") == _ACTED and each["character"] == doer)
    return next(actions, {"character": doer})


def _first(seen: SeenEntry, type: str) -> dict[str, Any]:
    return next((event for event in seen.events if event["type"] == type), {})
