"""The fit of a character's import. An import leaves no record of its own: the next one reads it from the log."""

from events.games.imports import CharacterImported
from projections.fold import rests_on_nothing

rests_on_nothing(CharacterImported)
