import re
import shlex

import pytest

from pipeline.cli.program import parser
from tests.ledgers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return "".join(page.read_text().split("```")[::2])


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(page))
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_guides_commands_parse():
    commands = [each for page in PAGES for each in re.findall(r"(?m)^\$ tieout (.*)", page.read_text())]
    assert len(commands) > 10
    for command in commands:
        assert parser().parse_args(shlex.split(command)).command == command.split()[0]
