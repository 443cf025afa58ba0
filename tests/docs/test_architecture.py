import re

from tests.support.manual import ROOT


def test_the_files_that_it_names_exist():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = set(re.findall(r"`(\w+/[\w/]+\.py)`", text))
    assert "workflows/grading/blindness.py" in named
    homes = (ROOT, ROOT / "src/evenhand")
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []
