"""Prints what tieout hides and keeps, and what Presidio alone does if a spaCy model is given."""

import argparse
import sys
from pathlib import Path

from benchmarks.privacy import unseen
from benchmarks.privacy.presidio import presidio
from benchmarks.privacy.trials import Birmingham, HackClub, People, tieout

DICTIONARIES = [Path("/usr/share/dict", name) for name in ("american-english", "british-english")]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.privacy", description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--corpus", type=Path, help="holds hackclub/, birmingham/ and names/")
    source.add_argument("--books", type=Path, nargs="+", metavar="DIR", help="each holds exports and their names.txt")
    parser.add_argument("--spacy-model", type=Path, metavar="DIR", help="the folder with the model's config.cfg")
    parser.add_argument("--development", action="store_true", help="use the halves that are not held out")
    args = parser.parse_args()
    if args.books:
        for folder in args.books:
            for name, (part, whole) in unseen.figures(folder).items():
                print(f"{name:<60}{f'{part:,} of {whole:,} {part / max(whole, 1):8.2%}':>28}", flush=True)
        return
    if not all(path.exists() for path in DICTIONARIES):
        sys.exit("An ordinary word is one that a dictionary lists in lower case. Install wamerican and wbritish.")
    if args.spacy_model and not (args.spacy_model / "config.cfg").exists():
        sys.exit(f"{args.spacy_model} holds no spaCy model.")

    ordinary = frozenset(word for path in DICTIONARIES for word in path.read_text().split() if word.islower())
    held_out = not args.development
    systems = {"tieout": tieout} | ({"Presidio alone": presidio(args.spacy_model)} if args.spacy_model else {})
    print(f"{'':<60}" + "".join(f"{name:>28}" for name in systems))
    for trial in (HackClub(args.corpus, ordinary), Birmingham(args.corpus, held_out), People(args.corpus, held_out)):
        results = [trial.figures(hide) for hide in systems.values()]
        for name in results[0]:
            cells = (f"{part:,} of {whole:,} {part / whole:8.2%}" for part, whole in (each[name] for each in results))
            print(f"{name:<60}" + "".join(f"{cell:>28}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
