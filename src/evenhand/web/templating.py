"""The app's templates, on top of the pieces that it shares with the HTML report."""

import json
from functools import cache, partial

from jinja2 import Environment, PackageLoader

from evenhand.formats.catalogue import meaning_of
from evenhand.reports.html.environment import environment
from evenhand.web.fixes import with_links


@cache
def templates() -> Environment:
    jinja = environment(PackageLoader("evenhand.web"))
    jinja.filters["meaning"] = meaning_of
    jinja.filters["message"] = with_links
    jinja.filters["as_json"] = partial(json.dumps, indent=2, ensure_ascii=False)
    return jinja
