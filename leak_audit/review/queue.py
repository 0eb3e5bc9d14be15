"""What a reviewer reads: every flag, every word not cleared before, a random sample, and blind decoys."""

import hashlib
import heapq
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal, NamedTuple

import polars as pl
from pydantic import BaseModel

from books.vocabulary import words_of
from leak_audit.extract import DOCUMENT_SUFFIXES
from leak_audit.known.coined import Coined
from leak_audit.known.inert import BARRIER, MARKS, NUMBER, TOKEN, mask_all, masked
from leak_audit.review.decoys import decoy, invented_names
from leak_audit.scanning.report import Report

SAMPLE = 299  # That many clean items bound the leak rate at 1%, with 95% confidence.
PICTURES = 20  # Or documents.
FEWEST_ITEMS = 20  # Among fewer, the decoys would stand out.
FEWEST_DECOYS, ITEMS_PER_DECOY = 5, 25
_HOST_CHARS = 120  # A decoy tests attention, and is not hidden in a paragraph.
Reason = Literal["flag", "new_word", "sample"]


class Item(BaseModel):
    item_id: str = ""
    text: str  # The delivered string, or the path of a picture or a document that is read whole.
    reason: Reason | Literal["decoy"]
    shown_as: Reason = "sample"  # A decoy takes its neighbour's.
    causes: list[str] = []
    path: str = ""
    host: str = ""  # The delivered string that a decoy is made from.
    rest: str = ""  # The part of the text that comes from the books.
    key: str = ""  # The same for strings that read the same.
    sampled: bool = False
    picture: bool = False
    flagged: list[str] = []  # What OCR read in the picture.
    display_names: list[str] = []  # The words of the text that tieout coined.

    @property
    def is_in_document(self) -> bool:
        return self.path.lower().endswith(DOCUMENT_SUFFIXES)


class Coverage(BaseModel):
    """What the scans did, and what the sample stands for."""

    layers: list[str]
    counts: dict[str, int]
    model: str | None = None
    canaries: int = 0  # Planted, and all caught.
    population: int = 0  # The distinct strings that the sample is drawn from.
    sampled: int = 0


class Queue(BaseModel):
    """One reviewer's attempt at one content. It is private, since it says which items are decoys."""

    format_version: Literal[1] = 1
    attempt: str
    digest: str
    reviewer: str
    operators: list[str]
    risk: str  # What signing accepts.
    coverage: Coverage
    items: list[Item]


@dataclass(frozen=True)
class Past:
    """What this reviewer need not read again."""

    flags: Collection[str] = ()  # Masked.
    words: Collection[str] = ()
    keys: Collection[str] = ()  # Of the items that they cleared in an earlier build of this tranche.


@dataclass(frozen=True)
class Draw:
    """The sample is the strings that rank first under a secret salt, so a rebuild changes it only where it must."""

    salt: bytes
    pictures: Mapping[str, str] = field(default_factory=dict)  # The hash of each picture and document, by path.

    def key(self, shape: str) -> str:
        return hashlib.blake2b(shape.encode(), key=self.salt, digest_size=8).hexdigest()


class _String(NamedTuple):
    shape: str
    value: str
    rest: str
    path: str


def real_items(report: Report, past: Past, draw: Draw, size: int = SAMPLE) -> tuple[list[Item], int]:
    """The riskiest first, and the number of distinct strings."""
    strings = {draw.key(row[0]): _String(*row) for row in _shapes(report.strings).iter_rows()}
    sample = set(heapq.nsmallest(size, strings))
    flags = _flags(report, past, draw)
    flagged = {item.text for item in flags}

    chosen = {key for key in sample if key not in past.keys}
    words = {key: set(words_of(string.rest)) for key, string in strings.items()}
    covered = {*past.words, *(word for key in chosen for word in words[key])}
    covered.update(word for item in flags for word in words_of(item.rest))
    chosen.update(_covering(words, covered))
    chosen.update(sorted(sample - chosen)[: max(0, FEWEST_ITEMS - len(chosen) - len(flags))])

    in_sample = {strings[key].value: key for key in sample}
    items = [i.model_copy(update={"sampled": i.text in in_sample, "key": in_sample.get(i.text, i.key)}) for i in flags]
    met, later = set(past.words), list[Item]()
    for key in sorted(chosen, key=lambda key: (-_risk(strings[key].shape, past.words), key)):
        _, value, rest, path = strings[key]
        if value not in flagged:
            reason: Reason = "new_word" if words[key] - met else "sample"
            item = Item(
                text=value, reason=reason, shown_as=reason, path=path, rest=rest, key=key, sampled=key in sample
            )
            (items if reason == "new_word" else later).append(item)
            met |= words[key]
    drawn = heapq.nsmallest(PICTURES, ((draw.key(digest), path) for path, digest in draw.pictures.items()))
    pictures = [
        Item(text=path, reason="sample", path=path, key=key, picture=True)
        for key, path in drawn
        if key not in past.keys and path not in flagged
    ]
    return [*items, *later, *pictures], len(strings)


