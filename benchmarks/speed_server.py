"""A judge and an agent on loopback that answer after a fixed delay."""

import asyncio
import json
import subprocess
import sys
from contextlib import contextmanager

from aiohttp import web

RATIONALE = "It answers the question, and says what to bring and why. " * 6
ANSWER = {"grade": 4, "rationale": RATIONALE, "reason": "Sound.", "pass": True, "score": 1.0}


@contextmanager
def running(delay):
    """Yields the address of both, in a process of their own."""
    command = [sys.executable, __file__, str(delay)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.terminate()


def message_for(body):
    """Whatever the client asked for: a tool call or a schema, with the properties it names."""
    if "tools" in body:
        tool = body["tools"][0]["function"]
        call = {"name": tool["name"], "arguments": filled(tool["parameters"])}
        return {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": call}]}
    return {"content": filled(body["response_format"]["json_schema"]["schema"])}


def filled(schema):
    answer = {name: ANSWER[name] for name in schema["properties"]}
    if "grade" in answer:
        answer["grade"] = min(answer["grade"], max(schema["properties"]["grade"].get("enum", [5])))
    return json.dumps(answer)


async def serve(delay):
    calls = 0

    async def judge(request):
        nonlocal calls
        calls += 1
        body = await request.json()
        await asyncio.sleep(delay)
        message = {"role": "assistant", **message_for(body)}
        finish = "stop" if message["content"] else "tool_calls"
        return web.json_response(
            {
                "id": "1",
                "object": "chat.completion",
                "created": 1,
                "model": body["model"],
                "choices": [{"index": 0, "message": message, "finish_reason": finish}],
                "usage": {"prompt_tokens": 900, "completion_tokens": 8, "total_tokens": 908},
            }
        )

    async def agent(request):
        asked = await request.json()
        await asyncio.sleep(delay)
        return web.json_response({"response": f"You asked: {asked['utterance']} Take boots. " * 6})

    async def count(request):
        return web.json_response(calls)

    app = web.Application()
    app.router.add_post("/v1/chat/completions", judge)
    app.router.add_post("/agent", agent)
    app.router.add_get("/calls", count)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(float(sys.argv[1])))
