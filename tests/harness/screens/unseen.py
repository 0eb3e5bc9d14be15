"""Reads a recorded episode as a sceptic would. It shares no code with the demonstrator's own notebook."""

import json
import math
import re
from fractions import Fraction

_ID = re.compile(r"\b(?:[A-Z]\d{5,6}|ADJ\d+|(?:PARTY|REF)_[0-9a-f]{16})\b")
_NUMBER = re.compile(r"\d+(?:[,_]\d{3})*(?:\.\d+)?")
_WORKING = re.compile(r"^((?:round|floor|ceil|[-+*/(), .\d])+) comes to (\S+)\.$", re.MULTILINE)
_ARITHMETIC = {0, 1, 2, 9, 100, 1_000_000}  # Of percentages and rates, and in the queries' patterns.
_NOT_FACTS = ("limit", "offset", "down")


def _whole(number):
    return int(re.sub("[,._]", "", number))


def _facts(text):
    text = re.sub(r"\\[nt]", " ", text)
    return {
        *_ID.findall(text),
        *map(_whole, _NUMBER.findall(re.sub(r"\b[A-Z]+_[0-9a-f]{16}\b", "", _ID.sub("", text)))),
    }


def _value(written):
    exact = _NUMBER.sub(lambda number: f"Fraction({_whole(number[0])})", written)
    names = {"Fraction": Fraction, "floor": math.floor, "ceil": math.ceil}
    return eval(exact, {**names, "round": lambda value: math.floor(value + Fraction(1, 2))})


def unseen(trajectory):
    """Each step that types or notes an id or a number that nothing before it showed, or whose sum is wrong."""
    seen, found = set(_ARITHMETIC), []
    for step in trajectory.steps:
        if tree := trajectory.tree(step):
            seen |= _facts(" ".join(node.name for node in tree.walk()))
        new = set()
        for line in (step.note or "").splitlines():
            if working := _WORKING.match(line):
                new |= _facts(working[1]) - seen
                if _value(working[1]) == _value(working[2]):
                    seen |= _facts(working[2])
            new |= _facts(line) - seen
        typed = {name: value for name, value in step.action.arguments.items() if name not in _NOT_FACTS}
        if new := new | _facts(json.dumps(typed)) - seen:
            found.append((step.step, new))
        if not tree:
            reply = json.loads(step.observation_delta)
            shown = {name: value for name, value in reply.get("result", {}).items() if name != "columns"}
            seen |= _facts(json.dumps([shown, reply.get("arrived")]))
    return found
