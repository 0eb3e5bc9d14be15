"""The text of the gallery."""

import tomllib
from itertools import groupby
from pathlib import Path

from jinja2 import Template

from scenarios.kinds import KINDS
from scenarios.rendering.printed import LAYOUTS

_HERE = Path(__file__).parent
_ON_A_SHEET = 10
PAGE = _HERE.parents[2] / "docs" / "matters.md"
CONTENTS = tomllib.loads((_HERE / "contents.toml").read_text("utf-8"))
LAYOUTS_BY_SHEET = {
    f"invoices-{number}": LAYOUTS[first : first + _ON_A_SHEET]
    for number, first in enumerate(range(0, len(LAYOUTS), _ON_A_SHEET), 1)
}


def page() -> str:
    groups = [(name, list(kinds)) for name, kinds in groupby(KINDS.values(), lambda kind: kind.group)]
    template: Template = Template((_HERE / "page.md").read_text("utf-8"), trim_blocks=True, keep_trailing_newline=True)
    return template.render(kinds=KINDS, groups=groups, layouts=LAYOUTS, sheets=LAYOUTS_BY_SHEET, contents=CONTENTS)
