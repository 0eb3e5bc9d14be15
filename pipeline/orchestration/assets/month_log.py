"""What Dagster has on record of one operator's months, and the events that bring that record up to date."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import dagster as dg

from pipeline.orchestration import internals
from pipeline.orchestration.assets.partitions import OPERATOR_MONTHS, month_key, token_in
from pipeline.workspace.digests import code_version, digest
from pipeline.workspace.stage import MonthOutcome

AssetEvent = dg.AssetObservation | dg.AssetMaterialization | dg.AssetCheckEvaluation
_PAGE = 500


@dataclass
class MonthLog:
    """The caller stores each event that a method yields, before it asks for the next."""

    instance: dg.DagsterInstance
    token: str
    periods: Collection[str]
    _latest: dict[str, dict[str, dg.EventLogRecord]] = field(default_factory=dict)  # By asset, then by period.

    def register(self) -> None:
        """Makes the operator's partitions those of its months."""
        name, keys = str(OPERATOR_MONTHS.name), {month_key(self.token, period) for period in self.periods}
        known = {key for key in self.instance.get_dynamic_partitions(name) if token_in(key) == self.token}
        self.instance.add_dynamic_partitions(name, sorted(keys - known))
        for key in known - keys:
            self.instance.delete_dynamic_partition(name, key)

    def observe(self, asset: dg.AssetSpec, versions: Mapping[str, str]) -> Iterator[dg.AssetObservation]:
        """Only the months whose version is new."""
        latest = self._records(asset)
        for period, version in versions.items():
            if internals.version_in(_tags(latest.get(period))) != version:
                self._latest.pop(_name(asset), None)
                key = month_key(self.token, period)
                yield dg.AssetObservation(asset.key, partition=key, tags=internals.version_tags(version))

    def materialize(
        self,
        asset: dg.AssetSpec,
        inputs: Sequence[dg.AssetSpec],
        months: Mapping[str, MonthOutcome],
        requested: Collection[str],
    ) -> Iterator[dg.AssetMaterialization]:
        """The months that were requested, and any other whose content, inputs or code differ from the record."""
        latest, upstream = self._records(asset), {_name(each): self._records(each) for each in inputs}
        newest = {name: max(r.storage_id for r in records.values()) for name, records in upstream.items() if records}
        for period, month in months.items():
            versions = {name: internals.version_in(_tags(records.get(period))) for name, records in upstream.items()}
            version = month.version or digest(versions, month.passed, month.failures)[:16]
            tags, key = internals.version_tags(version, short_code_version(), versions), month_key(self.token, period)
            last, read = latest.get(period), [records[period] for records in upstream.values() if period in records]
            # An input that changed and changed back may have left a failed check behind it.
            current = last and tags.items() <= _tags(last).items() and all(r.storage_id < last.storage_id for r in read)
            if key in requested or not current:
                self._latest.pop(_name(asset), None)
                tags |= internals.cursor_tags(newest)
                yield dg.AssetMaterialization(asset.key, partition=key, metadata={**month.counts}, tags=tags)

    def check(self, asset: dg.AssetSpec, name: str, period: str, cause: str | None, *, blocks: bool) -> AssetEvent:
        """One operator's failure stops no other, so the result itself does not block the run."""
        made = self._records(asset).get(period)
        return dg.AssetCheckEvaluation(
            asset.key,
            name,
            passed=cause is None,
            description=cause,
            severity=dg.AssetCheckSeverity.WARN if cause and not blocks else dg.AssetCheckSeverity.ERROR,
            partition=month_key(self.token, period),
            target_materialization_data=made and internals.check_target(made),
        )

    def _records(self, asset: dg.AssetSpec) -> dict[str, dg.EventLogRecord]:
        """The newest event of each month."""
        if (found := self._latest.get(_name(asset))) is not None:
            return found
        fetch = self.instance.fetch_materializations if asset.deps else self.instance.fetch_observations
        periods, found, cursor = {month_key(self.token, period): period for period in self.periods}, {}, None
        while len(found) < len(periods):
            page = fetch(dg.AssetRecordsFilter(asset.key, asset_partitions=[*periods]), _PAGE, cursor)
            for record in page.records:
                found.setdefault(periods[str(record.partition_key)], record)
            if not page.has_more:
                break
            cursor = page.cursor
        self._latest[_name(asset)] = found
        return found


def short_code_version() -> str:
    return code_version()[:16]


def _name(asset: dg.AssetSpec) -> str:
    return asset.key.to_user_string()


def _tags(record: dg.EventLogRecord | None) -> Mapping[str, str]:
    return (record.asset_event.tags or {}) if record and record.asset_event else {}
