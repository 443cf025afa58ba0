from pathlib import Path

import pytest

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rubric import Rubric
from evenhand.formats.catalogue import builtin_rubrics
from evenhand.workflows.rubrics.resolve import find_named, find_rubric
from evenhand.workflows.rubrics.saving import save_rubric


@pytest.fixture
def store(workspace):
    for description in ("First.", "Second."):
        rubric = Rubric(name="House Tone", criterion="manners", description=description)
        save_rubric(rubric, workspace=workspace)
    return workspace


def test_a_name_means_the_latest_version_however_it_is_spelt(store):
    assert find_rubric(store, "house_tone").label == "House Tone@2"
    assert find_rubric(store, " house-tone@1 ").rubric.description == "First."


def test_a_stored_rubric_replaces_the_built_in_one(store):
    assert find_rubric(store, "Relevance") is builtin_rubrics()["relevance"]
    save_rubric(Rubric(name="relevance", description="Ours."), workspace=store)
    assert find_rubric(store, "relevance").rubric.description == "Ours."


def test_a_file_beside_the_cases_comes_first():
    Path("set").mkdir()
    Path("set/r.yaml").write_text("name: near\ndescription: d")
    Path("r.yaml").write_text("name: here\ndescription: d")
    assert find_rubric(None, "r.yaml", beside=Path("set")).name == "near"
    assert find_rubric(None, "r.yaml", beside=Path("elsewhere")).name == "here"


def test_a_new_version_in_a_file_inherits_the_criterion(store):
    Path("r.yaml").write_text("name: house-tone\ndescription: Third.")
    assert find_rubric(store, "r.yaml").criterion_key == "manners"


def test_find_named_reads_no_file():
    Path("r.yaml").write_text("name: here\ndescription: d")
    with pytest.raises(EvenhandError, match="not the file"):
        find_named(None, "r.yaml")


@pytest.mark.parametrize(
    ("reference", "fix"),
    [
        ("house-ton", "Did you mean house-tone?"),
        ("house-tone@3", "Its latest is House Tone@2"),
        ("relevance@1", "is built in"),
        ("missing.yaml", "no such file"),
        ("unstored", "For the file, write unstored.yaml"),
        ("", "Give a .yaml file, or one of house-tone, compare-meaning"),
        ("x" * 5000, "There is no rubric named"),
    ],
)
def test_an_unknown_reference_names_the_fix(store, reference, fix):
    Path("unstored.yaml").touch()
    with pytest.raises(EvenhandError) as raised:
        find_rubric(store, reference)
    assert fix in str(raised.value)
