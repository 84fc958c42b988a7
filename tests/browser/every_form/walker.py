"""Taking a route by hand."""


def outline(screen):
    """Screens with the same outline offer the same."""
    return screen["view"], screen["title"], screen["isLooking"], tuple(name for name, _ in screen["ways"])


class Walker:
    def __init__(self, hand, link):
        self.hand, self.link = hand, link
        self.screen, self.errors, self._outlines = None, set(), {}

    def look(self):
        self.screen = self.hand.ask("look")
        self.errors.update(self.screen["errors"])
        return self.screen

    def press(self, id):
        """By its key, since a second tap on one spot is ignored. What takes no focus is clicked."""
        while (reach := self.hand.ask("reach", id)) == "folded":
            self.hand.keys("Enter")
        if reach == "focused":
            self.hand.keys("Enter")
        else:
            point = self.hand.ask("aim", id)
            assert point, f"This can't be reached: {self.hand.ask('markup', id)}"
            self.hand.click(*point)
        return self.look()

    def close(self):
        self.hand.keys("Escape")
        self.look()

    def go(self, route):
        """Its last step is always taken anew. The page is loaded only if it must be, since that is slow."""
        while not (taken := self._part_taken(route[:-1])) and self.screen and self.screen["depth"]:
            self.close()
        if not (self.screen and self._follows(route, taken)):
            self.hand.open(self.link)
            self.look()
            assert self._follows(route, 0), f"A hand can't take the route {route}."

    def _part_taken(self, route):
        here = self.screen and outline(self.screen)
        return next((n for n in range(len(route), 0, -1) if here and self._outlines.get(route[:n]) == here), 0)

    def _follows(self, route, taken):
        for end, (name, letter) in enumerate(route[taken:], taken + 1):
            if letter:
                self.hand.ask("reach", self.screen["finder"])
                self.hand.keys(letter)
                self.look()
            if (id := dict(reversed(self.screen["ways"])).get(name)) is None:
                return False
            self._outlines[route[:end]] = outline(self.press(id))
        return True
