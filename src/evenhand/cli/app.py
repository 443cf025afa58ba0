"""The `evenhand` command. Each verb's module is imported only when it is needed."""

import gc
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from evenhand.cli.record import record_changes
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import noting

BAD_INPUT = 2
INTERRUPTED = 130
_HELP = ["--help", "-h"]

COMMANDS = {
    "Start with these five, in order": ["init", "align", "refine", "test", "serve"],
    "Read results": ["report", "explain", "failures", "runs", "compare", "trend", "export"],
    "Manage runs and cases": ["rerun", "cancel", "convert"],
    "Improve the judge": ["rubric", "examples", "proposal", "probe"],
    "Grade by hand": ["grade", "spot-check", "agreement", "calibrate"],
    "Run a team server": ["user", "token", "worker", "copy"],
}
_PANELS = {name: panel for panel, names in COMMANDS.items() for name in names}


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_PANELS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            # For an unknown name all are loaded, so that the error can suggest one.
            for name in [cmd_name] if cmd_name in _PANELS else self.list_commands(ctx):
                self.commands[name] = _load(name)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: Any) -> Any:
        try:
            with noting(cache(_note)):
                return super().invoke(ctx)
        except EvenhandError as fault:
            from evenhand.cli.output import complain

            complain(str(fault))
            raise typer.Exit(BAD_INPUT) from None
        except KeyboardInterrupt:
            print("\nInterrupted. What was finished is saved.", file=sys.stderr)
            raise typer.Exit(INTERRUPTED) from None


def _note(message: str) -> None:
    from evenhand.cli.output import listening

    with listening() as listener:
        listener.notice(message)


def _load(name: str) -> Any:
    verb: typer.Typer = import_module(f"evenhand.cli.{name.replace('-', '_')}").app
    parent = typer.Typer(add_completion=False)
    if len(verb.registered_commands) == 1 and not verb.registered_callback:
        parent.registered_commands = verb.registered_commands
        command: Any = typer.main.get_command(parent)
    else:
        parent.add_typer(verb, name=name)
        command = typer.main.get_group(parent).commands[name]
    command.name, command.rich_help_panel = name, _PANELS[name]
    record_changes(command, name)
    return _tidied(command)


def _tidied(command: Any) -> Any:
    """Help would show a type beside each flag, as if the flag took a value."""
    context = typer.Context(command, help_option_names=_HELP)
    for parameter in command.get_params(context):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    command.format_help = partial(_print_help, command.format_help)
    for subcommand in getattr(command, "commands", {}).values():
        _tidied(subcommand)
    return command


def _print_help(print_padded: Callable[..., None], *arguments: Any) -> None:
    """Typer fills each line to the screen's edge, which only a terminal hides."""
    if sys.stdout.isatty():
        print_padded(*arguments)
        return
    encoding = sys.stdout.encoding  # It decides how the boxes are drawn.
    with io.TextIOWrapper(io.BytesIO(), encoding, errors="replace") as padded:
        with redirect_stdout(padded):
            print_padded(*arguments)
        padded.seek(0)
        sys.stdout.writelines(f"{line.rstrip()}\n" for line in padded)


app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": _HELP},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"evenhand {version('evenhand')}")
        raise typer.Exit


@app.callback()
def evenhand(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Grade an AI agent's responses with an LLM judge, and learn how far to trust the judge.

    `align` measures the judge against people, `refine` brings the judge closer to people, and \
`calibrate` brings people closer to each other.

    Example: evenhand init, then evenhand align cases.csv
    """


def main() -> None:
    # Imports and large sets make many objects that live on; the default would scan them all often.
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may not be UTF-8
    try:
        _tidied(typer.main.get_command(app))(prog_name="evenhand")
    finally:
        gc.freeze()  # Python would scan them all again as it exits.
