from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix, Remark
from evenhand.web.fixes import with_links


def test_a_page_keeps_the_advice_and_its_number_without_the_flag():
    fault = EvenhandError("A budget of 3 is too small.", Fix("Raise it to 40 or more", budget=40))
    assert with_links(str(fault)) == "A budget of 3 is too small. Raise it to 40 or more."


def test_a_command_becomes_a_link_to_the_page_that_does_the_same():
    message = Remark("It is open.", Fix("Close it first", "calibrate close", 7))
    assert with_links(message) == 'It is open. <a href="/raters/rounds/7">Close it first</a>.'


def test_a_comparison_is_linked_with_both_runs():
    message = Remark(Fix("Compare them", "compare", 3, 4, samples=True))
    assert 'href="/compare?before=3&amp;after=4&amp;samples=yes"' in with_links(message)


def test_only_an_operators_command_is_given_whole():
    message = Remark(Fix("Start one", "worker"), Fix("Read a case", "explain", "c1"))
    assert with_links(message) == "Start one with <code>evenhand worker</code>. Read a case."


def test_users_text_stays_text():
    message = Remark("No <b>--rubric</b>.", Fix("Name <i>", "runs"), Fix("Or <u>", rubric="<s>"))
    assert with_links(message) == (
        'No &lt;b&gt;--rubric&lt;/b&gt;. <a href="/runs">Name &lt;i&gt;</a>. Or &lt;u&gt;.'
    )
