import json
import re
from pathlib import Path

import pytest

import evenhand
from evenhand.domain.correction import Correction
from evenhand.domain.form import Form
from evenhand.domain.rubric import Rubric
from evenhand.formats.rubric_writing import rubric_yaml
from tests.support.sets import cases

pytestmark = pytest.mark.sqlite_only
GEAR = Rubric(name="gear", description="Fits the place.\n```\nNo code.\n```")


def exported(rubric, **options):
    Path("gear.yaml").write_text(rubric_yaml(rubric), "utf-8")
    return evenhand.rubric.export("gear.yaml", as_="prompt", **options).prompt


def corrected(judge="openai:m", **more):
    grades = {1: 1, 2: 3, 3: 4, 4: 4, 5: 5}
    correction = Correction(judge=judge, rubric_text=GEAR.text_fingerprint, grades=grades, **more)
    return GEAR.replace(correction=correction)


@pytest.mark.parametrize("rubric", [GEAR, corrected(), corrected(asked_for=Form.GRADE)])
def test_the_prompt_and_the_schema_are_those_that_the_judge_is_sent(judge_server, rubric):
    blocks = re.findall(r"^(`{3,})\w+\n(.*?)\n\1$", exported(rubric), re.DOTALL | re.MULTILINE)
    instructions, case, schema = (text for _, text in blocks)
    evenhand.test(cases([4]), "gear.yaml", judge="openai:m", reasons=True)
    [sent] = judge_server.requests
    assert (instructions, json.loads(schema)) == (sent.instructions, sent.schema)
    assert re.search(r"<response-[A-Z]{6}>\n\{\{response\}\}\n</response-", case)


def test_the_correction_is_given_unrounded_and_only_where_it_holds():
    text = exported(corrected(from_score={2: 1, 4: 3.125, 5: 4.55}, asked_for=Form.SCORE))
    assert "- 5 from a score of 4.55\n- 4 from a score of 3.125\n- 2 otherwise" in text
    assert "- 2 becomes 3" in text
    assert "becomes" not in exported(corrected(judge="local"))


def test_it_does_not_replace_another_file_unasked(cli):
    text = exported(GEAR)
    command = ("rubric", "export", "gear.yaml", "--as", "prompt", "--to")
    assert cli(*command, "gear.yaml").code == 2
    assert cli(*command, "gear.md").code == 0
    assert Path("gear.md").read_text("utf-8") == text
