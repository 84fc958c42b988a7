import resource
import tempfile
import time
from pathlib import Path

import click

from tests.faults.test_faults import FAULTS, Trial


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(sorted({fault.__name__ for fault, _ in FAULTS})))
@click.option("--database", type=click.Choice(["sqlite", "postgres"]), help="Default: both.")
@click.option("--seed", default=1, show_default=True)
@click.option("--kills", default=200, show_default=True, help="How often `kills` kills the server.")
def main(names, database, seed, kills):
    """Run the long form of the named faults, or of all, and print a table. The first broken promise ends the run."""
    # This process holds a thousand sockets.
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, 4096), most))
    click.echo("| Fault | Database | Seconds | Figures |\n|---|---|---|---|")
    for fault, kind in FAULTS:
        if (not names or fault.__name__ in names) and database in (None, kind):
            began = time.monotonic()
            with (
                tempfile.TemporaryDirectory() as folder,
                Trial(Path(folder), kind, seed, is_long=True, kills=kills) as trial,
            ):
                figures = "; ".join(f"{name}: {figure:,}" for name, figure in fault(trial).items())
            click.echo(f"| `{fault.__name__}` | {kind} | {time.monotonic() - began:.0f} | {figures} |")


if __name__ == "__main__":
    main()
