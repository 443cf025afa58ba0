from evenhand.workflows.accounts.change_record import read_record
from tests.support.accounts import invited
from tests.support.sets import write_rubric


def recorded():
    return [(one.action, one.target, one.through) for one in reversed(read_record(50).changes)]


def test_a_command_that_writes_is_recorded_once_there_is_a_team(cli, workspace):
    cli("rubric", "add", write_rubric("early"))
    assert recorded() == []
    invited(workspace, "Ann")
    cli("rubric", "add", write_rubric())
    cli("rubric", "list")
    cli("rubric", "delete", "missing")
    cli("rubric", "delete", "gear")
    assert recorded()[1:] == [
        ("rubric add", "gear.yaml", "command line"),
        ("rubric delete", "gear", "command line"),
    ]
