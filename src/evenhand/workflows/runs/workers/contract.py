"""What those who hand runs over and the workers agree on."""

from evenhand.domain.errors import EvenhandError
from evenhand.domain.extras import require_extra
from evenhand.domain.fix import Fix
from evenhand.store.backends import Postgres
from evenhand.store.workspace import Workspace

APPLICATION = "evenhand"
QUEUE = "evenhand-batches"
WORKFLOW = "run_batch"
VERSION = "1"
"""DBOS gives work only to workers of its version. Change it only if the workflow's steps do."""

HEARTBEAT_SECONDS = 2.0
DEAD_AFTER_SECONDS = 20.0


def database_url(store: Workspace | None) -> str:
    """With its password, for DBOS alone. Refuses a set-up that cannot have workers."""
    if store is None or not isinstance(store.backend, Postgres):
        raise EvenhandError(
            "Workers share a Postgres workspace, and this one is a folder.",
            Fix("Move it there", "copy"),
            Fix("Then name it", workspace="postgresql://HOST/DATABASE"),
        )
    require_extra("server", "The queue")
    return store.backend.url.render_as_string(hide_password=False)
