"""The templates of all that a task says in words."""

from functools import cache
from importlib.resources import files

import jinja2


@cache
def sources() -> dict[str, str]:
    folder = files("faults").joinpath("templates")
    return {page.name: page.read_text("utf-8") for page in sorted(folder.iterdir(), key=lambda page: page.name)}


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.DictLoader(sources()),
        autoescape=jinja2.select_autoescape(["xml"]),
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
