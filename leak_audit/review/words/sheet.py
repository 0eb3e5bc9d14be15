"""The word queue as a CSV file, and the verdicts on any of its rows."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from books.problems import BadInput, Problem
from leak_audit.review.spreadsheet import read_rows, render_rows
from leak_audit.review.words.rows import VERDICTS, Row, WordVerdict, row_key

COLUMNS = ("word", "count", "example", "verdict", "note", "more_examples", "kind")
_NOTES = {
    "word": "",
    "party": "Is this a party? Answer accept or reject.",
    "alias": "Is this the same party as {}? Answer accept or reject.",
}
# To hide a proposed name is to leave it as it is. To keep one would say that it is no party.
_NO_PROPOSAL: dict[str, WordVerdict] = {"hide": "reject", "keep": "reject"}


def render_words(rows: Iterable[Row], verdicts: Mapping[str, WordVerdict]) -> str:
    def cells(row: Row) -> list[object]:
        elsewhere = "It was kept for another operator." if row.kept_elsewhere else ""
        note = " ".join(filter(None, [_NOTES[row.kind].format(row.same_as), *row.warnings, elsewhere]))
        first, *more = row.examples or [""]
        return [row.word, row.count, first, verdicts.get(row.key, ""), note, " | ".join(more), row.kind]

    return render_rows(COLUMNS, map(cells, rows))


def verdicts_in(path: Path) -> dict[str, str]:
    """Those in an earlier export, by row. A file of any other sort has none."""
    try:
        return {_key(row): row["verdict"].lower() for _, row in read_rows(path, "word") if row.get("verdict")}
    except BadInput:
        return {}


def read_words(path: Path, rows: Mapping[str, Row]) -> list[tuple[Row, WordVerdict]]:
    """A row with no verdict is passed over, and so is a no to what is not in the queue, which changes nothing."""
    answers, problems = dict[str, tuple[Row, WordVerdict]](), []
    for line, cells in read_rows(path, "word"):
        given, row = cells.get("verdict", "").lower(), rows.get(_key(cells))
        if not given or (row is None and given in ("hide", "reject")):
            continue
        if row is None:
            cause = "this is not in the queue: it stays already, is a known name, or is not in this operator's books"
            problems.append(Problem(str(path), line, "word", cause))
            continue
        meant = given if row.kind == "word" else _NO_PROPOSAL.get(given, given)
        verdict = next((each for each in VERDICTS[row.kind] if each == meant), None)
        if verdict is None:
            cause = f"the verdict must be {' or '.join(VERDICTS[row.kind])}, or empty"
            problems.append(Problem(str(path), line, "verdict", cause))
        elif answers.setdefault(row.key, (row, verdict))[1] != verdict:
            problems.append(Problem(str(path), line, "verdict", "an earlier line gives this word another verdict"))
    if problems:
        raise BadInput(problems, "Nothing was recorded. Mend the file, and import it again.")
    return list(answers.values())


def _key(cells: Mapping[str, str]) -> str:
    return row_key(cells.get("kind", "").lower() or "word", cells.get("word", "").removeprefix("'"))
