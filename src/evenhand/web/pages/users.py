"""An admin's pages: users, everyone's tokens, and the record of changes."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from evenhand.domain.accounts import Kind
from evenhand.domain.errors import EvenhandError
from evenhand.domain.roles import Role
from evenhand.web.paging import PAGE_SIZE, PageNumber, offset_of
from evenhand.web.sessions import status_of
from evenhand.web.visit import AdminVisit, Visit
from evenhand.workflows.accounts import credentials, users
from evenhand.workflows.accounts.change_record import read_record
from evenhand.workflows.accounts.users import Invitation

router = APIRouter(prefix="/users")
Name = Annotated[str, Form()]
ChosenRole = Annotated[Role, Form()]


@router.get("")
def list_users(visit: AdminVisit) -> Response:
    return _page(visit)


@router.post("")
def add_user(visit: AdminVisit, role: ChosenRole, name: Name = "") -> Response:
    by = visit.as_author()
    try:
        invitation = users.add_user(name, role, url=visit.link(), by=by, workspace=visit.store)
    except EvenhandError as fault:
        return _page(visit, fault, typed=name)
    return _page(visit, invitation=invitation)


@router.post("/invite")
def invite(visit: AdminVisit, name: Name) -> Response:
    invitation = users.invite(name, url=visit.link(), by=visit.as_author(), workspace=visit.store)
    return _page(visit, invitation=invitation)


@router.post("/role")
def change_role(visit: AdminVisit, name: Name, role: ChosenRole) -> Response:
    user = users.set_role(name, role, by=visit.as_author(), workspace=visit.store)
    stepped_down = user.name == visit.name and role is not Role.ADMIN
    return visit.redirect("/" if stepped_down else "/users", f"{user.name}'s role is now {role}.")


@router.post("/sign-out")
def end_sessions(visit: AdminVisit, name: Name) -> Response:
    user = users.sign_out_everywhere(name, by=visit.as_author(), workspace=visit.store)
    return visit.redirect("/users", f"{user.name} is signed out everywhere.")


@router.post("/disable")
def disable(visit: AdminVisit, name: Name) -> Response:
    user = users.set_disabled(name, True, by=visit.as_author(), workspace=visit.store)
    return visit.redirect("/users", f"{user.name} is disabled. Their grades stay.")


@router.post("/enable")
def enable(visit: AdminVisit, name: Name) -> Response:
    user = users.set_disabled(name, False, by=visit.as_author(), workspace=visit.store)
    return visit.redirect("/users", f"{user.name} is enabled.")


@router.post("/tokens/{token}/revoke")
def revoke_token(visit: AdminVisit, token: str) -> Response:
    credentials.revoke(Kind.TOKEN, token, by=visit.as_author(), workspace=visit.store)
    return visit.redirect("/users", "That token is revoked.")


@router.get("/record")
def record(visit: AdminVisit, page: PageNumber = 1, who: str = "") -> Response:
    found = read_record(PAGE_SIZE + 1, offset_of(page), who=who, workspace=visit.store).changes
    return visit.page(
        "accounts/record.html",
        changes=found[:PAGE_SIZE],
        page=page,
        more=len(found) > PAGE_SIZE,
        who=who,
    )


def _page(
    visit: Visit,
    fault: EvenhandError | None = None,
    invitation: Invitation | None = None,
    typed: str = "",
) -> Response:
    return visit.page(
        "accounts/users.html",
        status_of(fault),
        users=users.list_users(workspace=visit.store).users,
        tokens=credentials.list_tokens(workspace=visit.store).tokens,
        roles=list(Role),
        invitation=invitation,
        typed=typed,
        error=fault,
    )
