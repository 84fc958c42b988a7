"""Working each control of one form by hand, and comparing what the form sends with what it shows."""

import re
from collections import Counter
from itertools import count, product

from tests.browser.every_form.survey import make_of

TYPED = ("text", "search", "textarea", "number", "date", "url")
# Buttons come last, since they may close the form.
CHOSEN = ("select-one", "radio", "checkbox", "range", "button")
WORDS = [*"qzjxkvwybfghmnprtu", *("".join(each) for length in (2, 3, 4) for each in product("qzjx", repeat=length))]
FIRST_NUMBER = 61
"""Nothing in these campaigns has a number from here to 99, so one that is sent was typed."""
REPEATED = re.compile(r"\b(row|die) ([3-9]|\d\d+)\b")
"""Rows are all alike, and some grow as they are filled in, so two of each are enough."""


def atoms(sent):
    """Every name and value in what was sent, as the text that a control would hold."""
    if isinstance(sent, dict):
        return Counter(map(str.lower, sent)) + atoms(list(sent.values()))
    if isinstance(sent, list):
        return sum(map(atoms, sent), Counter())
    return Counter() if sent is None else Counter([str(sent).lower()])


class Trial:
    """`is_new` says whether a control is still to be tried. Any other is worked only if the form needs it."""

    def __init__(self, walker, place, is_new=lambda control: True, reopen=None):
        self.walker, self.hand, self.place, self.is_new, self.reopen = walker, walker.hand, place, is_new, reopen
        self.faults, self.doubted, self.tried, self.has_sent = set(), set(), [], False
        self.is_checked = False
        # A list each of whose choices has had fields of its own so far, such as the kinds of gear.
        self._leafing = None
        self._begin()

    def _begin(self):
        self.depth, self.id = self.walker.screen["depth"], self.walker.screen["forms"][self.place]["id"]
        self.worked, self.typed, self.sent = set(), {}, None
        self.words, self.numbers = iter(WORDS), count(FIRST_NUMBER)

    @property
    def form(self):
        return next((each for each in self.walker.screen["forms"] if each["id"] == self.id), None)

    @property
    def controls(self):
        return self.form["controls"] if self.form else []

    def now(self, control):
        return next((each for each in self.controls if each["id"] == control["id"]), None)

    def fault(self, control, what):
        self.faults.add(f"“{control['name']}” {what}")

    def run(self):
        self._fill_in()
        # One that sends only changes has closed, if it has nothing to type in.
        self._open_again()
        while control := self._next_choice():
            self._try(control)
            if self._open_again() and self._next_choice():
                self._fill_in()
        if self.tried and not (self.has_sent or self.is_checked):
            self.faults.add("It can't be sent")
        self.faults |= self.walker.errors
        self.walker.errors.clear()
        return self.faults

    def _open_again(self):
        if self.form or not self.reopen:
            return False
        self.reopen()
        self._begin()
        return True

    def _waiting(self, kinds):
        waiting = (each for each in self.controls if each["kind"] in kinds and each["id"] not in self.worked)
        return [each for each in waiting if not REPEATED.search(each["name"])]

    def _next_choice(self):
        tried = {each["name"] for each in self.tried if each["kind"] in CHOSEN}
        choices = [
            each
            for each in self._waiting(CHOSEN)
            if (each["name"] not in tried or each["name"] == self._leafing) and self.is_new(each)
            if not (each["isOn"] and each["kind"] != "checkbox") and len(each["options"]) != 1
        ]
        return min(choices, key=lambda each: CHOSEN.index(each["kind"]), default=None)

    def _fill_in(self):
        """Unfold all, type in the boxes that are new, give the form what else it needs, and send it."""
        while self.form:
            is_stuck = self.form["verb"] and self.form["submitter"] is None
            boxes = self._waiting(TYPED)
            if self.form["folded"]:
                self.walker.press(self.form["folded"][0])
            elif wanted := [each for each in boxes if self.is_new(each) or (is_stuck and not each["value"])]:
                self._type(wanted)
            elif is_stuck and (empty := self._empty_lists()):
                self._work(empty[0])
                if len(empty[0]["options"]) > 2:
                    self.worked.discard(empty[0]["id"])
            elif is_stuck and not self.has_sent and (toggle := self._toggle_to_send()):
                self._work(toggle)
            else:
                self._send()
                return

    def _empty_lists(self):
        """One with nothing to choose waits for another."""
        return [each for each in self._waiting(["select-one"]) if not each["value"] and any(each["options"])]

    def _toggle_to_send(self):
        """One that was tried elsewhere, such as a target, and without which this form may not be sent."""
        toggles = [each for each in self._waiting(CHOSEN) if each["isToggle"] and not each["isOn"]]
        return next((each for each in reversed(toggles) if not self.is_new(each)), None)

    def _type(self, boxes):
        for box in boxes:
            keys = text = self._number_for(box) if box["kind"] == "number" else next(self.words)
            if box["kind"] == "date":
                # Alike in any order. No browser moves on after a 1, and Firefox takes a part once it is left.
                keys, text = ["1", "ArrowRight", "1", "ArrowRight", "1", "ArrowLeft"], "0001-01-01"
            self.worked.add(box["id"])
            self.tried.append(box)
            self.typed[box["id"]] = text
            if self.hand.ask("reach", box["id"]) == "focused":
                self.hand.keys(*keys)
        # A form may have the server check a text, and refuse to send one that makes no sense.
        screen = self.walker.look()
        asked, sent = atoms(screen["asked"]), atoms(screen["sent"])
        self.is_checked |= any(text in asked for text in self.typed.values())
        for box in filter(None, map(self.now, boxes)):
            # One that is sent as it is left is refused, like everything here, and rightly goes back.
            if box["value"] != self.typed[box["id"]] and not sent[self.typed[box["id"]]]:
                self.fault(box, f"holds “{box['value']}” after “{self.typed[box['id']]}” was typed")

    def _number_for(self, box):
        low, high = float(box["min"] or "-inf"), float(box["max"] or "inf")
        fitting = (f"{n:g}" for n in (next(self.numbers), high, high - 1, low) if low <= n <= high)
        return next((text for text in fitting if text != box["value"]), box["value"])

    def _work(self, control):
        """Change a list, a tick box or a slider, or press a button."""
        self.worked.add(control["id"])
        if control["kind"] == "button":
            self.walker.press(control["id"])
            return
        if control["kind"] in ("checkbox", "radio"):
            if not (point := self.hand.ask("aim", control["id"])):
                self.fault(control, "is covered")
                return
            self.hand.click(*point)
        else:
            is_at_end = control["value"] == (control["options"] or [control["max"]])[-1]
            self.hand.ask("reach", control["id"])
            self.hand.keys("ArrowUp" if is_at_end == bool(control["options"]) else "ArrowDown")
        # One that is sent at once is refused, like everything here, and rightly goes back.
        if not self.walker.look()["sent"] and self.now(control) == control:
            self.fault(control, "goes back to what it was")

    def _try(self, control):
        before, sent_before = self.form, self.sent
        self.tried.append(control)
        self._work(control)
        screen = self.walker.screen
        if screen["sent"] and control["kind"] == "checkbox":
            self.has_sent = True
            return
        has_acted = self._try_what_opened() or screen["sent"] or screen["asked"] or screen["focused"] != control["id"]
        if not self.form:
            return
        after, has_reshaped = self.now(control), make_of(self.form) != make_of(before)
        has_reworded = self.form["words"] != before["words"]
        old = {each["id"] for each in before["controls"]}
        new = [each for each in self.controls if each["id"] not in old]
        if new and control["kind"] == "checkbox" and not self.hand.ask("isInSight", new[0]["id"]):
            self.fault(control, f"brings up “{new[0]['name']}” out of sight")
        if control["kind"] == "button":
            if self.form != before:
                self._fill_in()
            elif not has_acted:
                self.fault(control, "does nothing")
            return
        self._fill_in()
        if sent_before and not self.sent and control["kind"] == "checkbox" and self.now(control):
            # The form can't be sent like that, so it counts.
            self._work(after)
            self._fill_in()
        elif self.sent == sent_before and not has_reshaped and (self.sent or not has_reworded):
            self.fault(control, "makes no difference to what is sent")
        elif after and self.sent and sent_before:
            self._compare_choice(after, atoms(sent_before), atoms(self.sent))
        self._leafing = None
        if (
            after
            and has_reshaped
            and after["value"] in after["options"][:-1]
            and control["value"] != after["options"][-1]
        ):
            self._leafing = control["name"]
            self.worked.discard(control["id"])

    def _try_what_opened(self):
        """A dialog that this form opens is tried too, and what it sends counts as sent by this form."""
        if self.walker.screen["depth"] <= self.depth:
            return None
        sent = [self.walker.screen["title"]]
        if self.walker.screen["forms"]:
            inner = Trial(self.walker, 0)
            self.faults |= inner.run()
            sent = inner.sent
        while self.walker.screen["depth"] > self.depth:
            self.walker.close()
        return sent

    def _send(self):
        form, self.sent = self.form, None
        names = Counter(each["name"] for each in self.controls if each["kind"] != "button")
        self.faults |= {f"“{name}” is there twice" for name, times in names.items() if times > 1}
        if form["verb"] is None:
            # With nothing to send, a control must change what is read, or what the device keeps.
            self.sent = [form["words"], form["toCopy"], self.walker.screen["kept"]]
        elif form["submitter"] is not None:
            self.sent = self.walker.press(form["submitter"])["sent"] or self._try_what_opened()
            if self.sent:
                self._compare_typed(form, atoms(self.sent))
        self.has_sent |= bool(self.sent)

    def _compare_typed(self, form, sent):
        boxes = [each for each in form["controls"] if each["kind"] in TYPED]
        shown = Counter(box["value"].lower() for box in boxes)
        for text in self.typed.values():
            is_unmistakable = text in WORDS or (text.isdecimal() and FIRST_NUMBER <= int(text) < 100)
            if is_unmistakable and sent[text] and not shown[text] and text not in form["words"].split():
                self.faults.add(f"“{text}” is sent, but is no longer shown")
        for box in boxes:
            is_lost = box["value"] in self.typed.values() and sent[box["value"]] < shown[box["value"]]
            if is_lost and box["name"] not in self.doubted and not self._is_used_otherwise(box):
                self.fault(box, "is not sent")

    def _is_used_otherwise(self, box):
        """A number may say how many things are sent, and a text may go with a second command once the first is done."""
        self.doubted.add(box["name"])
        if not self.form:
            return False
        if box["kind"] == "number":
            before = self.sent
            self._type([box])
            self._send()
            return self.sent != before
        self.hand.ask("pretendItWorks", True)
        sent = self.walker.press(self.form["submitter"])["sent"]
        self.hand.ask("pretendItWorks", False)
        return len(sent) > 1 and box["value"] in atoms(sent)

    def _compare_choice(self, control, was_sent, is_sent):
        gained, shown = is_sent - was_sent, control["value"].lower()
        if control["kind"] == "checkbox":
            shown, others = str(control["isOn"]).lower(), [str(not control["isOn"]).lower()]
        else:
            others = [each.lower() for each in control["options"]]
        if shown and not gained[shown] and (wrong := [each for each in others if gained[each]]):
            self.fault(control, f"shows {shown} and sends {wrong[0]}")
