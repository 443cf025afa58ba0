from evenhand.workflows.accounts.users import invite
from tests.support.accounts import BY, PASSWORD, caller, invited, join, keys_of


def test_tokens_outlive_ones_own_change_of_password_but_not_an_admins_reset(
    client, address, workspace
):
    join(client, invited(workspace, "Ann", "maker"))
    with caller(address, keys_of(workspace, "Ann")) as script:
        new = {"password": PASSWORD * 2, "again": PASSWORD * 2}
        page = client.post("/account/password", data={"current": PASSWORD} | new)
        assert "Your API tokens keep working" in page.text
        assert script.get("/api/v1/runs").status_code == 200

        reset = invite("Ann", url="http://localhost", by=BY, workspace=workspace)
        join(client, reset.link.partition("=")[2])
        assert script.get("/api/v1/runs").status_code == 401
