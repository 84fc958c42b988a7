"""A world of three parties."""

from tests.support.cast import hero


def split_in_three(table):
    """Nia and Ned have gone north, and Sol south. Tam stays in town."""
    table.do("set_calendar", months=[{"name": "Thaw", "days": 30}], year=1, month=1, day=1)
    table.given(*(hero(id) for id in ("nia", "ned", "sol", "tam")))
    table.anna, table.ben, table.cleo, table.dev = (
        table.invite(name, characters=[id])
        for name, id in (("Anna", "nia"), ("Ben", "ned"), ("Cleo", "sol"), ("Dev", "tam"))
    )
    table.do("form_party", id="n", name="North", characters=["nia", "ned"])
    table.do("form_party", id="s", name="South", characters=["sol"])
    table.north, table.south = (table.invite(id, "gm", in_party=id) for id in "ns")
    return table


def texts(chair, **query):
    return [entry.text for entry in chair.log(**query)]
