from pathlib import Path

from markdown_it import MarkdownIt

from evenhand.workflows.grading.round_queue import round_items
from evenhand.workflows.rubrics.browsing import show_rubric


def test_agreed_grades_become_the_human_grade_and_the_reference_set(cli, calibrate, discussed):
    note = "<b>Thin</b>, see [x](http://127.0.0.1/)"
    assert "Recorded 1 agreed grade" in calibrate("agree", input=f"9\n3\n{note}\ns\nq\n").words
    assert cli("report", "--json").json["results"][0]["human_grade"] == 3

    calibrate("reference", "--to", "guide.md")
    page = MarkdownIt().render(Path("guide.md").read_text(encoding="utf-8"))
    assert page.index("3: Acceptable") < page.index("Answer 1.") < page.index("2: Weak")
    assert "&lt;b&gt;Thin&lt;/b&gt;, see [x](http://127.0.0.1/)" in page
    Path("README.md").write_text("Mine.")
    assert "not a grading guide" in calibrate("reference", "--to", "README.md", code=2).words


def test_edits_make_versions_which_the_next_round_uses(calibrate, discussed):
    calibrate("agree", "--case", "c1", "--grade", 3)
    assert "Saved gear@2" in calibrate("promote", "c1").words
    assert "Saved gear@3" in calibrate("clarify", 3, "Right, but generic.").words
    three = show_rubric("gear").rubric.grades[3]
    assert (three.definition, three.example) == ("Right, but generic.", "Answer 1.")

    assert calibrate("again", "--json").json["rubrics"] == ["gear@3"]
    assert {item.rubric.grades[3].example for item in round_items(rater="Ann")} == {None}
    calibrate("start")
    assert {item.rubric.grades[3].example for item in round_items(rater="Ann")} == {"Answer 1."}
