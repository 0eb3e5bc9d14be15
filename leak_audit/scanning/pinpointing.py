"""Narrows a finding down from a whole string to the words that it is about."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from leak_audit.known.fixed import FixedText
from leak_audit.known.inert import TOKEN
from leak_audit.layers.hit import ScanLayer
from leak_audit.layers.ner import Ner
from leak_audit.scanning.judging import Judge
from leak_audit.scanning.report import Finding

_LONGEST_RUN = 6  # Words.


def refused_words(findings: Sequence[Finding], layers: Sequence[ScanLayer], fixed: FixedText) -> list[str]:
    """For each, the shortest run of words that its layer refuses for the same cause, or else the whole string."""
    runs = [sorted(_runs(finding.value), key=len) for finding in findings]
    values = pl.Series([run for each in runs for run in each], dtype=pl.String)
    judge = Judge([layer for layer in layers if layer.name != Ner.name], fixed)
    judge.take(pl.DataFrame({"value": values}).with_columns(kind=pl.lit("text"), source=pl.lit(0, pl.UInt32)))
    judged = judge.judged["masked"]
    refused = {(judged[row], layer, hit.cause) for row, hits in judge.hits.items() for layer, hit in hits}
    forms = dict(zip(values, judge.forms(values), strict=True))
    return [
        next((run for run in each if (forms[run], finding.layer, finding.cause) in refused), finding.value)
        for finding, each in zip(findings, runs, strict=True)
    ]


def _runs(text: str) -> Iterator[str]:
    """None takes in a token, which the source does not have."""
    for part in TOKEN.split(text):
        words = list(re.finditer(r"[^\s,:;()]+", part))
        for at, first in enumerate(words):
            yield from (part[first.start() : last.end()] for last in words[at : at + _LONGEST_RUN])
