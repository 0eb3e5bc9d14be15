"""What holds of every kind. Each group's own tests give exact entries."""

from random import Random

import pytest

from scenarios.business.chart import purposes
from scenarios.business.locale import Locale
from scenarios.kinds import KINDS
from scenarios.manual.page import worded
from scenarios.matters.trying import world_with
from scenarios.papers.spelling import Spelling
from tests.scenarios.businesses import LANGUAGES, business


@pytest.mark.parametrize("name", KINDS)
def test_a_kind_and_its_look_alike_are_placed_in_every_language(name):
    for language in LANGUAGES:
        for alike in (False, True):
            matter = world_with(KINDS[name], business(language), Random(language), alike=alike).matters[-1]
            assert bool(matter.entry or matter.at_stake) != alike


@pytest.mark.parametrize("name", KINDS)
def test_a_kinds_principles_state_all_that_its_method_asks(name):
    for seed in range(4):
        world = world_with(KINDS[name], business(), Random(seed))
        matter, spelling = world.matters[-1], Spelling.of(world.business.own, Locale("en", "USD"))
        stated = worded(world.manual, matter.kind.principles, matter.consulted, (), spelling, Random(seed)).stated
        assert matter.consulted <= {*stated.accounts, *stated.limits, *stated.figures, *stated.methods}
        assert "memo" in matter.kind.phrases.table


def test_no_two_purposes_have_one_name():
    for language in LANGUAGES:
        assert len({purpose.names[language] for purpose in purposes().values()}) == len(purposes())
