import re
from pathlib import Path

import pytest

from scripts import command_reference
from tests.support.manual import FENCE, PAGES, ROOT, lines_of

COMMANDS = dict(command_reference.commands())
RUN_BY_TESTS = {"sh", "python", "toml", "yaml", "csv"}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def invocations(text):
    typed = [t for kind, t in FENCE.findall(text) if kind in ("sh", "console")]
    typed += [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", FENCE.sub("", text))]
    for block in typed:
        for found in re.findall(r"(?:^|[ (])evenhand ([a-z][^|&;)\n]*)", block.replace("\\\n", "")):
            yield from lines_of(found)


def misspelt(words):
    name = " ".join(words[:2]) if " ".join(words[:2]) in COMMANDS else words[0]
    if name not in COMMANDS:
        return [name]
    if hasattr(COMMANDS[name], "commands") and words[1:] and words[1].isalpha():
        return [f"{name} {words[1]}"]
    known = {flag for parameter in COMMANDS[name].params for flag in parameter.opts} | {"--help"}
    return [f"{name} {word}" for word in words if word.startswith("--") and word not in known]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_its_commands_and_flags_exist(page):
    assert [
        fault for words in invocations(page.read_text("utf-8")) for fault in misspelt(words)
    ] == []


def test_a_wrong_command_or_flag_would_be_noticed():
    text = "`evenhand tset`, `evenhand rubric lsit` and\n```sh\nuv run evenhand runs --al\n```"
    found = {fault for words in invocations(text) for fault in misspelt(words)}
    assert found == {"tset", "rubric lsit", "runs --al"}


@every_page
def test_its_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCE.sub("", page.read_text("utf-8"))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@every_page
def test_its_examples_have_a_test(page):
    languages = {kind for kind, _ in FENCE.findall(page.read_text("utf-8"))}
    test = Path(__file__).with_name(f"test_{page.stem.lower().replace('-', '_')}.py")
    assert not languages & RUN_BY_TESTS or test.exists()


def test_the_command_reference_is_current():
    stored = command_reference.PAGE.read_text("utf-8")
    assert stored == command_reference.page(), "Run scripts/command_reference.py."


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_an_example_and_explains_each_option(name):
    command = COMMANDS[name]
    assert f"Example: evenhand {name}" in " ".join(command.help.split())
    assert [parameter.name for parameter in command.params if not parameter.help] == []


@every_page
def test_the_benchmarks_that_it_names_exist(page):
    named = re.findall(r"-m benchmarks\.(\w+)", page.read_text("utf-8"))
    assert [name for name in named if not (ROOT / "benchmarks" / f"{name}.py").exists()] == []
