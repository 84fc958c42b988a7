"""An import leaves nothing of its own in the state. The next one reads it from the log."""

from events.games.imports import CharacterImported
from projections.fold import rests_on_nothing

rests_on_nothing(CharacterImported)
