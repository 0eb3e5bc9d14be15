"""The lines of a Beancount file and of those that it includes, gathered into directives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from books.export import MAX_FIELD_CHARS, SourceFile
from books.problems import Problem

# A string may hold a line break. Anything else ends at a semicolon.
_CODE = re.compile(r'(?>(?:[^";]+|"(?:[^"\\]|\\.)*")*)', re.S)
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"', re.S)
_HEAD = re.compile(r"(?:([0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2})\s+)?([a-z]+\b|[*!&#?%A-Z](?=[\s\"]|$))\s*(.*)", re.S)
_METADATA = re.compile(r"([a-z][\w-]*):\s*(.*)", re.S)
_TAGS = re.compile(r"([#^][\w/.-]+\s*)+")


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    text: str
    metadata: dict[str, str] = field(default_factory=dict)  # From the `key: value` lines below it.

    def problem(self, cause: str) -> Problem:
        return Problem(self.file, self.number, None, cause, self.text)


@dataclass(frozen=True)
class Directive:
    line: Line
    date: str | None
    keyword: str  # Or a transaction's flag.
    arguments: str
    postings: list[Line] = field(default_factory=list)

    @property
    def strings(self) -> list[str]:
        return [re.sub(r"\\(.)", r"\1", text) for text in _STRING.findall(self.arguments)]

    @property
    def words(self) -> list[str]:
        return _STRING.sub(" ", self.arguments).split()


@dataclass
class Parsed:
    files: list[Path] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def parse(source: SourceFile) -> Parsed:
    parsed = Parsed([source.path])
    for path in parsed.files:  # The list grows with each include.
        for directive in _directives(replace(source, path=path), parsed.problems):
            if directive.keyword == "include":
                _include(parsed, directive)
            else:
                parsed.directives.append(directive)
    return parsed


def _directives(source: SourceFile, problems: list[Problem]) -> Iterator[Directive]:
    directive = None
    for line, is_indented in _lines(source):
        if not is_indented:
            if directive:
                yield directive
            head = _HEAD.fullmatch(line.text)
            directive = head and Directive(line, head[1], head[2], head[3])
        if not directive:
            problems.append(line.problem("this line is neither a directive, a posting nor a comment"))
        elif is_indented and (pair := _METADATA.fullmatch(line.text)):
            [directive.line, *directive.postings][-1].metadata[pair[1].lower()] = pair[2].strip('"')
        elif is_indented and not _TAGS.fullmatch(line.text):
            directive.postings.append(line)
    if directive:
        yield directive


def _lines(source: SourceFile) -> Iterator[tuple[Line, bool]]:
    """Each line without its comment, and whether it is indented. An outline's headings are comments too."""
    start, text = 0, ""
    for number, raw in source.lines():
        if not text and raw.startswith(tuple("*#:!&%?")):
            continue
        start, text = (start, f"{text}\n{raw}") if text else (number, raw)
        code = next(_CODE.finditer(text))[0]
        if not text.startswith('"', len(code)):
            if code.strip():
                yield Line(str(source.path), start, code.strip()), code[0].isspace()
            text = ""
        elif len(text) > MAX_FIELD_CHARS or number - start > 64:
            break
    if text:
        raise source.refuse("a quote is never closed", start)


def _include(parsed: Parsed, directive: Directive) -> None:
    """Each file is read once, so that no loop forms and no voucher counts twice."""
    here, folder = Path(directive.line.file).parent, parsed.files[0].parent.resolve()
    pattern = "".join(directive.strings)
    if not pattern.strip("./") or pattern[0] in "/~" or not (here / pattern).resolve().is_relative_to(folder):
        cause = "an include must be a relative path inside the folder of the file that was named"
        parsed.problems.append(directive.line.problem(cause))
        return
    paths = sorted(path for path in here.glob(re.sub(r"\*\*(?!/)", "*", pattern)) if path.is_file())
    if not paths:
        parsed.problems.append(directive.line.problem("the included file does not exist"))
    for path in paths:
        if not path.resolve().is_relative_to(folder):
            parsed.problems.append(directive.line.problem("an included file is a link to outside the folder"))
        elif path.resolve() not in map(Path.resolve, parsed.files):
            parsed.files.append(path)
