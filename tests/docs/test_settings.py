import re
from pathlib import Path

from evenhand.workflows.project.settings import Settings, load_settings
from tests.support.manual import ROOT, blocks

PAGE = "docs/settings.md"


def test_the_example_is_read():
    (text,) = blocks(PAGE, "toml")
    Path("evenhand.toml").write_text(text)
    assert load_settings().min_pass_rate == 0.9


def test_every_setting_is_listed():
    named = set(re.findall(r"`(\w+)`", (ROOT / PAGE).read_text("utf-8")))
    assert set(Settings.model_fields) - named == {"folder"}  # Where the file was found.
