"""Turns the sources of tieout's own text (Jinja, markup, JSON and Python) into the lines that they can render."""

import ast
import html
import itertools
import re
from collections.abc import Iterator

SLOT = "{{}}"
_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
_EXPRESSION = re.compile(r"\{\{.*?\}\}", re.DOTALL)
_STATEMENT = re.compile(r"\{%.*?%\}", re.DOTALL)
_QUOTED = re.compile(r'"([^"\n]*)"|\'([^\'\n]*)\'')
_TAG = re.compile(r"<[/?!]?[A-Za-z][^<>]*>")
_FORMAT_FIELD = re.compile(r"(?<!\{)\{[\w.\[\]]*(?:![rsa])?(?::[^{}\"]*)?\}(?!\})")
_BRANCH = "\x00"
_MOST_BRANCHES = 6


def page_lines(page: str) -> set[str]:
    """Every line that a template can give, with SLOT where a value goes."""
    page = _COMMENT.sub("", page)
    code = [*_EXPRESSION.findall(page), *_STATEMENT.findall(page)]
    plain = _STATEMENT.sub(_BRANCH, _EXPRESSION.sub(SLOT, page))
    parts = [plain, *(text for source in code for text in _quoted(source))]
    if tags := _TAG.findall(plain):
        parts += map(html.unescape, _TAG.split(plain))
        parts += (text for tag in tags for text in (*map(html.unescape, _quoted(tag)), *re.findall(r"[\w.-]+", tag)))
    elif page.lstrip().startswith(("{", "[")):
        parts += (text.replace("\\n", "\n") for text in _quoted(plain))
    lines = {line for part in parts for line in part.split("\n")}
    return {text for line in lines for variant in _variants(line) if (text := variant.strip())}


def _quoted(source: str) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(source)]


def _variants(line: str) -> Iterator[str]:
    """Any of the stretches between a line's statements may be left out."""
    stretches = [stretch for stretch in line.split(_BRANCH) if stretch]
    sizes = range(1, len(stretches) + 1) if len(stretches) <= _MOST_BRANCHES else (1, 2, len(stretches))
    return ("".join(chosen) for size in sizes for chosen in itertools.combinations(stretches, size))


def literals(source: str) -> list[str]:
    """A Python module's strings, as pages: what an f-string or `format` fills in is a slot."""
    return [_FORMAT_FIELD.sub(SLOT, text) for text in _literals(ast.parse(source))]


def _literals(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.JoinedStr):
        yield "".join(str(part.value) if isinstance(part, ast.Constant) else SLOT for part in node.values)
        yield from (text for part in node.values if isinstance(part, ast.FormattedValue) for text in _literals(part))
    else:
        yield from (text for child in ast.iter_child_nodes(node) for text in _literals(child))
