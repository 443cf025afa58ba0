import pytest

from evenhand.workflows.accounts.change_record import read_record
from evenhand.workflows.accounts.credentials import list_tokens, sessions_of
from tests.support.accounts import caller, member


@pytest.fixture
def admin(address, workspace):
    with caller(address, member(workspace, "Root", "admin")) as client:
        yield client


@pytest.fixture
def ann(address, workspace):
    with caller(address, member(workspace, "Ann")) as client:
        yield client


def statuses(client):
    """Of a page, and of the API."""
    return client.get("/account").status_code, client.get("/api/v1/me").status_code


def test_a_new_role_holds_at_once_for_sessions_and_tokens(admin, ann):
    for role, status in (("maker", 200), ("rater", 403)):
        admin.post("/users/role", data={"name": "Ann", "role": role})
        assert ann.get("/runs").status_code == ann.get("/api/v1/runs").status_code == status


def test_disabling_shuts_out_and_enabling_brings_no_old_key_back(admin, ann):
    for action in ("disable", "enable"):
        assert admin.post(f"/users/{action}", data={"name": "Ann"}).status_code == 303
        assert statuses(ann) == (401, 401)


def test_an_admin_ends_sessions_and_revokes_tokens(admin, ann, workspace):
    admin.post("/users/sign-out", data={"name": "Ann"})
    assert statuses(ann) == (401, 200)
    (token,) = list_tokens("Ann", workspace=workspace).tokens
    admin.post(f"/users/tokens/{token.id}/revoke")
    assert statuses(ann) == (401, 401)


def test_one_revokes_only_ones_own(admin, ann, workspace):
    for name, status in (("Root", 400), ("Ann", 303)):
        (token,) = list_tokens(name, workspace=workspace).tokens
        (session,) = sessions_of(workspace, name)
        assert ann.post(f"/account/tokens/{token.id}/revoke").status_code == status
        assert ann.post(f"/account/sessions/{session.id}/end").status_code == status
    assert (statuses(admin), statuses(ann)) == ((200, 200), (401, 401))


def test_a_token_opens_no_page_and_a_session_no_part_of_the_api(address, ann):
    for kept, expected in (("Cookie", (200, 401)), ("Authorization", (401, 200))):
        with caller(address, {kept: ann.headers[kept]}) as client:
            assert statuses(client) == expected


def test_the_last_admin_stays(admin):
    for path, more in (("/users/disable", {}), ("/users/role", {"role": "maker"})):
        assert "only admin" in admin.post(path, data={"name": "Root", **more}).json()["error"]


def test_the_record_has_each_change_once_and_refusals_too(admin, ann, workspace):
    admin.post("/users/role", data={"name": "Ann", "role": "rater"})
    admin.post("/sample")
    ann.post("/sets/1/delete")
    ann.get("/account")
    latest = read_record(4, workspace=workspace).changes
    assert [(one.who, one.target, one.detail, one.refused) for one in latest[:3]] == [
        ("Ann", "/sets/1/delete", None, True),
        ("Root", "/sample", "led to /runs/new", False),
        ("Root", "Ann", "from rater to rater", False),
    ]
    assert latest[3].who == "setup"
