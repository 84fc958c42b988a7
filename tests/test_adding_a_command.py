"""The worked example in the architecture page, installed into a copy of the source."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.server import CAMPAIGN, clean_environment

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
def test_three_new_files_make_a_command_with_undo(tmp_path):
    for package in ("campaign", "events", "projections"):
        shutil.copytree(ROOT / package, tmp_path / package)
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    for name, source in re.findall(r"in `(\S+/breath\.py)`.*?```python\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(source, "utf-8")

    def campaign(line):
        environment = clean_environment(CAMPAIGN_DATA=str(tmp_path / "data"))
        return subprocess.check_output([*CAMPAIGN, *line.split()], cwd=tmp_path, env=environment, text=True)

    for line in ("new Road", "do create_character Mira 12 stamina=6 party=yes", "do wound Mira 4"):
        campaign(line)
    assert "Mira catches their breath." in campaign("do catch_breath Mira")
    preview = campaign("undo --preview")
    assert "Mira, stamina: 4 → 2" in preview and "Mira, breathers: 1 → 0" in preview
