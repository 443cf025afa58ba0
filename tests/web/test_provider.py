import pytest
from joserfc.jwk import RSAKey

from evenhand.domain.errors import EvenhandError
from evenhand.web.provider import configured_provider
from evenhand.web.site import Site
from evenhand.workflows.accounts.users import set_disabled
from evenhand.workflows.project.settings import Settings
from tests.support.accounts import BY, invited
from tests.support.oidc_provider import CLIENT_ID, CLIENT_SECRET, OidcProvider
from tests.support.pages import words
from tests.support.web import client_for, serving


@pytest.fixture
def provider(monkeypatch):
    with OidcProvider() as provider:
        monkeypatch.setenv("EVENHAND_OIDC_ISSUER", provider.issuer)
        monkeypatch.setenv("EVENHAND_OIDC_CLIENT_ID", CLIENT_ID)
        monkeypatch.setenv("EVENHAND_OIDC_CLIENT_SECRET", CLIENT_SECRET)
        monkeypatch.setenv("no_proxy", "*")
        yield provider


@pytest.fixture
def site(workspace, provider):
    return Site(store=workspace, settings=Settings(), provider=configured_provider())


@pytest.fixture
def ann(client, workspace):
    """She has joined with the provider's account, and signed out."""
    client.get("/sign-in/provider", params={"code": invited(workspace, "Ann")}).raise_for_status()
    client.cookies.clear()


def is_signed_in(client):
    return client.get("/account").url.path == "/account"


def way_back(client):
    """Where the provider sends the browser."""
    there = client.get("/sign-in/provider", follow_redirects=False).headers["Location"]
    return client.get(there, follow_redirects=False).headers["Location"]


def test_in_a_browser_one_joins_and_later_signs_in_with_a_work_account(page, workspace):
    page.goto(f"/join?code={invited(workspace, 'Ann')}")
    page.get_by_role("link", name="Continue with your work account").click()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in")
    page.goto("/account")
    page.get_by_role("link", name="Sign in with your work account").click()
    assert page.get_by_role("heading", level=1).inner_text() == "Ann"
    assert page.get_by_label("Current password").count() == 0


def test_only_the_subject_says_who_it_is(client, provider, ann):
    provider.subject, provider.claims = "someone-else", {"name": "Ann", "email": "Ann"}
    assert "has no access here" in words(client.get("/sign-in/provider"))
    assert not is_signed_in(client)


def test_the_same_subject_at_another_issuer_is_someone_else(workspace, monkeypatch, ann):
    with OidcProvider() as other:
        monkeypatch.setenv("EVENHAND_OIDC_ISSUER", other.issuer)
        site = Site(store=workspace, settings=Settings(), provider=configured_provider())
        with serving(site) as address, client_for(address) as client:
            assert "has no access here" in words(client.get("/sign-in/provider"))


@pytest.mark.parametrize(
    "claims", [{"nonce": "other"}, {"aud": "other"}, {"iss": "http://other"}, {"exp": 1}, None]
)
def test_an_id_token_that_is_not_for_this_sign_in_is_refused(client, provider, ann, claims):
    if claims:
        provider.claims = claims
    else:
        provider.key = RSAKey.generate_key(2048, {"kid": "one"})
    assert "Signing in through your organisation failed" in words(client.get("/sign-in/provider"))
    assert not is_signed_in(client)


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(client, address, ann):
    back = way_back(client)
    with client_for(address) as other:
        assert "began in another browser" in words(other.get(back))
        way_back(other)
        assert "began in another browser" in words(other.get(back))
    client.get(back)
    assert is_signed_in(client)
    assert client.get(back).status_code == 400


def test_a_code_is_no_use_without_its_verifier(client, address, ann):
    with client_for(address) as other:
        code = way_back(other).partition("&")[0]
    state = way_back(client).partition("&")[2]
    assert "invalid_grant" in words(client.get(f"{code}&{state}"))


def test_one_account_cannot_be_two_users(client, workspace, ann):
    code = invited(workspace, "Bo")
    assert "already signs in here as Ann" in words(client.get(f"/sign-in/provider?code={code}"))
    assert "Welcome, Bo" in words(client.get(f"/join?code={code}"))


def test_a_link_from_elsewhere_first_shows_whose_invitation_it_is(client, workspace):
    link = f"/sign-in/provider?code={invited(workspace, 'Bo')}"
    assert "Welcome, Bo" in words(client.get(link, headers={"Sec-Fetch-Site": "cross-site"}))


def test_a_disabled_user_stays_out(client, workspace, ann):
    set_disabled("Ann", True, by=BY, workspace=workspace)
    assert "has no access here" in words(client.get("/sign-in/provider"))


def test_a_provider_that_is_down_or_says_no_is_explained(client, provider, ann):
    state = way_back(client).partition("&")[2]
    assert "(access_denied)" in words(client.get(f"/sign-in/callback?error=access_denied&{state}"))
    back = way_back(client)
    provider.stop()
    assert "(ConnectError)" in words(client.get(back))


@pytest.mark.parametrize(
    ("issuer", "fix"),
    [
        ("", "needs both"),
        ("http://login.example/x", "https://"),
        ("https://login.example/common/v2.0", "one tenant"),
    ],
)
def test_settings_that_cannot_work_are_refused_at_the_start(monkeypatch, issuer, fix):
    monkeypatch.setenv("EVENHAND_OIDC_ISSUER", issuer)
    monkeypatch.setenv("EVENHAND_OIDC_CLIENT_ID", CLIENT_ID)
    with pytest.raises(EvenhandError, match=fix):
        configured_provider()
