from pathlib import Path

from tests.support.manual import blocks, follow

PAGE = "docs/conversation-formats.md"


def test_the_example_reaches_the_judge_with_its_failed_call(cli, judge_server, monkeypatch):
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    judge_server.script = lambda request: max(request.schema["properties"]["grade"]["enum"])
    Path("chats.json").write_text(*blocks(PAGE, "json"))
    (printed,) = follow(PAGE, cli).values()
    assert blocks(PAGE, "text")[0].strip() in printed
    assert "Declined" in judge_server.requests[0].prompt
