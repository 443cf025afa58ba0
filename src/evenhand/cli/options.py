"""Arguments and options that several commands share. None means "as configured"."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

JUDGE, AGENT, GATE, OUTPUT = "Judge", "Agent", "Gate", "Output"

Cases = Annotated[
    Path, Argument(metavar="CASES", help="A CSV, TSV, XLSX, JSONL, JSON or YAML file of cases.")
]
RunNumber = Annotated[
    int | None, Argument(metavar="RUN", help="A run's number. Default: the latest.")
]
Workspace = Annotated[
    str | None,
    Option(
        "--workspace",
        metavar="W",
        help="A folder or a postgresql:// URL. Default: .evenhand",
    ),
]
Rater = Annotated[str | None, Option("--rater", metavar="NAME", help="Who is grading.")]
Ratings = Annotated[
    Path | None,
    Option("--ratings", metavar="FILE", help="Human grades to add, by case id."),
]
Map = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="FIELD=COLUMN",
        help='Which column is which field, as in utterance="Customer question". May be repeated.',
    ),
]
MapRatings = Annotated[
    list[str] | None,
    Option("--map-ratings", metavar="FIELD=COLUMN", help="The same, for the file of --ratings."),
]
Repeat = Annotated[
    int | None, Option("--repeat", metavar="N", help="Do each case N times, agent and judge alike.")
]
Sample = Annotated[
    int | None, Option("--sample", metavar="N", help="Run only N cases, drawn at random.")
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Repeat a sample's draw.")]
Resume = Annotated[bool, Option("--resume", help="Finish the last such run.")]
Queue = Annotated[bool, Option("--queue", help="Hand the run to the workspace's workers.")]
DryRun = Annotated[bool, Option("--dry-run", help="Estimate the cost, and make no call.")]
Only = Annotated[
    list[str] | None, Option("--case", metavar="ID", help="Run only this case. May be repeated.")
]
Tags = Annotated[
    list[str] | None,
    Option("--tag", metavar="TAG", help="Run only cases with this tag. May be repeated."),
]

Judge = Annotated[
    str | None,
    Option(
        "--judge",
        metavar="J",
        help="local (default), openai:MODEL, azure:DEPLOYMENT, anthropic:MODEL, ollama:MODEL "
        "or recorded:FILE.",
        rich_help_panel=JUDGE,
    ),
]
Concurrency = Annotated[
    int | None,
    Option("--concurrency", metavar="N", help="Calls to the judge at once.", rich_help_panel=JUDGE),
]
Rpm = Annotated[
    int | None,
    Option("--rpm", metavar="N", help="Calls to the judge a minute.", rich_help_panel=JUDGE),
]
MaxTokens = Annotated[
    int | None,
    Option("--max-tokens", metavar="N", help="The judge's longest reply.", rich_help_panel=JUDGE),
]
Timeout = Annotated[
    float | None,
    Option("--timeout", metavar="SECONDS", help="The wait for one reply.", rich_help_panel=JUDGE),
]
MaxCost = Annotated[
    float | None,
    Option(
        "--max-cost",
        metavar="USD",
        help="Stop before the judge costs more. The run can be resumed.",
        rich_help_panel=JUDGE,
    ),
]
NoCache = Annotated[bool, Option("--no-cache", help="Ask the judge again.", rich_help_panel=JUDGE)]

Agent = Annotated[
    str | None,
    Option(
        "--agent",
        metavar="A",
        help="python:MODULE:FUNCTION, openai:MODEL, a URL, directline, copilot-studio, a name "
        "from evenhand.toml, or none. Leave it out when the cases carry their responses.",
        rich_help_panel=AGENT,
    ),
]
AgentConcurrency = Annotated[
    int | None,
    Option(
        "--agent-concurrency", metavar="N", help="Conversations at once.", rich_help_panel=AGENT
    ),
]
AgentRpm = Annotated[
    int | None, Option("--agent-rpm", metavar="N", help="Messages a minute.", rich_help_panel=AGENT)
]
AgentRph = Annotated[
    int | None, Option("--agent-rph", metavar="N", help="Messages an hour.", rich_help_panel=AGENT)
]
AgentTimeout = Annotated[
    float | None,
    Option(
        "--agent-timeout", metavar="SECONDS", help="The wait for one turn.", rich_help_panel=AGENT
    ),
]

MinPassRate = Annotated[
    list[str] | None,
    Option(
        "--min-pass-rate",
        metavar="P",
        help="The share that must pass on each rubric, such as 0.9 or 90%. RUBRIC=P sets one "
        "rubric's. May be repeated.",
        rich_help_panel=GATE,
    ),
]
MinHumanPassRate = Annotated[
    str | None,
    Option(
        "--min-human-pass-rate",
        metavar="P",
        help="Fail unless spot checks show that people would pass at least this share.",
        rich_help_panel=GATE,
    ),
]
MaxErrors = Annotated[
    int | None,
    Option(
        "--max-errors",
        metavar="N",
        help="Exit with 3 when more cases end in an error.",
        rich_help_panel=GATE,
    ),
]
RequireAligned = Annotated[
    bool,
    Option("--require-aligned", help="Fail unless the verdict is aligned.", rich_help_panel=GATE),
]
RequireValidated = Annotated[
    bool,
    Option(
        "--require-validated",
        help="Fail unless this judge was found aligned on this rubric.",
        rich_help_panel=GATE,
    ),
]
Target = Annotated[
    str | None,
    Option(
        "--target",
        metavar="P",
        help="The linear alignment to reach. Default: 80%.",
        rich_help_panel=GATE,
    ),
]
ExactTarget = Annotated[
    str | None,
    Option(
        "--exact-target", metavar="P", help="An exact alignment to reach too.", rich_help_panel=GATE
    ),
]

Json = Annotated[bool, Option("--json", help="Print one JSON document.", rich_help_panel=OUTPUT)]
EveryCase = Annotated[bool, Option("--all", help="List every case.", rich_help_panel=OUTPUT)]
Details = Annotated[
    bool,
    Option("--details", help="Show every figure, not only the main ones.", rich_help_panel=OUTPUT),
]
Reveal = Annotated[
    bool,
    Option(
        "--reveal",
        help="Show the judge on cases that no one has graded yet.",
        rich_help_panel=OUTPUT,
    ),
]
Junit = Annotated[
    Path | None, Option("--junit", metavar="FILE", help="Write JUnit XML.", rich_help_panel=OUTPUT)
]
Summary = Annotated[
    Path | None,
    Option(
        "--summary",
        metavar="FILE",
        help="Write a Markdown summary for a pull request.",
        rich_help_panel=OUTPUT,
    ),
]
Html = Annotated[
    Path | None,
    Option("--html", metavar="FILE", help="Write one self-contained page.", rich_help_panel=OUTPUT),
]
