"""`serve`, without making every script pay for importing the web framework."""

from evenhand.workflows.project.opening import WorkspaceLike


def serve(
    host: str = "127.0.0.1",
    port: int = 8765,
    *,
    public_url: str | None = None,
    workspace: WorkspaceLike = None,
) -> None:
    """Serve the web app until SIGTERM or Ctrl-C."""
    from evenhand.web import serving

    serving.serve(host, port, public_url=public_url, workspace=workspace)
