"""What `harness/calibrate.sh` starts. Exits 1 for a refused model or an unfinished run, and 2 for bad input."""

import argparse
import json
import os
import sys
from functools import partial
from pathlib import Path

from harness.calibration import arguments
from harness.calibration.content import Content
from harness.calibration.locality import HostedModel, require_local
from harness.calibration.measure import Calibration, measure, model_name
from harness.calibration.settings import Settings, read_settings
from harness.schema.results import HarnessError

_say = partial(print, file=sys.stderr, flush=True)


def measure_folder(folder: Path, args: argparse.Namespace, settings: Settings) -> Calibration:
    """With no workspace to ask, only a released tranche is known to be signed off."""
    model_name(args)
    content = Content(folder, args.graders)
    if not content.released:
        because = "this tranche is not released (after sign-off, `tieout calibrate` measures a candidate)"
        require_local(args.model, args.base_url, because)
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    out = args.out or state / "tieout" / "calibration" / content.digest[:16]
    return measure(content, content.digest, args, settings, out, _say)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bash harness/calibrate.sh",
        description=arguments.ABOUT,
        epilog="example: bash harness/calibrate.sh --model mockllm/model --limit 5",
    )
    arguments.declare(parser)
    parser.add_argument("--settings", type=Path, metavar="FILE", help="a TOML file with a [calibration] table")
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    args = parser.parse_args()
    try:
        settings = read_settings(args.settings) if args.settings else Settings()
        calibration = measure_folder(Path(__file__).resolve().parents[2], args, settings)
    except (HostedModel, HarnessError, OSError) as error:
        _say(error)
        if args.json:
            print(json.dumps({"error": str(error)}))
        return 1 if isinstance(error, HostedModel) else 2
    except KeyboardInterrupt:
        _say("Interrupted. Run the command again to go on.")
        return 130
    print(json.dumps(calibration.data) if args.json else "\n".join(calibration.text), flush=True)
    if calibration.advice:
        _say(calibration.advice)
    return calibration.status


if __name__ == "__main__":
    sys.exit(main())
