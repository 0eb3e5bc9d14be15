"""What `harness/run.sh` starts. Exits 0 once the agent is graded, whatever its score, and 2 when the harness fails."""

import argparse
import sys
from pathlib import Path

from harness.episode import run_episode
from harness.results import Result
from harness.tranche import HarnessError, Tranche


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bash harness/run.sh",
        description="Runs an agent in a sandboxed copy of one task folder, and grades the submission.json it writes.",
        epilog="example: bash harness/run.sh --instance TASK_0123456789abcdef --agent ./candidate",
    )
    parser.add_argument("--instance", required=True, metavar="ID", help="a task's id, from tasks/instances.jsonl")
    parser.add_argument("--agent", required=True, type=Path, help="an executable file, started in the task folder")
    parser.add_argument("--timeout", type=float, default=600, metavar="SECONDS", help="default: %(default)s")
    parser.add_argument("--mount", type=Path, action="append", default=[], metavar="DIR", help="share it read-only")
    parser.add_argument("--graders", type=Path, metavar="DIR", help="the graders folder, if it was delivered apart")
    parser.add_argument("--no-sandbox", action="store_true", help="run without isolation; the result records this")
    args = parser.parse_args()
    if not args.timeout > 0:
        parser.error("--timeout must be above 0")

    try:
        tranche = Tranche(Path(__file__).resolve().parents[1], args.graders)
        result = run_episode(tranche, args.instance, args.agent, args.timeout, not args.no_sandbox, args.mount)
    except (HarnessError, OSError) as error:
        result = Result.failure(args.instance, str(error))
    print(result.model_dump_json())
    if result.error or result.invalid:
        print(result.error or result.invalid, file=sys.stderr)
    return 2 if result.error else 0


if __name__ == "__main__":
    sys.exit(main())
