"""Commands that many tests begin with."""


def hero(id="mira", **fields):
    return {"type": "create_character", "id": id, "name": id.title(), "hp": 12, "party": True, **fields}


def stranger(id="miller", **fields):
    """Outside the party, and in plain sight."""
    return hero(id, **{"party": False, "hidden": False, **fields})


def lurker(id="gorzag", **fields):
    return hero(id, **{"party": False, **fields})


def arrow(id="a1", owner="mira", grains=300, **fields):
    return gear(id, owner, **{"name": f"{grains}-grain arrow", "kind": "arrow", "grains": grains, **fields})


def gear(id="rope", owner="mira", **fields):
    return {"type": "add_item", "id": id, "owner": owner, "name": id.title(), "kind": "gear", **fields}


def enchanted(*items, spell="returning", **fields):
    return {"type": "enchant", "items": items, "spell": spell, **fields}


def moved(item, place):
    return {"type": "move_item", "item": item, "place": place}


def note(text="All quiet.", **fields):
    return {"type": "note", "text": text, **fields}


def wounded(character="mira", amount=1):
    return {"type": "wound", "character": character, "amount": amount}


def bow(id="bow", owner="mira", draw=50, **fields):
    return gear(id, owner, **{"kind": "bow", "draw": draw, **fields})


def weapon(id="mace", owner="mira", damage="2d6", **fields):
    return gear(id, owner, kind="weapon", damage=damage, **fields)


def in_order(*characters, **fields):
    """An encounter whose order is the one given."""
    participants = [{"character": id, "initiative": str(100 - place)} for place, id in enumerate(characters)]
    return {"type": "start_encounter", "participants": participants, **fields}


HIT = {"attack": [10, 10], "defense": [1, 1]}
MISS = {"attack": [1, 1], "defense": [10, 10]}
