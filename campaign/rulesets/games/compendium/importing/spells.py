"""Converting a database's spell to a compendium entry."""

import re

from campaign.rulesets.games.compendium.importing.records import Json, given, is_yes, named, paragraphs, texts
from campaign.rulesets.games.compendium.importing.spell_actions import action_in

_MINUTES = {"minute": 1, "hour": 60, "day": 24 * 60}


def is_a_spell(record: Json) -> bool:
    return "school" in record or "casting_time" in record


def spell_from(record: Json) -> Json:
    level = int(record["spell_level"] if "spell_level" in record else record["level"])
    description, higher = paragraphs(record["desc"]), paragraphs(record.get("higher_level"))
    duration, time = named(record.get("duration")).lower(), named(record.get("casting_time")).lower()
    concentration = is_yes(record.get("concentration", record.get("requires_concentration")))
    lasts = re.fullmatch(r"(?:concentration, )?(?:up to )?(\d{1,4}) (minute|hour|day)s?", duration)
    is_at_once = duration == "instantaneous" and not concentration and "reaction" not in time
    facts = {
        "school": named(record.get("school")).lower(),
        "time": re.sub(r"^1 (?=action|bonus|reaction)", "", time),
        "range": named(record.get("range_text") or record.get("range")).lower(),
        "duration": duration,
    }
    body = {
        "lists": _classes(record),
        "facts": given(facts),
        "concentration": concentration,
        "ritual": is_yes(record.get("ritual", record.get("can_be_cast_as_ritual"))),
        "minutes": lasts and int(lasts[1]) * _MINUTES[lasts[2]],
        "action": is_at_once and action_in(description, higher, level),
    }
    wording = paragraphs(description, higher and f"At higher levels: {higher}")
    return {"kind": "spell", "level": level} | given(body | texts(wording))


def _classes(record: Json) -> list[str]:
    """Return the classes that have a spell. Open5e's newer files put the book first, as in srd_wizard."""
    listed = record.get("classes") or (record.get("dnd_class") or "").split(",")
    return list(dict.fromkeys(name for each in listed if (name := named(each).rpartition("_")[2].title())))
