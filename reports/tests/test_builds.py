import json
import shutil

import pytest

from parallax_report.builds import write_builds_page
from parallax_report.results import ResultsError

TESTS = '<testsuites><testsuite><testcase result="completed">{}</testcase></testsuite></testsuites>'


@pytest.fixture
def add_build(tmp_path, results, draw):
    def add(name, device="Some GPU", failure="", milliseconds=4.25):
        folder = tmp_path / "all" / name
        folder.mkdir(parents=True)
        shutil.copy(tmp_path / "arrays.hdf5", folder)
        (folder / "results.json").write_text(json.dumps(results))
        (folder / "tests.xml").write_text(TESTS.format(failure))
        timed = {"name": "step/early/iterations:10", "real_time": milliseconds, "time_unit": "ms"}
        record = {"context": {"device": device}, "benchmarks": [timed]}
        (folder / "benchmarks.json").write_text(json.dumps(record))
        return folder

    return add


def page_of(tmp_path):
    write_builds_page(tmp_path / "all")
    return (tmp_path / "all/report.html").read_text()


def test_every_build_has_a_column_and_its_name_stays_text(tmp_path, add_build):
    for name in ("cuda", "openmp", "<b>&acc"):
        add_build(name)
    page = page_of(tmp_path)
    assert "builds: PASSED" in page
    assert "<th>&lt;b&gt;&amp;acc</th><th>cuda</th><th>openmp</th>" in page
    assert "<td>step/early</td>" + "<td>4.25</td>" * 3 in page
    assert page.count("8 (7.2 to 8.8)") == 3


def test_only_real_and_correct_builds_show_times(tmp_path, add_build):
    add_build("wrong", failure="<failure/>", milliseconds=1.11)
    add_build("virtual", device="virtual: these times say nothing", milliseconds=2.22)
    add_build("right", milliseconds=3.33)
    page = page_of(tmp_path)
    assert "builds: FAILED" in page
    assert [time in page for time in ("1.11", "2.22", "3.33")] == [False, False, True]
    assert page.count("8 (7.2 to 8.8)") == 2


def test_a_build_that_crashed_fails_the_page(tmp_path, add_build):
    add_build("right")
    (tmp_path / "all/crashed").mkdir()
    (tmp_path / "all/crashed/failed.txt").write_text("the suites ended with status 1\n")
    page = page_of(tmp_path)
    assert "builds: FAILED" in page
    assert "the suites ended with status 1" in page


def test_what_was_not_run_is_named_and_never_passes(tmp_path, add_build):
    folder = add_build("cuda")
    (folder / "dmo-box").mkdir()
    for name in ("results.json", "arrays.hdf5"):
        (folder / name).rename(folder / "dmo-box" / name)
    (folder / "benchmarks.json").rename(folder / "benchmarks-of-steps.json")
    (folder / "hydro").mkdir()
    (folder / "hydro/results.json").write_text("{")
    (folder / "not-run.txt").write_text("hydro\nncu\n")
    (tmp_path / "all/openmp").mkdir()
    (tmp_path / "all/openmp/not-run.txt").write_text("kernel\n")
    page = page_of(tmp_path)
    assert page.count("INCOMPLETE") == 4
    assert "PASSED" not in page
    assert "Not run: hydro, ncu" in page
    assert 'href="cuda/dmo-box/report.html"' in page
    assert "8 (7.2 to 8.8)" in page
    assert "4.25" in page

    (folder / "failed.txt").write_text("memcheck ended with status 1\n")
    page = page_of(tmp_path)
    assert "builds: FAILED" in page
    assert "4.25" not in page


def test_a_damaged_file_or_an_empty_folder_is_named(tmp_path, add_build):
    (add_build("cut") / "benchmarks.json").write_text("{")
    with pytest.raises(ResultsError, match="cut"):
        page_of(tmp_path)
    with pytest.raises(ResultsError, match="holds neither"):
        write_builds_page(tmp_path / "all/cut")
