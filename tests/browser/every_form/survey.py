"""Finding every form that a seat is offered, by pressing every button on the way."""

import re
from collections import deque
from typing import NamedTuple

LONGEST_ROUTE = 5
FEW_CONTROLS = 2
"""Forms with no more may look the same and have nothing to do with each other."""


class Step(NamedTuple):
    name: str
    letter: str = ""
    """What is typed first, in a list that is searched."""


class Found(NamedTuple):
    link: str
    route: tuple[Step, ...]
    """It starts with a tab, so that it can be taken from any view."""
    place: int
    """Among the forms that are on screen there."""
    form: dict
    family: int
    """Shared by forms that are mostly the same, as an attack is for two characters."""
    is_in_dialog: bool


def plain(name):
    return re.sub(r"\d+", "#", name)


def make_of(form):
    """Forms of the same make are one form, whoever they are about."""
    return plain(form["verb"] or ""), tuple((each["kind"], plain(each["name"])) for each in form["controls"])


class Survey:
    """One survey may go through several campaigns and seats. It notes a form only where it first meets its make."""

    def __init__(self):
        self.found, self.errors, self._dead_ends = {}, set(), set()

    def walk(self, hand, link):
        """Breadth first, for the shortest routes."""
        self.hand = hand
        self.hand.open(link)
        tabs = self.hand.ask("look")["tabs"]
        self._pressed = {(None, name) for name in tabs}
        waiting = deque(((Step(name),), None, None) for name in tabs)
        toggle = None
        while waiting:
            route, button, before = waiting.popleft()
            screen = self._scout(link, route)
            if not screen or (before and screen["view"] == before["view"] and not screen["depth"]):
                self._dead_ends.add(button)
            # A toggle stays as it was left, and may change what the button after it does.
            toggle, last_toggle = (route if before and route[-1].name in before["toggles"] else None), toggle
            if last_toggle and not toggle and last_toggle[:-1] == route[:-1]:
                route = (*last_toggle, route[-1])
            # In the past, and through another's eyes, nothing can be sent.
            if not screen or screen["isLooking"]:
                continue
            self.errors.update(screen["errors"])
            for place, form in enumerate(screen["forms"]):
                make = (
                    make_of(form),
                    len(form["controls"]) <= FEW_CONTROLS and screen["depth"] and plain(route[-1].name),
                )
                if make not in self.found:
                    self.found[make] = Found(link, route, place, form, self._family_of(form), screen["depth"] > 0)
            if len(route) < LONGEST_ROUTE:
                waiting += (((*route, step), button, screen) for step, button in self._new_steps(screen))

    def _family_of(self, form):
        verb, controls = make_of(form)
        for ((other_verb, others), _), found in self.found.items():
            shared = len({*controls} & {*others})
            if other_verb == verb and shared > max(FEW_CONTROLS, len({*controls} | {*others}) / 2):
                return found.family
        return len(self.found)

    def _scout(self, link, route):
        if screen := self.hand.ask("scout", route):
            return screen
        self.hand.open(link)
        return self.hand.ask("scout", route)

    def _new_steps(self, screen):
        """A button is pressed once on the page, and once in each dialog that offers other things. One that only acts
        is not pressed again in another campaign."""
        letters = {name: "" for name, _ in screen["ways"]}
        setting = frozenset(map(plain, letters)) if screen["depth"] else None
        if screen["finder"] is not None and (setting, None) not in self._pressed:
            self._pressed.add((setting, None))
            letters = self.hand.ask("searchable") | letters
        for name, letter in letters.items():
            button = setting, name if re.search(r"[^\W\d]", name) else plain(name)
            if button not in self._pressed and button not in self._dead_ends:
                self._pressed.add(button)
                yield Step(name, letter), button
