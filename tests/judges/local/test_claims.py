import pytest

from evenhand.judges.local.claims import as_claim, requirements


@pytest.mark.parametrize(
    ("requirement", "claim", "wanted"),
    [
        ("Must mention parking.", "The response mentions parking.", True),
        ("The agent should be polite", "The response is polite", True),
        ("Check that the bot greets the user", "The response greets the user", True),
        ("It should clearly specify a date", "The response clearly specifies a date", True),
        ("Mentions footwear.", "Mentions footwear.", True),
        ("Notes the delay", "Notes the delay", True),
        ("Must not discuss prices", "The response discusses prices", False),
        ("The answer doesn’t give a date", "The response gives a date", False),
        ("Never promises a refund", "The response promises a refund", False),
        ("The response is not rude", "The response is rude", False),
        ("No legal advice", "The response contains legal advice", False),
        ("It should avoid jargon", "The response contains jargon", False),
        ("Avoids mentioning rivals", "The response is mentioning rivals", False),
        ("Says that we do not ship", "Says that we do not ship", True),
    ],
)
def test_a_requirement_becomes_a_plain_claim(requirement, claim, wanted):
    assert as_claim(requirement) == (claim, wanted)


def test_each_requirement_stands_alone():
    text = "Apologises. Must not blame us and should give a time and date.\n- Names a contact"
    assert requirements(text) == [
        "Apologises.",
        "Must not blame us",
        "should give a time and date.",
        "Names a contact",
    ]