def _covering(words: Mapping[str, set[str]], met: set[str]) -> Iterator[str]:
    """The keys of few strings that hold every word not yet met. Each has the most words that are still missing."""
    met = set(met)
    waiting = sorted((-len(held - met), place, key) for place, (key, held) in enumerate(words.items()))
    while waiting:
        count, place, key = heapq.heappop(waiting)
        if (missing := len(words[key] - met)) and missing < -count:
            heapq.heappush(waiting, (-missing, place, key))
        elif missing:
            met |= words[key]
            yield key


def _shapes(strings: pl.DataFrame) -> pl.DataFrame:
    """Strings that differ only in tokens, digits and tieout's own text read the same, and the shortest stands for all.

    One with no word has no shape, unless a number stands beside a token, where it may be what is left of a name.
    """
    rest = pl.col("rest")
    beside = pl.col("value").str.contains(TOKEN.pattern) & (rest == masked(pl.col("value")))
    beside &= rest.str.contains(f"[0-9{NUMBER}]") & ~rest.str.contains("/")
    shape = rest.str.replace_all("[0-9]", "0").str.replace_all(f"{BARRIER}[{BARRIER} ]*", BARRIER)
    framed = pl.when(rest != masked(pl.col("value"))).then(shape.str.strip_chars(f"{MARKS} .,:`")).otherwise(shape)
    ranked = strings.filter(rest.str.contains(r"\p{L}") | beside).sort(pl.col("value").str.len_chars(), "value")
    return ranked.with_columns(shape=framed).select(_String._fields).unique("shape", keep="first", maintain_order=True)


def _flags(report: Report, past: Past, draw: Draw) -> list[Item]:
    found, items = [*report.flags, *report.hints], dict[str, Item]()
    rests = report.strings.filter(pl.col("value").is_in([finding.value for finding in found]))
    rest = dict(rests.select("value", "rest").iter_rows())
    for finding, form in zip(found, mask_all([finding.value for finding in found]), strict=True):
        if form in past.flags:
            continue
        picture = finding.in_picture and finding.path in draw.pictures
        text = finding.path if picture else finding.value
        blank = Item(text=text, reason="flag", shown_as="flag", path=finding.path, picture=picture)
        blank.rest, blank.key = rest.get(text, ""), draw.key(draw.pictures[text] if picture else form)
        item = items.setdefault(text, blank)
        item.causes = list(dict.fromkeys([*item.causes, finding.cause]))
        item.flagged = list(dict.fromkeys([*item.flagged, finding.value])) if picture else []
    return list(items.values())


def _risk(shape: str, cleared: Collection[str]) -> float:
    """Names are capitalised, are rare, and stand beside other names."""
    words = re.findall(r"[^\W\d_]+", shape)
    new = [word for word in words if word.lower() not in cleared]
    beside = len(re.findall(rf"[^\W_] ?{BARRIER}|{BARRIER} ?[^\W_]", shape))
    inner_capitals = len(re.findall(r"(?<=[^\W\d_] )[A-ZÀ-Þ]", shape))
    return 2 * inner_capitals + 2 * beside + min(len(new), 3) + bool(re.search("[0-9]", shape))


def with_decoys(
    items: Sequence[Item],
    languages: Sequence[str],
    is_innocent: Callable[[str], bool],
    random: Random,
    coined: Coined | None = None,
) -> list[Item]:
    """Each decoy has a real string's context, and its place in the queue says nothing about it."""
    coined = coined or Coined()
    strings = [item for item in items if not item.picture and not item.is_in_document]  # A page would lack the decoy.
    hosts = [item for item in strings if " " in item.text and len(item.text) <= _HOST_CHARS]
    hosts = hosts or strings or [Item(text="", reason="sample")]
    count, names = decoy_count(len(items)), invented_names(languages, is_innocent, random)
    mixed = list(items)
    for host in (random.sample(hosts, len(hosts)) * count)[:count]:
        at = random.randint(0, sum(not item.picture or item.reason == "flag" for item in mixed))
        near = [item for item in reversed(mixed[: max(at, 1)]) if not item.picture]
        looks = near[0] if near else host
        text = decoy(host.text, next(names), coined.words_in([host.text]))
        mixed.insert(
            at,
            Item(
                text=text, reason="decoy", shown_as=looks.shown_as, causes=looks.causes, path=host.path, host=host.text
            ),
        )
    return [
        item.model_copy(
            update={"item_id": f"item-{random.getrandbits(48):012x}", "display_names": coined.words_in([item.text])}
        )
        for item in mixed
    ]


def decoy_count(items: int) -> int:
    return max(FEWEST_DECOYS, items // ITEMS_PER_DECOY)
