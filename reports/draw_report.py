"""Draws report.html and report.md from the results.json in a folder; `parallax` runs this."""

import argparse
import sys
from pathlib import Path

from parallax_report.pages import write_pages
from parallax_report.results import ResultsError

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    try:
        write_pages(parser.parse_args().folder)
    except (ResultsError, OSError) as error:
        print(f"parallax: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT if isinstance(error, ResultsError) else EXIT_FAILED
    return 0


if __name__ == "__main__":
    sys.exit(main())
