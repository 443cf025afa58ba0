import asyncio
import itertools
import subprocess
import sys
import threading
import uuid
from pathlib import Path

import pytest
from openai.types.chat import ChatCompletionMessage

from evenhand.agents.protocol import AgentError
from evenhand.domain.errors import EvenhandError
from evenhand.domain.response import Source, Turn
from tests.support.agent_server import PARCEL_CARD, agent_from, ask, talk


@pytest.fixture
def module(monkeypatch):
    """Writes a module with a name of its own, and gives that name."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(source, folder=Path()):
        name = f"agent_{uuid.uuid4().hex}"
        folder.mkdir(exist_ok=True)
        (folder / f"{name}.py").write_text(source)
        return name

    return write


@pytest.mark.parametrize(
    "source",
    [
        "def answer(question): return question.upper()",
        "async def answer(question): return question.upper()",
        "def answer(question): yield from question.upper()",
        "async def answer(question):\n for letter in question.upper(): yield letter",
        "class Agent:\n async def __call__(self, q, loud=True): return q.upper()\nanswer = Agent()",
        "answer = str.upper",
    ],
)
def test_any_callable_in_the_current_folder_serves(module, source):
    assert ask(f"python:{module(source)}:answer", "hej").text == "HEJ"


def test_a_path_may_stand_for_the_module_and_a_method_for_the_function(module):
    name = module("class Bot:\n def say(self, q): return q\nbot = Bot()", Path("bots"))
    assert ask(f"python:bots/{name}.py:bot.say", "hej").text == "hej"


def test_a_tables_function_is_found_beside_the_settings(module, tmp_path):
    table = {"type": "python", "function": f"{module('answer = str.upper', Path('top'))}:answer"}
    ((reply,),) = talk(agent_from(table, options={"folder": tmp_path / "top"}), ["a"])
    assert reply.text == "A"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("answer = 4", "no function named 'answer'"),
        ("import not_installed", r"raised ModuleNotFoundError.*not_installed.*line 1"),
        ("def answer(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("def answer(): ...", "first parameter takes the utterance"),
        ("def answer(question, user): ...", "'user'"),
    ],
)
def test_a_function_that_cannot_serve_is_refused_at_once(module, source, words):
    with pytest.raises(EvenhandError, match=words):
        agent_from(f"python:{module(source)}:answer")


def test_a_function_gets_what_its_parameters_name():
    def answer(question, history, variables, conversation_id, context, payload):
        seen.append((history, variables, context, payload, conversation_id))
        return f"re {question}"

    seen = []
    ask(answer, history=(Turn("agent", "Hi"),), variables={"tier": 2}, context="Open 9-5")
    assert seen.pop()[:3] == ([{"role": "assistant", "content": "Hi"}], {"tier": 2}, "Open 9-5")
    talk(agent_from(answer, concurrency=1), ["a", {"size": 42}], ["b"])
    assert [line["content"] for line in seen[1][0]] == ["a", "re a"]
    assert seen[1][3] == {"size": 42}
    assert seen[0][4] == seen[1][4] != seen[2][4]


def test_a_function_may_show_its_sources_topic_tools_and_cards():
    reply = ask(
        lambda question: {
            "text": ["One moment", "Here"],
            "attachments": [PARCEL_CARD["content"]],
            "sources": ["Open 9-5", {"title": "Hours", "content": "Shut on Sundays"}, {"para": 7}],
            "topic": "Hours",
            "tools": ["search", {"function": {"name": "clock"}}],
        }
    )
    assert reply.text == "One moment\n\nHere\n\nParcel 12 shipped\n[Track]"
    assert reply.messages[1].attachments == (PARCEL_CARD,)
    assert reply.sources == (
        Source("Open 9-5"),
        Source("Shut on Sundays", "Hours"),
        Source('{"para": 7}'),
    )
    assert (reply.topic, reply.tools) == ("Hours", ("search", "clock"))


def test_a_returned_transcript_is_not_echoed():
    roles = ("system", "user", "assistant", "user", "tool", "assistant")
    transcript = [{"role": role, "content": str(n)} for n, role in enumerate(roles)]
    assert ask(lambda question: {"messages": transcript}).text == "5"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda q: 1 / 0, r"ZeroDivisionError: division by zero \(test_function.py, line"),
        (lambda q: sys.exit(1), "SystemExit"),
        (lambda q: next(iter(())), "StopIteration"),
        (lambda q: iter([{"content": "Hi"}]), "yielded dict, not text"),
        (lambda q: None, "empty"),
        (lambda q: " \n", "empty"),
        (lambda q: object(), "object, not text"),
        (lambda q: {"result": "Hi"}, "its keys are: result"),
        (lambda q: {"text": "Hi", "attachments": [{"a": object()}]}, "not a JSON object"),
        (lambda q: {"text": "Hi", "tools": [4]}, "tool that has no name"),
    ],
)
def test_a_failing_function_costs_one_case(answer, words):
    with pytest.raises(AgentError, match=words):
        ask(answer)


def test_a_function_that_cancels_its_own_work_costs_one_case():
    async def answer(question):
        raise asyncio.CancelledError

    with pytest.raises(AgentError, match="CancelledError"):
        ask(answer)


@pytest.mark.parametrize(
    "source",
    [
        "def answer(q): threading.Event().wait()",
        "async def answer(q): threading.Event().wait()",
        "async def answer(q): await asyncio.to_thread(threading.Event().wait)",
    ],
)
def test_a_hung_function_does_not_keep_the_process_alive(source):
    script = (
        f"import asyncio, threading\n{source}\n"
        "from evenhand.agents.function import FunctionBackend, Prompt\n"
        "try: asyncio.run(FunctionBackend(answer).send(Prompt(conversation_id='', timeout=0.05)))\n"
        "except Exception: print('gave up')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=90)
    assert (done.returncode, done.stderr, done.stdout.strip()) == (0, b"", b"gave up")


def test_an_async_function_that_blocks_costs_only_its_own_case():
    release = threading.Event()

    async def answer(question):
        if question == "hang":
            release.wait()
        return question

    hung, (answered,) = talk(agent_from(answer, timeout=1), ["hang"], ["hi"])
    release.set()
    assert "blocked without awaiting" in str(hung)
    assert answered.text == "hi"


def test_waiting_behind_calls_that_block_is_no_time_out():
    async def answer(question):
        threading.Event().wait(0.25)
        return question

    replies = talk(agent_from(answer, timeout=1.2), *[["hi"]] * 6)
    assert [reply.text for (reply,) in replies] == ["hi"] * 6


def test_async_calls_overlap_in_one_loop():
    all_here = asyncio.Barrier(3)

    async def answer(question):
        await all_here.wait()
        return question

    assert [r.text for (r,) in talk(agent_from(answer), ["a"], ["b"], ["c"])] == ["a", "b", "c"]


async def endless(piece):
    while True:
        yield piece


@pytest.mark.parametrize("stream", [itertools.repeat, endless])
def test_a_generator_that_never_ends_is_stopped(stream):
    with pytest.raises(AgentError, match="longer than 2,000,000 characters"):
        ask(lambda question: stream("x" * 1000))
    with pytest.raises(AgentError, match="did not finish"):
        ask(lambda question: stream(""), limits={"timeout": 0.05})


CALL = {"id": "c", "type": "function", "function": {"name": "hours", "arguments": '{"day": 1}'}}
USE = {"type": "tool_use", "id": "c", "name": "hours", "input": {"day": 1}}
RESULT = {"type": "tool_result", "tool_use_id": "c", "content": "9-5"}
NINE = {"role": "assistant", "content": "At nine."}


@pytest.mark.parametrize(
    "answer",
    [
        [
            ChatCompletionMessage(role="assistant", tool_calls=[CALL]),
            {"role": "tool", "tool_call_id": "c", "content": "9-5"},
            NINE,
        ],
        {
            "messages": [
                {"role": "user", "content": "When?"},
                {"role": "assistant", "content": [USE]},
                {"role": "user", "content": [RESULT]},
                NINE,
            ]
        },
        {
            "object": "response",
            "tools": [{"name": "on_offer"}],
            "output": [
                {"type": "function_call", "call_id": "c", **CALL["function"]},
                {"type": "function_call_output", "call_id": "c", "output": "9-5"},
                NINE,
            ],
        },
        {"text": "At nine.", "tool_calls": [CALL | {"result": "9-5"}]},
    ],
)
def test_messages_come_with_their_tool_calls(answer):
    reply = ask(lambda question: answer)
    assert (reply.text, reply.tools) == ("At nine.", ("hours",))
    assert reply.conversation == (
        Turn("tool_call", '{"day": 1}', "hours", "c"),
        Turn("tool_result", "9-5", "hours", "c"),
        Turn("agent", "At nine."),
    )


def test_messages_with_no_call_show_that_no_tool_was_used():
    assert ask(lambda question: [NINE]).tools == ()
    assert ask(lambda question: ["At nine."]).tools is None


def test_a_secret_in_a_tools_result_is_hidden(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "0123456789abcdef")
    answer = {"text": "Done.", "tool_calls": [CALL | {"result": "key=0123456789abcdef"}]}
    assert ask(lambda question: answer).turns[1].text == "key=[hidden]"
