"""The lines of a ledger or hledger journal, read into entries. Amounts and dates are still text here."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from books.export import SourceFile
from books.money import DecimalMark
from books.problems import Problem
from books.tables import AccountType

MAX_INCLUDE_DEPTH = 20

_HEADER = re.compile(r"(?P<date>[0-9][0-9./-]*)(?:=[0-9./-]+)?(?:\s+|$)(?:[*!]\s*)?(?:\((?P<code>[^)]*)\)\s*)?(.*)")
_GAP = re.compile(r"\t\s*| \s+")
_COST = re.compile(r"([^@]+)@(@?)([^@]+)")
_COMMENT = re.compile(r"(?:^|\s);")
_POSTING_DATE = re.compile(r"(?:^|[\s,])date:\s*[0-9]|\[[0-9]+[./-][0-9][0-9./=-]*\]")
_TYPE_TAG = re.compile(r"\btype:\s*(\w+)", re.IGNORECASE)
_TYPES: dict[str, AccountType] = {
    **dict.fromkeys(["a", "asset", "c", "cash"], "asset"),
    **dict.fromkeys(["l", "liability"], "liability"),
    **dict.fromkeys(["e", "equity", "v", "conversion"], "equity"),
    **dict.fromkeys(["r", "revenue", "income"], "income"),
    **dict.fromkeys(["x", "expense"], "expense"),
}
# Declarations that change no posting.
_LAYOUT = {"commodity", "tag", "P", "N", "D"}
# Only these are named in a message: any other word at the start of a line may be somebody's name.
_UNSUPPORTED = {"alias", "apply", "assert", "bucket", "capture", "check", "define", "end", "eval", "python", "A", "C"}
_UNSUPPORTED_MARKS = {"=": "an automated transaction (=)", "~": "a periodic transaction (~)"}
_UNSUPPORTED_IN_AMOUNTS = {"{": "a lot price ({})", "(": "a value expression", "*": "a multiplier"}


@dataclass
class WrittenPosting:
    line: int
    account: str
    amount: str | None
    assertion: str | None
    asserts_subaccounts: bool
    comments: list[str]
    foreign: str | None = None  # What stands before a cost. The cost is then the amount.
    is_unit_cost: bool = False


@dataclass
class Transaction:
    file: str
    line: int
    date: str
    code: str | None
    description: str
    comments: list[str]
    postings: list[WrittenPosting] = field(default_factory=list)
    refused: bool = False


@dataclass
class Journal:
    folder: Path
    entries: list[Transaction] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    declared_types: dict[str, AccountType] = field(default_factory=dict)
    payees: list[str] = field(default_factory=list)
    decimal_marks: set[DecimalMark] = field(default_factory=set)
    default_amount: str | None = None  # The sample amount of a `D` directive, which names a currency.


def parse(source: SourceFile) -> Journal:
    journal = Journal(source.path.parent.resolve())
    _FileParser(journal, source, ()).run()
    return journal


@dataclass
class _FileParser:
    journal: Journal
    source: SourceFile
    parents: tuple[Path, ...]
    year: str | None = None
    line: int = 0
    raw: str = ""
    entry: Transaction | None = None  # What indented lines belong to: this, or else the directive.
    directive: tuple[str, str] | None = None

    def run(self) -> None:
        self.journal.files.append(self.source.path)
        in_comment = False
        for number, raw in self.source.lines():
            self.line, self.raw, text = number, raw, raw.strip()
            if in_comment or raw.rstrip() in ("comment", "test"):
                in_comment = text not in ("end comment", "end test")
            elif text and raw[0].isspace():
                self.indented(text)
            elif not text or text[0] not in ";#%|*":
                self.entry = self.directive = None
                if text:
                    self.top_level(text)

    def report(self, cause: str) -> None:
        self.journal.problems.append(Problem(str(self.source.path), self.line, None, cause, self.raw.strip()))
        if self.entry:
            self.entry.refused = True

    def unsupported(self, feature: str) -> None:
        self.report(f"{feature} is not supported")

    def top_level(self, text: str) -> None:
        if header := _HEADER.fullmatch(text):
            description, *comments = (part.strip() for part in _COMMENT.split(header[3], 1))
            date = header["date"]
            if self.year and len(re.split("[./-]", date)) == 2:
                date = f"{self.year}-{date}"
            self.entry = Transaction(str(self.source.path), self.line, date, header["code"], description, comments)
            self.journal.entries.append(self.entry)
            return
        name, *rest = re.sub(r"^[!@]|(?<=^[YD])(?=[^\sa-z])", " ", text).split(None, 1) or [""]
        argument = _COMMENT.split("".join(rest), 1)[0].strip()
        self.directive = (name, argument)
        if name == "include":
            self.include(argument)
        elif name == "account":
            self.declare(text)
        elif name == "payee":
            self.journal.payees.append(argument)
        elif year := re.fullmatch(r"(?:Y|year|apply year) ([0-9]{4})", f"{name} {argument}"):
            self.year = year[1]
        elif name == "decimal-mark" and argument in (".", ","):
            self.journal.decimal_marks.add("." if argument == "." else ",")
        elif name in ("commodity", "D"):
            self.sample_amount(argument)
            self.journal.default_amount = argument if name == "D" else self.journal.default_amount
        elif text[0] in _UNSUPPORTED_MARKS:
            self.unsupported(_UNSUPPORTED_MARKS[text[0]])
        elif name in _UNSUPPORTED:
            self.unsupported("the directive `apply account`" if "apply account" in text else f"the directive `{name}`")
        elif name not in _LAYOUT:
            self.report("this line is neither a transaction, a comment nor a known directive")

    def indented(self, text: str) -> None:
        if self.entry:
            self.posting(self.entry, text)
        elif self.directive:
            name, word = self.directive[0], text.split()[0]
            if name in ("account", "payee") and word in ("alias", "payee", "default", "uuid"):
                self.unsupported(f"the sub-directive `{word}`")
            elif name == "account":
                self.declare(text)
            elif name == "commodity" and word == "format":
                self.sample_amount(text)
        elif text[0] not in ";#":
            self.report("an indented line outside any transaction; is there an empty line above it?")

    def declare(self, text: str) -> None:
        assert self.directive is not None
        if (tag := _TYPE_TAG.search(text.partition(";")[2])) and tag[1].lower() in _TYPES:
            self.journal.declared_types[_GAP.split(self.directive[1])[0]] = _TYPES[tag[1].lower()]

    def sample_amount(self, text: str) -> None:
        """Its last mark is the decimal one, unless it stands twice, or alone before three digits."""
        number = "".join(re.findall(r"[0-9][0-9., ]*", text)[-1:]).strip()
        marks = re.findall("[., ]", number)
        if (
            marks
            and marks.count(marks[-1]) == 1
            and marks[-1] != " "
            and (marks[1:] or not re.search("[.,][0-9]{3}$", number))
        ):
            self.journal.decimal_marks.add("." if marks[-1] == "." else ",")

    def posting(self, entry: Transaction, text: str) -> None:
        if text[0] in ";#":
            comment = text[1:].strip()
            (entry.postings[-1].comments if entry.postings else entry.comments).append(comment)
        else:
            body, _, comment = text.lstrip("*! \t").partition(";")
            account, _, rest = _GAP.sub("\t", body.strip(), 1).partition("\t")
            amount, _, assertion = (part.strip() for part in rest.partition("="))
            if not account:
                self.report("the account is missing")
            elif account[0] + account[-1] in ("()", "[]"):
                self.unsupported("a virtual posting")
            elif feature := next((name for mark, name in _UNSUPPORTED_IN_AMOUNTS.items() if mark in amount), None):
                self.unsupported(feature)
            elif assertion and not amount:
                self.unsupported("a balance assignment (= with no amount)")
            elif not rest and re.search(r" -?[$€£¥]\s?-?[0-9][0-9.,]*$| -?[0-9,]+[.,][0-9]{2}( \S{1,3})?$", account):
                self.report("an account and its amount need two spaces between them")
            balance = assertion.lstrip("=* ") or None
            comments = [comment.strip()]
            posting = WrittenPosting(self.line, account, amount or None, balance, "*" in assertion, comments)
            if cost := _COST.fullmatch(amount):
                posting.foreign, posting.amount, posting.is_unit_cost = cost[1].strip(), cost[3].strip(), not cost[2]
            entry.postings.append(posting)
        if entry.postings and _POSTING_DATE.search(comment):
            self.unsupported("a posting date")

    def include(self, pattern: str) -> None:
        here, folder = self.source.path.parent, self.journal.folder
        if not pattern or pattern[0] in "/~" or not (here / pattern).resolve().is_relative_to(folder):
            self.report("an include must be a relative path inside the folder of the journal that was named")
            return
        is_glob = any(mark in pattern for mark in "*?[")
        chain = (*self.parents, self.source.path.resolve())
        paths = sorted(here.glob(re.sub(r"\*\*(?!/)", "**/*", pattern))) if is_glob else [here / pattern]
        paths = [path for path in paths if path.is_file() and not (is_glob and path.resolve() == chain[-1])]
        if not paths:
            self.report("the included file does not exist")
        for path in paths:
            if not path.resolve().is_relative_to(folder):
                self.report("an included file is a link to outside the journal's folder")
            elif path.resolve() in chain:
                self.report("the includes form a loop")
            elif len(chain) > MAX_INCLUDE_DEPTH:
                self.report(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep")
            else:
                self.include_once(path, chain)

    def include_once(self, path: Path, chain: tuple[Path, ...]) -> None:
        """Declarations may be included from several files. Vouchers may not: they would count twice."""
        earlier = {str(file) for file in self.journal.files if file.resolve() == path.resolve()}
        if not earlier:
            _FileParser(self.journal, replace(self.source, path=path), chain, self.year).run()
        elif any(entry.file in earlier for entry in self.journal.entries):
            self.report("this file is included a second time, which would double its vouchers")
