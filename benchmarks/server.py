"""The HTTP server on the largest tasks: what a query costs when episodes interleave, and the memory of many."""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from benchmarks.environment import build
from benchmarks.measuring import TIEOUT, seconds

QUERIES = (
    "SELECT type, sum(amount_cents) FROM journal JOIN accounts USING (account) GROUP BY 1",
    "SELECT count(*) FROM bank_lines ANTI JOIN journal USING (amount_cents)",
    "FROM documents ORDER BY amount_cents LIMIT 5",
)
MOST_MIB, MOST_RATIO, INTERLEAVED = 2048, 2, 64


def resident_mib(pid: int) -> float:
    """Of a process and its children, each at its peak."""
    own = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    children = (child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split())
    return own + sum(resident_mib(int(child)) for child in children)


def measure(client: httpx.Client, pid: int, count: int, rounds: int) -> bool:
    tasks = [task["instance_id"] for task in client.get("/tasks").json()["tasks"]]

    def begin(number: int) -> str:
        made = client.post("/episodes", json={"instance_id": tasks[number % len(tasks)]}).raise_for_status()
        return str(made.json()["episode"])

    def query(episode: str, sql: str) -> float:
        def ask() -> None:
            reply = client.post(f"/episodes/{episode}/step", json={"tool": "query_ledger", "arguments": {"sql": sql}})
            if error := reply.json()["error"]:
                sys.exit(error)

        return seconds(ask)

    print(f"on {len(tasks):,} tasks", flush=True)
    episodes = [begin(number) for number in range(INTERLEAVED)]
    first = [query(episode, sql) for sql in QUERIES for episode in episodes]
    alone, interleaved = [], []
    for number in range(rounds):  # In turns, so that other work on the machine weighs on both.
        alone += [query(episodes[number % INTERLEAVED], sql) for sql in QUERIES for _ in episodes]
        interleaved += [query(episode, sql) for sql in QUERIES for episode in episodes]
    for name, times in {"alone": alone, f"{INTERLEAVED} interleaved": interleaved, "first on a table": first}.items():
        mean, ratio = statistics.fmean(times), statistics.fmean(times) / statistics.fmean(alone)
        print(f"a query, {name:<17}{mean * 1000:6.1f} ms {ratio:5.2f}x", flush=True)

    episodes += [begin(number) for number in range(INTERLEAVED, count)]
    for episode in episodes:
        for sql in QUERIES:
            query(episode, sql)
    memory = resident_mib(pid)
    print(f"{len(episodes):,} open episodes, each after {len(QUERIES)} queries: {memory:,.0f} MiB with the SQL workers")
    return memory <= MOST_MIB and statistics.fmean(interleaved) <= MOST_RATIO * statistics.fmean(alone)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tranche", type=Path, metavar="DIR", help="measure this one, and build none")
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    args, token = parser.parse_args(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(TIEOUT), "serve", str(args.tranche or build(Path(scratch))), "--http", "--port", "0"]
        command += ["--max-episodes", str(max(args.episodes, INTERLEAVED))]
        environment = {**os.environ, "TIEOUT_SERVE_TOKEN": token}
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                url, bearer = server.stderr.readline().split()[-1], {"Authorization": f"Bearer {token}"}
                client = httpx.Client(base_url=url, headers=bearer, timeout=60, trust_env=False)
                met = measure(client, server.pid, args.episodes, args.rounds)
            finally:
                server.terminate()
    if not met:
        sys.exit(f"The targets are {MOST_RATIO}x and {MOST_MIB:,} MiB.")


if __name__ == "__main__":
    main()
