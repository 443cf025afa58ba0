"""Runs, and the cases, responses and judgements that they point at."""

from sqlalchemy import Column, Float, ForeignKey, Index, Integer, Table, Text

from evenhand.domain.case import Case
from evenhand.domain.judgement import Judgement
from evenhand.domain.response import Reply, Turn
from evenhand.domain.result import StepResult
from evenhand.domain.run import Plan
from evenhand.store.tables.base import Document, Moment, Prose, metadata

CASE_DOCUMENT = Document(Case)

# Cases, responses and prompts are keyed by their content, so that runs share them.
cases = Table(
    "cases",
    metadata,
    Column("key", Text, primary_key=True),
    Column("utterance", Prose, nullable=False),
    Column("body", CASE_DOCUMENT, nullable=False),
)

responses = Table(
    "responses",
    metadata,
    Column("key", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False, index=True),
    Column("case_id", Prose, nullable=False),
    Column("case_group", Prose),
    Column("created_at", Moment, nullable=False),
    Column("utterance", Prose, nullable=False),
    Column("text", Prose, nullable=False),
    Column("expected_response", Prose),
    Column("context", Prose),
    Column("history", Document(tuple[Turn, ...])),
    Column("whole_fingerprint", Text),  # null in format 0001, which kept only the words
    Column("turns", Document(tuple[Turn, ...])),
    Column("opening", Prose),  # the user's first message, where that is not the utterance
)

# A judge's instructions, and the system prompts of conversations.
prompts = Table(
    "prompts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("instructions", Prose, nullable=False),
)

judgements = Table(
    "judgements",
    metadata,
    Column("id", Text, primary_key=True),
    Column("cache_key", Text, index=True),  # null for an error, which is never served again
    Column("paid_by_run", Integer, index=True),
    Column("model", Prose),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("answer", Document(Judgement), nullable=False),  # without its prompt
    Column("prompt_key", ForeignKey("prompts.key")),
    Column("prompt_case", Prose),
    Column("cached_input_tokens", Integer),
    Column("usd", Float),  # null for an unknown price
    Column("prompt_opening_key", Text),  # in `prompts`: what comes before `prompt_case`
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Prose, nullable=False),
    Column("signature", Text, nullable=False, index=True),  # what --resume looks for
    Column("plan", Document(Plan), nullable=False),
    Column("judge_name", Prose, nullable=False),
    Column("status", Text, nullable=False),
    Column("stopped_by", Prose),
    Column("rerun_of", ForeignKey("runs.id")),
    Column("created_at", Moment, nullable=False),
    Column("finished_at", Moment),
)

run_rubrics = Table(
    "run_rubrics",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("rubric_version_id", ForeignKey("rubric_versions.id"), primary_key=True),
)

# A trial is one case in one repeat: one conversation, with a result for each rubric.
replies = Table(
    "replies",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("trial", Integer, primary_key=True),
    Column("turns", Document(tuple[Reply, ...]), nullable=False),
)

# Every row is written when the run is planned, and gets its outcome later.
results = Table(
    "results",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("trial", Integer, nullable=False),
    Column("repeat", Integer, nullable=False),
    Column("case_key", ForeignKey("cases.key"), nullable=False),
    Column("case_id", Prose, nullable=False),
    Column("case_group", Prose),
    Column("type", Text, nullable=False),
    Column("rubric_version_id", ForeignKey("rubric_versions.id")),
    Column("criterion", Prose),
    Column("passing_grade", Integer),
    Column("response_key", ForeignKey("responses.key"), index=True),
    Column("agent_seconds", Float),
    Column("outcome", Text),
    Column("grade", Integer),
    Column("raw_grade", Integer),
    Column("judgement_id", Text),
    Column("rationale", Prose),
    Column("error", Prose),
    Column("score", Float),
    Column("steps", Document(tuple[StepResult, ...])),
    Index(None, "run_id", "trial"),
    Index(None, "case_key"),
)
