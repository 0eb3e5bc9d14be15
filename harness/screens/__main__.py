"""What `harness/screens.sh` starts. Exits 1 when an episode fails or differs, and 2 when the harness fails."""

import argparse
import sys
from pathlib import Path

from harness.schema.results import HarnessError
from harness.screens import commands, options
from harness.screens.saved_work import described


def main() -> int:
    parser = argparse.ArgumentParser(prog="bash harness/screens.sh", description="The close, worked through screens.")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, declare in (("record", options.record), ("replay", options.replay), ("office", options.office)):
        declare(subparsers.add_parser(name, help=options.ABOUT[name], description=options.ABOUT[name]))
    args, folder = parser.parse_args(), Path(__file__).resolve().parents[2]
    results = []
    try:
        if args.command == "office":
            if result := commands.office(folder, args):
                print(described(result), file=sys.stderr)
                if not sys.stdout.isatty():
                    print(result.model_dump_json())
        elif args.command == "record":
            results = commands.record(folder, args)
        elif args.view:
            commands.view(args)
        else:
            results = commands.replay(folder, args)
    except HarnessError as error:
        print(error, file=sys.stderr)
        return 2
    for each in results:
        print(each)
    return int(any(each.problem for each in results))


if __name__ == "__main__":
    sys.exit(main())
