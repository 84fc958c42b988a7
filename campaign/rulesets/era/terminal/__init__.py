"""What Era adds to the command line: the `arrows` verb, and Q'ort on sheets."""

import click

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import Json, Terminal
from campaign.cli.names import Names
from campaign.cli.output import print_json, print_table, say


@click.command()
@click.argument("archer")
@click.argument("yards", type=click.FloatRange(min=0))
@click.option("--target", metavar="NAME", help="Against this character's armor, if you can see it.")
@click.option("--armor", metavar="NAME", help="Against this armor. Default: none.")
@click.option("--bow", metavar="NAME", help="Default: the only one.")
@with_json
@with_campaign
def arrows(
    connector: Connector,
    archer: str,
    yards: float,
    target: str | None,
    armor: str | None,
    bow: str | None,
    as_json: bool,
) -> None:
    """Rank an archer's arrows for a shot at a range."""
    from campaign.rulesets.era.wire import BestArrowQuery

    with connector.client() as client:
        names = Names(client)
        archer, target = (names.resolve(name, {"x-ref": "character"}) for name in (archer, target))
        best = client.ask(BestArrowQuery(archer, yards, names.resolve(bow, {"x-ref": "item"}), target, armor))
    if as_json:
        print_json(best)
        return
    say(f"At {yards:g} yards, against armor: {best.armor}" if best.arrows else "The quiver is empty.")
    figures = [("", "") if row.refusal else (f"{row.chance:.0%}", f"{row.mean:.2f}") for row in best.arrows]
    print_table(
        ("Arrow", "Count", "Hits", "Mean damage", ""),
        (
            (row.name, row.count, *odds, row.refusal or row.weight)
            for row, odds in zip(best.arrows, figures, strict=True)
        ),
    )


def _qort(character: Json) -> str:
    qort = character.get("qort")
    if not qort or not qort["total"]:
        return ""
    losses = ", ".join(f"{qort[loss]} {loss}" for loss in ("bound", "spent") if qort[loss])
    return f"{qort['available']}/{qort['total']}" + (f" ({losses})" if losses else "")


TERMINAL = Terminal(
    verbs=[arrows],
    columns={"Q'ort": _qort},
    fields=["qort", "qort_recovery", "qort_progression"],
    about_item=lambda item: item.get("enchantment", {}).get("spell"),
)
