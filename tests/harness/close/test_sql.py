import json
import socket

import polars as pl
import pytest

from harness.close.controls import CallRefused
from harness.close.sql import QueryLimits, Snapshot, query
from harness.environment import Reply

TABLES = Snapshot({"journal": pl.DataFrame({"amount_cents": [2**62, 2**62, 1], "memo": ["a", "b", "c"]})})


def ask(sql, offset=0, limit=100, tables=TABLES, **limits):
    return query(tables, sql, offset, limit, QueryLimits(**limits))


def test_sums_are_exact():
    assert ask("select sum(amount_cents) from journal;")["rows"] == [[2**63 + 1]]


def test_pages():
    pages = [ask("FROM journal SELECT memo ORDER BY memo DESC", offset, 2) for offset in (0, 2)]
    assert [(page["rows"], page["next_offset"]) for page in pages] == [([["c"], ["b"]], 2), ([["a"]], None)]
    assert ask("SELECT * FROM range(1000000000000)", limit=3)["next_offset"] == 3


def test_a_page_ends_early_where_it_would_be_too_large():
    assert ask("SELECT repeat(memo, 60) AS m FROM journal", reply_bytes=150)["next_offset"] == 2
    with pytest.raises(CallRefused, match="One row is over"):
        ask("SELECT repeat('x', 1000000)")


def test_every_value_can_be_sent_as_json():
    nested = "[" * 30 + "1" + "]" * 30
    page = ask(f"SELECT 'nan'::DOUBLE, 1.50, 2.0, DATE '2024-02-29', 'a'::BLOB, {{'a': [1]}}, {nested} AS deep")
    row = json.loads(Reply(step=1, result=page).text())["result"]["rows"][0]
    assert row[:6] == ["nan", "1.50", 2, "2024-02-29", "b'a'", {"a": [1]}]
    assert json.dumps(row[6]).startswith("[" * 20 + '"')  # Deeper values are text, since JSON writers have limits.


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM journal",
        "SELECT 1; DROP TABLE journal",
        "CREATE TABLE t AS SELECT 1",
        "SET enable_external_access = true",
        "EXPLAIN ANALYZE DELETE FROM journal",
        "SELECT * FROM query('DELETE FROM journal')",
        "WITH gone AS (DELETE FROM journal RETURNING *) SELECT * FROM gone",
        "LOAD json",
        "SELECT 1; SELECT 2",
        "CREATE TABLE t AS PIVOT journal ON memo",
        "FROM enable_profiling(format := 'json')",
        'FROM\u00a0"Enable_Logging" /* */ ()',
        "FROM query('FROM enable_' || 'profiling()')",
        "",
    ],
)
def test_only_a_select_runs(sql):
    with pytest.raises(CallRefused):
        ask(sql)
    assert ask("SELECT count(*) FROM journal")["rows"] == [[3]]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM read_text('FOLDER/kept.csv')",
        "SELECT * FROM 'FOLDER/kept.csv'",
        "SELECT * FROM glob('FOLDER/*')",
        "COPY journal TO 'FOLDER/new.csv'",
        "ATTACH 'FOLDER/new.db'",
        "PRAGMA import_database('FOLDER')",
    ],
)
def test_no_file_is_read_or_written(tmp_path, sql):
    for name in ("kept.csv", "schema.sql", "load.sql"):
        (tmp_path / name).write_text("SELECT 'the answer';\n")
    with pytest.raises(CallRefused) as refusal:
        ask(sql.replace("FOLDER", str(tmp_path)))
    assert ("the answer" in str(refusal.value), len(list(tmp_path.iterdir()))) == (False, 3)


def test_a_server_that_this_test_started_is_not_reached():
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(CallRefused):
            ask(f"SELECT * FROM read_csv('http://127.0.0.1:{server.getsockname()[1]}/a.csv')")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_settings_are_locked():
    names = [
        "enable_external_access",
        "autoinstall_known_extensions",
        "autoload_known_extensions",
        "lock_configuration",
    ]
    assert ask("SELECT " + ", ".join(f"current_setting('{name}')" for name in names))["rows"] == [[0, 0, 0, 1]]


def test_an_episode_sees_no_table_of_another():
    other = Snapshot({"other": pl.DataFrame({"a": [1]})})
    ask("SELECT * FROM journal")
    for listing in ("SHOW TABLES", "SELECT table_name FROM duckdb_tables()", "SELECT name FROM (SHOW ALL TABLES)"):
        assert ask(listing, tables=other)["rows"] == [["other"]]
    with pytest.raises(CallRefused, match="does not exist"):
        ask("FROM journal", tables=other)


def test_more_episodes_than_a_worker_keeps_each_get_their_own_rows():
    snapshots = [Snapshot({"journal": pl.DataFrame({"a": [number]})}) for number in range(300)]
    for number in [*range(300), 0, 299, 1]:
        assert ask("FROM journal", tables=snapshots[number])["rows"] == [[number]]


def test_a_reply_does_not_depend_on_earlier_queries():
    tables = Snapshot({"journal": pl.DataFrame({"a": [1]}), "accounts": pl.DataFrame({"b": [2]})})
    with pytest.raises(CallRefused, match='Did you mean "accounts"'):
        ask("FROM journal, acounts", tables=tables)


def test_a_pivot_runs_and_leaves_nothing_behind():
    page = ask("PIVOT (FROM journal WHERE memo > 'a') ON memo USING count(*) GROUP BY amount_cents ORDER BY 1;")
    assert (page["columns"], page["rows"]) == (["amount_cents", "b", "c"], [[1, 0, 1], [2**62, 1, 0]])
    assert ask("FROM duckdb_types() WHERE NOT internal")["rows"] == []


@pytest.mark.parametrize(
    ("sql", "limits", "limit"),
    [
        ("SELECT sum(hash(range)) FROM range(1000000000000)", {"seconds": 0.2}, "time"),
        ("SELECT length(repeat('x', 2000000000))", {}, "memory"),
    ],
)
def test_a_query_past_a_limit_is_stopped_and_the_next_one_runs(sql, limits, limit):
    with pytest.raises(CallRefused, match=f"its {limit} limit"):
        ask(sql, **limits)
    assert ask("SELECT count(*) FROM journal")["rows"] == [[3]]
