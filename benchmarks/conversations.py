"""Memory, CPU and storage of grading many long conversations, with a judge on loopback.

    uv run python -m benchmarks.conversations [--cases 10000] [--like FILE]

FILE is a JSON list of runs from tau-bench, whose conversations are used in turn. Without it they
are made up, to the same size. Exits with 1 if a command fails or needs 400 MB.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.process_cost import cost_of
from benchmarks.speed_server import running

MOST_MEGABYTES = 400


def made_up():
    """Like tau-bench's airline runs: 18 kB in 28 messages, a third of it the system prompt."""
    messages = [{"role": "system", "content": "Change a flight only when the fare allows. " * 143}]
    for n in range(8):
        messages.append({"role": "user", "content": "Please move my flight to Friday. " * 4})
        if n < 6:
            function = {"name": "get_booking", "arguments": json.dumps({"booking": f"B{n}" * 30})}
            flights = [{"flight": f"F{k}", "date": "2024-05-20", "price": 120} for k in range(14)]
            messages += [
                {
                    "role": "assistant",
                    "tool_calls": [{"id": f"call_{n:024}", "function": function}],
                },
                {"role": "tool", "tool_call_id": f"call_{n:024}", "content": json.dumps(flights)},
            ]
        if n < 7:
            messages.append({"role": "assistant", "content": "These flights have seats. " * 14})
    return [{"traj": messages, "reward": reward} for reward in (0.0, 1.0)]


def write_cases(path, count, models):
    """Every text but the system prompt differs from case to case, so nothing else is shared."""
    with path.open("w", encoding="utf-8") as file:
        for n in range(count):
            model = models[n % len(models)]
            messages = [
                one | {"content": f"{one['content']} ({n})"}
                if one.get("content") and one["role"] != "system"
                else one
                for one in model["traj"]
            ]
            file.write(("," if n else "[") + json.dumps(model | {"task_id": n, "traj": messages}))
        file.write("]")


def copies_of(text, database):
    with closing(sqlite3.connect(database)) as db:
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND c.type = 'TEXT'"
        ).fetchall()
        counts = (f'SELECT count(*) FROM "{t}" WHERE instr("{c}", ?)' for t, c in columns)
        return sum(db.execute(query, [text]).fetchone()[0] for query in counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--like", type=Path)
    options = parser.parse_args()
    models = json.loads(options.like.read_bytes()) if options.like else made_up()
    with tempfile.TemporaryDirectory() as folder, running(0) as url:
        cases, workspace = Path(folder, "cases.json"), Path(folder, "workspace")
        write_cases(cases, options.cases, models)
        print(f"{options.cases:,} conversations in {cases.stat().st_size / 1e6:.0f} MB")
        env = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "none", "NO_PROXY": "127.0.0.1"}
        align = ["align", str(cases), "--rubric", "task-completion", "--judge", "openai:judge"]
        for pair in ("conversation=traj", "id=task_id", "human_grade=reward"):
            align += ["--map", pair]
        commands = {
            "align": [*align, "--concurrency", "64"],
            "report --html": ["report", "--html", f"{folder}/report.html"],
            "export": ["export", "--to", f"{folder}/export.jsonl"],
        }
        print("| Command | Status | Seconds | CPU seconds | MB |")
        missed = False
        for name, arguments in commands.items():
            cost = cost_of([*arguments, "--workspace", str(workspace)], env)
            print(f"| {name} | {cost.cells} |", cost.last_words * bool(cost.status), flush=True)
            missed |= bool(cost.status) or cost.megabytes >= MOST_MEGABYTES
        database = workspace / "evenhand.db"
        phrase = max(models[0]["traj"][0]["content"].splitlines(), key=len)[:40]
        print(f"The workspace takes {database.stat().st_size / 1e6:.0f} MB.")
        print(f"The system prompt stands in {copies_of(phrase, database)} of its cells.")
    sys.exit(missed)


if __name__ == "__main__":
    main()
