import time

import pytest
from azure.core.credentials import AccessToken

from evenhand.domain.errors import EvenhandError, Halt
from evenhand.judges.hosted.providers import PROVIDERS
from evenhand.judges.registry import open_judge
from evenhand.judges.settings import JudgeSettings
from tests.support.asking import ask, ask_all, numbered, question
from tests.support.judge_server import KEY, Fault


@pytest.mark.parametrize(
    ("spec", "variables", "fix"),
    [
        ("openai:m", {}, "Set OPENAI_API_KEY"),
        ("openai:m", {"OPENAI_API_KEY": "sk-one\ntwo"}, "OPENAI_API_KEY holds a line break"),
        ("openai:m", {"OPENAI_BASE_URL": "localhost:8080"}, "OPENAI_BASE_URL is not a web"),
        ("openai:m", {"OPENAI_BASE_URL": "http://localhost:port"}, "OPENAI_BASE_URL is not a web"),
        ("anthropic:m", {"ANTHROPIC_API_KEY": " "}, "Set ANTHROPIC_API_KEY"),
        ("azure:m", {}, "Set AZURE_OPENAI_ENDPOINT"),
        ("azure:m", {"AZURE_OPENAI_ENDPOINT": "http://127.0.0.1"}, "Set AZURE_OPENAI_API_KEY"),
        ("openai", {}, "openai:MODEL"),
        ("opnai:m", {}, "Did you mean openai:MODEL"),
    ],
)
def test_a_bad_set_up_is_found_when_the_judge_is_made(monkeypatch, spec, variables, fix):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(EvenhandError, match=fix):
        open_judge(spec, JudgeSettings())


@pytest.mark.parametrize(
    ("spec", "sent"),
    [
        ("openai:m", {"authorization": f"Bearer {KEY}"}),
        ("azure:m", {"api-key": KEY}),
        ("ollama:m:7b", {}),
    ],
)
def test_each_service_gets_its_own_credential_and_no_other(judge_server, spec, sent):
    ask(spec=spec)
    (request,) = judge_server.requests
    assert {name: value for name, value in request.headers.items() if KEY in value} == sent
    assert request.body["model"] == spec.partition(":")[2]


@pytest.mark.parametrize("spec", ["openai:m", "azure:m", "anthropic:m"])
def test_planning_needs_no_key(spec):
    judge = open_judge(spec, JudgeSettings(), keys_needed=False)
    assert judge.name == spec
    assert judge.estimate_tokens(question()) > 100
    assert judge.cache_key(question())


def test_a_server_of_ones_own_needs_no_key(judge_server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert ask().grade == 4
    assert "authorization" not in judge_server.requests[0].headers


def test_the_address_of_a_whole_route_serves_as_a_base(judge_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{judge_server.url}/v1/chat/completions")
    assert ask().grade == 4


def test_only_openrouter_is_told_not_to_compress(monkeypatch):
    def extra(url):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        return PROVIDERS["openai"]("m", JudgeSettings(), False).extra

    assert extra("https://openrouter.ai/api/v1")["plugins"][0]["enabled"] is False
    assert not extra("http://127.0.0.1/v1")


def test_anthropic_caches_the_instructions(judge_server):
    ask(spec="anthropic:m")
    assert judge_server.requests[0].body["system"][0]["cache_control"] == {"type": "ephemeral"}


DATED = "/openai/deployments/d/chat/completions?api-version=2024-10-21"


@pytest.mark.parametrize(
    ("typed", "version", "path"),
    [
        ("/", "", "/openai/v1/chat/completions"),
        ("/openai/v1/", "", "/openai/v1/chat/completions"),
        ("", "2024-10-21", DATED),
        (DATED, "", DATED),
        ("/openai/responses?api-version=2025-04-01-preview", "", "/openai/v1/chat/completions"),
        ("/models/chat/completions?api-version=2024-05-01", "", "/openai/v1/chat/completions"),
    ],
)
def test_azure_addresses_as_people_paste_them(judge_server, monkeypatch, typed, version, path):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", judge_server.url + typed)
    monkeypatch.setenv("OPENAI_API_VERSION", version)
    assert ask(spec="azure:d").grade == 4
    assert judge_server.requests[0].path == path


@pytest.mark.parametrize(
    ("host", "port"), [("", 11434), ("0.0.0.0", 11434), (":80", 80), ("http://127.0.0.1:9/", 9)]
)
def test_ollama_host(monkeypatch, host, port):
    monkeypatch.setenv("OLLAMA_HOST", host)
    endpoint = PROVIDERS["ollama"]("m", JudgeSettings(), True).client.endpoint
    assert endpoint.address == f"http://127.0.0.1:{port}"


@pytest.fixture
def azure_cli(monkeypatch):
    class SignedIn:
        lifetime, sign_ins = 3600, 0

        def get_token(self, scope):
            assert scope == "https://cognitiveservices.azure.com/.default"
            SignedIn.sign_ins += 1
            return AccessToken(f"entra-token-{self.sign_ins}", int(time.time()) + self.lifetime)

    monkeypatch.setattr("azure.identity.AzureCliCredential", SignedIn)
    return SignedIn


@pytest.mark.parametrize(("lifetime", "tokens"), [(3600, 1), (10, 5)])
def test_an_entra_token_is_shared_until_near_its_end(judge_server, azure_cli, lifetime, tokens):
    azure_cli.lifetime = lifetime
    ask_all(numbered(5), "azure:d", azure_credential="cli")
    sent = {request.headers["authorization"] for request in judge_server.requests}
    assert sent == {f"Bearer entra-token-{n + 1}" for n in range(tokens)}
    assert "api-key" not in judge_server.requests[0].headers


def test_an_identity_without_the_role_is_told_so(judge_server, azure_cli):
    judge_server.script = lambda request: Fault(403, f"No: {request.headers['authorization']}")
    with pytest.raises(Halt, match=r"Bearer \[hidden\].*OpenAI User role"):
        ask(spec="azure:d", azure_credential="cli")


@pytest.mark.parametrize("kind", ["environment", "workload-identity"])
def test_a_credential_that_is_not_set_up_names_its_variables(judge_server, monkeypatch, kind):
    monkeypatch.setenv("AZURE_AUTHORITY_HOST", judge_server.url.replace("http", "https"))
    with pytest.raises(Halt, match=r"Entra sign-in .* failed .* Check AZURE_TENANT_ID"):
        ask(spec="azure:d", azure_credential=kind)
    assert not judge_server.requests
