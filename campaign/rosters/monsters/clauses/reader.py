"""Matching a sentence against the patterns of clauses, and what is known so far of the move that it describes."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from campaign.rosters.monsters.moves import Affliction, Move, Outcome, Save, Unparsed
from campaign.rosters.monsters.phrases import (
    CONDITION,
    MONSTER,
    TARGET,
    pattern,
)

Found = re.Match[str]
Rule = Callable[["Reader", Found], None]

_GLUE = pattern(rf"[,;: ]+|(?:and|also|then|in addition|additionally)\b|{TARGET}")
BOUND = (
    rf"until (?:this|the) (?:grapple|poison|curse|condition|effect) ends|for the same duration|for the duration"
    rf"|(?:while|as long as) (?:{TARGET} (?:is|has the) )?{CONDITION}"
    rf"(?: condition| in this way| this way| by {MONSTER})?"
    rf"|(?:an?|the) {CONDITION} (?:target|creature)(?= is| has| takes| can't)"
)
IS_BOUND = pattern(BOUND)
HAS_A_RULE = pattern(
    rf"\d+d\d|\bDC ?\d|{CONDITION}|grappl|restrain|paraly|frighten"
    r"|\b(?:another|second|knocks?|stuns?|blinds?|poisons?)\b"
    r"|\b(?:damage|sav(?:e|es|ing)|hit points?|(?:dis)?advantage|speed|attacks?|AC|dies?"
    r"|checks?|reactions?|exhaustion|penalty|bonus|score|rolls?|can't|cannot|must|unable|instead|lasts?|until|ends?"
    r"|swallow\w*|engulf\w*|attach\w*|fire|ignites?|burn\w*|spells?|resistan\w*|vulnerab\w*|immun\w*|actions?|turns?"
    r"|rounds?|minutes?|hours?|days?|rest|effects?|subjected|trait|curse|disease|regains?|loses?|gains?|fail\w*"
    r"|succe\w*|drops?|affected|becomes?|suffers?|suffocat\w*|asleep)\b"
)


class Reader:
    """Parses sentences into a move. `outcome` is the one being described, or None during a successful save's."""

    def __init__(self, move: Move, rules: Sequence[tuple[re.Pattern[str], Rule]]) -> None:
        self.move, self.rules = move, rules
        self.outcome: Outcome | None = move.hit
        self.awaits: Literal["failure", "second failure"] | None = None
        self.is_bound = False
        self.most_hp: int | None = None
        self.opened: Affliction | None = None
        """The affliction that the current sentence began, if any."""

    def read(self, sentence: str) -> None:
        """Parse one sentence into the move, or raise Unparsed. The move may have been changed by then."""
        self.is_bound, self.opened, at = bool(IS_BOUND.search(sentence)), None, 0
        clauses, last_break = list[tuple[Rule, Found]](), (0, 0)
        while at < len(sentence):
            if clause := next(
                ((rule, found) for each, rule in self.rules if (found := each.match(sentence, at))), None
            ):
                clauses.append(clause)
                at = clause[1].end()
            elif glue := _GLUE.match(sentence, at):
                if clauses and at == clauses[-1][1].end() and sentence.startswith((",", " and "), at):
                    last_break = len(clauses), at
                at = glue.end()
            elif not HAS_A_RULE.search(sentence) and not self.awaits:
                return
            elif IS_BOUND.match(sentence) and last_break[0] and not re.search(r"\b(?:if|unless|or)\b", sentence[at:]):
                # The sentence began by saying how long it all lasts, so the clauses understood so far stand alone.
                del clauses[last_break[0] :]
                self.move.by_hand.append(sentence[last_break[1] :].strip(" ,").removeprefix("and "))
                break
            else:
                raise Unparsed
        for rule, found in clauses:
            rule(self, found)

    @property
    def save(self) -> Save:
        if self.move.save is None:
            raise Unparsed
        return self.move.save

    @property
    def suffered(self) -> Outcome:
        if self.outcome is None or self.awaits:
            raise Unparsed
        return self.outcome

    def lasting(self) -> Affliction:
        """Return the latest affliction, which further clauses describe. Prone is skipped: one just gets up."""
        outcome = self.outcome or self.save.failure
        found = next((each for each in reversed(outcome.afflictions) if each.names != ["prone"]), None)
        if found is None:
            raise Unparsed
        return found

    def affliction(self) -> Affliction:
        """Return the affliction that a new condition or change belongs to, beginning one if need be."""
        afflictions = self.suffered.afflictions
        if self.opened and not (self.opened.duration or self.opened.escape):
            return self.opened
        if self.is_bound and afflictions:
            return self.lasting()
        afflictions.append(opened := Affliction())
        self.opened = opened
        return opened


class Clauses:
    """The patterns of some clauses, each with the rule that reads it. As a decorator, it adds a rule."""

    def __init__(self) -> None:
        self.rules: list[tuple[re.Pattern[str], Rule]] = []

    def __call__(self, *texts: str) -> Callable[[Rule], Rule]:
        def register(rule: Rule) -> Rule:
            self.rules.extend((pattern(rf"(?:{text})(?![\w'])"), rule) for text in texts)
            return rule

        return register
