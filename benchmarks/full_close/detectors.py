"""Tries to tell decisive files from routine ones, and authored vouchers from real ones, by their outsides alone."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.full_close.closes import Close
from benchmarks.full_close.file_features import Features, file_features
from benchmarks.full_close.judging import files_of
from harness.schema.task import Task
from scenarios.business.spine import Spine
from scenarios.proof.solver import PERIOD_END

_FOLDS = 5


class Case(NamedTuple):
    task: str
    peers: str  # It is compared only with the cases of its task that have the same.
    features: Features
    is_sought: bool


@dataclass(frozen=True)
class Detection:
    area: float  # How often a sought case outranks a peer that is not: the mean over tasks. Chance is 0.5.
    margin: float  # At 95%.
    tasks: int

    def __str__(self) -> str:
        return f"{self.area:.3f} ± {self.margin:.3f}, n = {self.tasks}"


def file_cases(close: Close) -> Iterator[Case]:
    """A look-alike's files count as decisive, and so does a bank statement that some matter rests on."""
    end = Task.read(close.folder).terms.period_end
    for path, is_decisive in files_of(close).items():
        yield Case(close.record.instance_id, "", file_features(close.folder / path, end), is_decisive)


def voucher_cases(close: Close) -> Iterator[Case]:
    """The day-to-day ones. One that is not in the operator's books as it stands counts as authored.

    Ids rise with the date, and most matters are recent, so a voucher is compared with those of its own month.
    """
    content = pl.first("date"), pl.col("amount_cents").sort()
    real = {
        (date, *cents) for _, date, cents in Spine.read(close.spine).postings.group_by("voucher").agg(content).rows()
    }
    journal = Task.read(close.folder).tables["journal"].filter(voucher_kind="ordinary")
    vouchers = journal.group_by("voucher_id", maintain_order=True).agg(*content, pl.first("reference", "memo"))
    daily = vouchers.filter(~pl.col("reference").fill_null("").str.starts_with(PERIOD_END))
    number, place = pl.col("voucher_id").str.slice(1).cast(pl.Int64), (pl.int_range(pl.len()) + 0.5) / pl.len()
    placed = daily.with_columns(
        gap=number.diff().fill_null(1),
        digit=number % 10,
        in_month=place.over(pl.col("date").dt.truncate("1mo")),
        in_day=place.over("date"),
    )
    for row in placed.iter_rows(named=True):
        features: Features = {
            **{name: row[name] for name in ("gap", "digit", "in_month", "in_day")},
            "reference": re.sub(r"\d", "#", row["reference"] or ""),
            "has memo": bool(row["memo"]),
            "weekday": row["date"].weekday(),
            "lines": len(row["amount_cents"]),
        }
        is_authored = (row["date"], *row["amount_cents"]) not in real
        yield Case(close.record.instance_id, f"{row['date']:%Y-%m}", features, is_authored)


def detect(cases: Sequence[Case]) -> Detection:
    """Each task is scored by a model that was trained on other tasks."""
    features = DictVectorizer(sparse=False).fit_transform([case.features for case in cases])
    model = RandomForestClassifier(100, min_samples_leaf=10, class_weight="balanced", random_state=0)
    labels, tasks = [case.is_sought for case in cases], [case.task for case in cases]
    folds = GroupKFold(min(_FOLDS, len(set(tasks))))
    scores = cross_val_predict(model, features, labels, groups=tasks, cv=folds, method="predict_proba")[:, 1]
    return ranked(cases, scores.tolist())


def ranked(cases: Sequence[Case], scores: Sequence[float]) -> Detection:
    by_peers = defaultdict[tuple[str, str], tuple[list[float], list[float]]](lambda: ([], []))
    for case, score in zip(cases, scores, strict=True):
        by_peers[case.task, case.peers][case.is_sought].append(score)
    wins = defaultdict[str, list[float]](list)
    for (task, _), (others, sought) in by_peers.items():
        wins[task] += ((np.sign(np.subtract.outer(sought, others)) + 1) / 2).ravel().tolist()
    areas = [statistics.fmean(each) for each in wins.values() if each]
    return Detection(statistics.fmean(areas), 1.96 * statistics.stdev(areas) / len(areas) ** 0.5, len(areas))
