"""What programs can depend on, as sets of lines. A line that goes missing is a break."""

import dataclasses
import enum
import inspect
import typing
from pathlib import Path
from types import ModuleType

from fastapi.routing import iter_route_contexts
from pydantic import BaseModel

import evenhand
from evenhand.web.app import create_app
from evenhand.web.site import Site
from evenhand.workflows.project.opening import WorkspaceLike
from evenhand.workflows.project.settings import Settings
from scripts.command_reference import commands

SNAPSHOTS = Path(__file__).with_name("snapshots")


def recorded(name):
    file = SNAPSHOTS / f"{name}.txt"
    return set(file.read_text("utf-8").splitlines()) if file.exists() else set()


def python_api(module=evenhand, prefix=""):
    lines = set()
    for name in module.__all__:
        value = getattr(module, name)
        lines.add(prefix + name)
        if isinstance(value, ModuleType):
            lines |= python_api(value, f"{prefix}{name}.")
        elif not inspect.isclass(value):
            _add_function(prefix + name, value, lines)
        elif _fields(value):
            _add_type(value, lines)
        else:
            for method, function in vars(value).items():
                if inspect.isfunction(function) and (method[0] != "_" or method[-1] == "_"):
                    _add_function(f"{name}.{method}", function, lines)
    return lines


def _add_function(name, function, lines):
    parameters = inspect.signature(function).parameters
    hints = typing.get_type_hints(function, localns={"WorkspaceLike": WorkspaceLike})
    needed = []
    for place, (key, parameter) in enumerate(parameters.items()):
        if parameter.kind is parameter.VAR_KEYWORD:
            for options in typing.get_args(hints.get(key)):
                lines.update(f"{name} takes {option}" for option in typing.get_type_hints(options))
            continue
        where = "" if parameter.kind is parameter.KEYWORD_ONLY else f" in place {place}"
        lines.add(f"{name} takes {key}{where}")
        if parameter.default is parameter.empty:
            needed.append(key)
    lines.add(f"{name} needs only ({', '.join(needed)})")
    if inspect.isclass(returned := hints.get("return")):
        lines.add(f"{name} returns {returned.__name__}")
    _add_type(returned, lines)


def _fields(kind):
    if dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        return {field.name: hints[field.name] for field in dataclasses.fields(kind)}
    if issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    return {}


def _add_type(kind, lines):
    for inner in typing.get_args(kind):
        _add_type(inner, lines)
    if not inspect.isclass(kind) or typing.get_origin(kind):
        return
    if issubclass(kind, enum.Enum):
        # A renamed type is still there for as long as its module keeps the old name too.
        names = {name for name, one in vars(inspect.getmodule(kind)).items() if one is kind}
        lines.update(f"{name} may be {member.value}" for name in names for member in kind)
    for name, inner in _fields(kind).items():
        if (line := f"{kind.__name__} has {name}") not in lines:
            lines.add(line)
            _add_type(inner, lines)


def command_line():
    lines = {f"setting {name}" for name in Settings.model_fields}
    for name, command in commands():
        needed = [parameter.opts[0] for parameter in command.params if parameter.required]
        lines.add(f"{name} needs only ({', '.join(needed)})")
        for place, parameter in enumerate(command.params):
            if parameter.param_type_name == "argument":
                before = sum(p.param_type_name == "argument" for p in command.params[:place])
                lines.add(f"{name} takes {parameter.name} in place {before}")
            else:
                value = "" if parameter.is_flag else " VALUE"
                lines.update(f"{name} {flag}{value}" for flag in parameter.opts)
    return lines


def routes(store):
    app = create_app(Site(store=store, settings=Settings()))
    lines = {
        f"{method} {route.path}"
        for route in iter_route_contexts(app.routes)
        for method in route.methods or ["GET"]
    }
    described = app.openapi()
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            taken = operation.get("parameters", [])
            lines.update(f"{method.upper()} {path} takes {one['name']}" for one in taken)
    for name, schema in described["components"]["schemas"].items():
        lines.update(f"{name} has {key}" for key in schema.get("properties", {}))
    return lines


def json_keys(printed):
    """`printed` pairs each command's name with a document that it printed."""
    return {f"{name} {path}" for name, document in printed for path in _paths(document, "")}


def _paths(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            below = f"{path}.{'GRADE' if key.isdigit() else key}"
            yield below
            yield from _paths(inner, below)
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}[]")
