"""The bundle's scripts, among mock programs that note their calls."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BUILDS = ("cuda", "openmp", "openacc", "cpu")
UTILITIES = "bash dirname env grep mkdir mv realpath rm sed sleep tail timeout"
MOCK = """#!/bin/bash
call="${0##*/} $*"
echo "$call" >>"$CALLS"
for word in "$@"; do
  case $word in
  --gtest_output=xml:*) echo whole >"${word#*:}" ;;
  --benchmark_out=*) echo half >"${word#*=}" ;;
  */cluster-full) mkdir -p "$word/cluster-full/runs" && : >"$_/cluster-replay-gpu-threads-2.toml" ;;
  esac
done
if [[ -n $WHEN && $call =~ $WHEN ]]; then eval "$THEN"; fi
"""


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


class Node:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        shutil.copy(ROOT / "ci/node/check-node", folder)
        kinds = ("parallax-{}", "parallax-benchmark-{}", "engine_{}_test")
        for name in ["parallax", *(kind.format(build) for kind in kinds for build in BUILDS)]:
            write_program(folder / "bin" / name, MOCK)
        # These and nothing else are on the PATH, whatever the machine has.
        for name in ("compute-sanitizer", "ncu"):
            write_program(folder / "tools" / name, MOCK)
        for name in UTILITIES.split():
            (folder / "tools" / name).symlink_to(shutil.which(name))

    def start(self, *arguments, when="", then="", seconds=560):
        (self.folder / "calls").write_text("")
        variables = {"CALLS": self.folder / "calls", "PATH": self.folder / "tools"}
        variables |= {"WHEN": when, "THEN": then, "PARALLAX_NODE_SECONDS": str(seconds)}
        command = [self.folder / "check-node", self.out, *arguments]
        return subprocess.Popen(command, env=variables, cwd=self.folder)

    def check(self, *arguments, **mock):
        return self.start(*arguments, **mock).wait()

    def lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []


@pytest.fixture
def node(tmp_path):
    return Node(tmp_path)


def test_cuda_goes_first_and_the_most_important_results_first(node):
    assert node.check() == 0
    calls = node.lines("calls")
    order = [
        "^engine_cuda_test .*Queue",
        "^engine_cuda_test .*xml",
        "--require-gpu .*parallax-cuda .* dmo-box --repeats",
        " cluster-full --repeats",
        "^compute-sanitizer --tool memcheck .*cluster-replay-gpu-threads-2.toml",
        "^compute-sanitizer --tool racecheck",
        " dmo-box --size default",
        " cluster-nonrad --size default",
        "^parallax-benchmark-cuda",
        "^ncu",
        "^engine_openmp_test",
        "^engine_openacc_test",
        "^engine_cpu_test",
        "^parallax report",
    ]
    places = [next(i for i, call in enumerate(calls) if re.search(p, call)) for p in order]
    assert places == sorted(places)
    for name in ("tests.xml", "benchmarks-of-steps.json", "benchmarks-of-stages.json"):
        assert (node.out / "cuda" / name).exists()
    # GoogleTest passes if its filter fits no test.
    assert "TEST(Queue, Uploads" in (ROOT / "engine/exec/tests/queue_test.cpp").read_text()


def test_a_failure_is_noted_and_the_rest_goes_on(node):
    assert node.check("cuda", when=r" hydro |filter=\^\(step", then="exit 1") == 1
    failures = ["hydro ended with status 1", "benchmarks-of-steps ended with status 1"]
    assert node.lines("out/cuda/failed.txt") == failures
    assert node.lines("out/cuda/not-run.txt") == []
    assert not (node.out / "cuda/benchmarks-of-steps.json").exists()


def test_nothing_follows_a_kernel_that_failed(node):
    assert node.check("cuda", when="Queue", then="exit 1") == 1
    assert len(node.lines("calls")) == 2
    assert node.lines("out/cuda/not-run.txt")[0] == "tests"


def test_what_is_cut_off_is_not_run_until_a_later_call_runs_it(node):
    assert node.check("cuda", when="xml", then="sleep 600", seconds=15) == 3
    assert "tests" in node.lines("out/cuda/not-run.txt")
    assert not (node.out / "cuda/tests.xml").exists()
    assert not (node.out / "cuda/failed.txt").exists()
    assert node.check("cuda") == 0
    assert not any("Queue" in call for call in node.lines("calls"))
    assert (node.out / "cuda/tests.xml").exists()


def test_a_failure_before_the_cut_is_a_failure(node):
    then = "echo '[  FAILED  ] Tree.Builds'; exit 124"
    assert node.check("cpu", when="xml", then=then) == 1
    assert node.lines("out/cpu/failed.txt") == ["tests failed before it was cut off"]


def test_without_time_or_a_tool_a_step_is_not_run(node):
    assert node.check("cuda", seconds=0) == 3
    assert node.lines("calls") == [f"parallax report {node.out}"]
    (node.folder / "tools/compute-sanitizer").unlink()
    assert node.check("cuda") == 3
    assert node.lines("out/cuda/not-run.txt") == ["memcheck", "racecheck"]


def test_results_survive_a_kill(node):
    os.mkfifo(node.folder / "pipe")
    script = node.start("cuda", "openmp", when=" hydro ", then="read -r <pipe")
    with (node.folder / "pipe").open("w"):
        script.kill()
        assert script.wait() == -signal.SIGKILL
    assert (node.out / "cuda/tests.xml").exists()
    assert node.lines("out/cuda/not-run.txt")[0] == "hydro"
    assert node.lines("out/openmp/not-run.txt")[0] == "kernel"


def test_options_go_to_one_call_of_the_suites_and_bad_use_is_refused(node):
    assert node.check("hip") == 2
    assert node.check("cuda", seconds="ten") == 2
    assert node.check("openmp", "--", "dmo-box", "--size", "large") == 0
    (suites,) = [call for call in node.lines("calls") if call.startswith("parallax suite")]
    assert suites.endswith("/openmp/suites dmo-box --size large")
    assert node.check("openmp") == 2
    (node.out / ".check-node").unlink()
    assert node.check("openmp") == 2


def test_the_launcher_finds_cuda_in_python_packages(tmp_path):
    write_program(tmp_path / "bin/ld.so", '#!/bin/bash\necho "$2"')
    write_program(tmp_path / "libexec/launch", (ROOT / "ci/node/launch").read_text())
    (tmp_path / "bin/parallax-cuda").symlink_to("../libexec/launch")
    packages = [tmp_path / "site packages/nvidia" / name / "lib" for name in ("cu13", "cufft")]
    for package in packages:
        package.mkdir(parents=True)

    def searched(python):
        variables = {"PATH": os.defpath, "CUDA_HOME": "/toolkit", "PARALLAX_PYTHON": python}
        variables["PYTHONPATH"] = tmp_path / "site packages"
        found = subprocess.check_output([tmp_path / "bin/parallax-cuda"], env=variables, text=True)
        return found.strip().split(":")

    usual = [str(tmp_path / "lib"), "/toolkit/lib64"]
    assert searched("python3")[:4] == [*usual, *map(str, packages)]
    assert searched("no-such-python") == usual


def test_a_step_that_outlasts_a_whole_call_makes_way(node):
    assert node.check("cpu", seconds=0) == 3
    assert node.check("cpu", when="xml", then="sleep 600", seconds=2) == 3
    assert node.lines("out/cpu/not-run.txt")[-1] == "tests"


def test_a_profiler_without_permission_is_not_run(node):
    assert node.check("cuda", when="^ncu", then="echo ERR_NVGPUCTRPERM; exit 1") == 3
    assert node.lines("out/cuda/not-run.txt") == ["ncu"]
    assert not (node.out / "cuda/failed.txt").exists()
