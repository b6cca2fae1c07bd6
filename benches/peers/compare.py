"""Measures bygones beside its peers, in turns, on one thread. Exits 1 if a peer's results differ."""

import argparse
import sys
import tempfile
from pathlib import Path

import search
import sifting
import worlds

SECTIONS = ["worlds", "sifting", "search"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=9, help="turns that each program takes (default: 9)")
    parser.add_argument("--reference", type=Path, help="a file of classic worlds with their expected mean counts")
    args = parser.parse_args()
    sections = args.sections or SECTIONS
    if not set(sections) <= set(SECTIONS) or args.rounds < 1:
        parser.error(f"the sections are {', '.join(SECTIONS)}, and there is at least one round")
    agree = True
    with tempfile.TemporaryDirectory() as folder:
        if "worlds" in sections:
            agree &= worlds.compare(args.rounds, args.reference, Path(folder))
        if "sifting" in sections:
            agree &= sifting.compare(args.rounds, Path(folder))
        if "search" in sections:
            search.compare(args.rounds, Path(folder))
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
