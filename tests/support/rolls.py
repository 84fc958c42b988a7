from campaign.history.rolls import rolls_csv


def rolls_listed(table, seat):
    """The lines of a seat's CSV."""
    return table.read(lambda log: b"".join(rolls_csv(log, seat, table.position))).decode().splitlines()
