"""Draws the pages of the suites, analysis or builds in a folder; `parallax` runs this."""

import argparse
import sys
from pathlib import Path

from parallax_report.analysis.index import INDEX_FILE
from parallax_report.analysis.page import write_analysis_page
from parallax_report.builds import write_builds_page
from parallax_report.pages import write_pages
from parallax_report.results import ResultsError

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path, nargs="?", help="where to write, if not in that folder")
    options = parser.parse_args()
    folder = options.folder
    draw = write_pages if (folder / "results.json").exists() else write_builds_page
    draw = write_analysis_page if (folder / INDEX_FILE).exists() else draw
    try:
        draw(folder, options.out)
    except (ResultsError, OSError) as error:
        print(f"parallax: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT if isinstance(error, ResultsError) else EXIT_FAILED
    return 0


if __name__ == "__main__":
    sys.exit(main())
