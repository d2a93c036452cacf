"""Makes the archives of a released version: make_fixtures.py CHECKOUT DESTINATION [NAME]...

CHECKOUT holds that version's source and its `build/`. README.md says what each archive is for.
"""

import lzma
import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

WORK = Path("/tmp/run")  # The programs record absolute paths, so these must be neutral.
INPUTS = Path(__file__).resolve().parent / "inputs"
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "ENGINE": str(WORK / "bin/parallax-cpu"),
    "PATH": f"{WORK}/bin:{os.environ['PATH']}",
}


def call(command, status=0):
    print(command, flush=True)
    done = subprocess.run(
        command, shell=True, env=os.environ | ENVIRONMENT, capture_output=True, text=True
    )
    if done.returncode != status:
        sys.exit(f"status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def take(*names):
    for name in names:
        shutil.copy(INPUTS / name, name)


def make_ic(settings=""):
    take("recipe.toml")
    call(f"parallax-cpu --make-ic recipe.toml {settings}")


def go_on(command, expected, status=0):
    """Keeps in `expected` what a restart adds or changes, and leaves `out` as it was."""
    shutil.copytree("out", "before")
    call(f"{command} --restart", status)
    call(f"rm -r out/checkpoint && mv out {expected} && mv before out")
    for path in Path("out").glob("*.hdf5"):
        (expected / path.relative_to("out")).unlink()


def interrupt(config, step):
    take(config)
    call(f"parallax-cpu {config} --set run.last_step={step}", 1)
    dump = f"--set run.last_step={step + 1} --set trace.dumps=stages"
    go_on(f"parallax-cpu {config} {dump}", "next_step", 1)
    for path in Path("next_step").glob("trace_*"):
        if not path.name.endswith(("_build.0.hdf5", "_opening_kick.0.hdf5")):
            path.unlink()
    go_on(f"parallax-cpu {config}", "end")


def dark():
    make_ic()
    take("dark.toml")
    call("parallax-cpu dark.toml")
    go_on("parallax-cpu dark.toml --set time.end=0.255", "end")
    settings = "--set analysis.pixels=16 --set analysis.linking_factor=0.3"
    call(f"parallax analyse out --out analysis {settings} --set analysis.min_members=8")
    call("parallax compare out/snapshot_001.hdf5 end/snapshot_002.hdf5 --out comparison", 1)
    for folder in ("analysis", "comparison"):
        empty_drawings(folder)


def mhd():
    make_ic("--set gas.temperature=100")
    interrupt("mhd.toml", 186)


def galaxies():
    make_ic("--set gas.temperature=100 --set ic.particles_per_side=7")
    interrupt("galaxies.toml", 184)
    call("rm recipe.toml ic.hdf5*")


def two_ranks():
    make_ic("--set gas.temperature=100 --set ic.particles_per_side=7")
    take("galaxies.toml")
    call("mpiexec -n 2 parallax-cpu galaxies.toml --set run.last_step=188", 1)
    go_on("mpiexec -n 2 parallax-cpu galaxies.toml", "end_on_2")
    go_on("parallax-cpu galaxies.toml", "end_on_1")
    call("rm recipe.toml ic.hdf5*")


def methods():
    make_ic("--set ic.particles_per_side=4")
    take("methods.toml")
    for method in ("pm", "none", "tree"):
        run = f"parallax-cpu methods.toml --set gravity.method={method}"
        call(run)
        go_on(f"{run} --set time.end=0.0805", Path(f"end_{method}"))
        call(f"mv out {method}")
    call("rm recipe.toml ic.hdf5*")


def bisect():
    make_ic("--set ic.particles_per_side=4")
    take("dark.toml")
    settings = "--set gravity.softening=300 --b-set gravity.max_physical_softening=24"
    call(f"parallax bisect dark.toml {settings} --out found", 1)
    call("rm -r found/runs/*/checkpoint")


def suite():
    call("parallax suite hydro --case sound --out results")
    call("parallax baseline results --baselines baselines.json --reason 'The first'")
    shutil.copy(WORK / "share/parallax/baselines/baselines.json", "shipped_baselines.json")
    call("rm -r results/hydro/runs")
    empty_drawings("results")


def outside_code():
    take("code.toml", "code.txt")
    for _ in range(5):
        call("parallax suite hydro --case sod --code code.toml --history history.jsonl --out out")
        call("rm -rf last && mv out last")
    call("parallax baseline last --baselines baselines.json --reason 'The first'")
    call("mv last/results.json . && rm -r last")


def study():
    make_ic()
    take("dark.toml")
    run = "--config dark.toml --set time.end=0.08 --set 'output.times=[]'"
    limits = "--limit force_median=0.01 --limit force_p99=0.1 --limit energy=0.1"
    call(f"parallax scale {run} {limits} --ranks 1,2 --threads 1 --repeats 2 --out study")
    call("rm recipe.toml dark.toml ic.hdf5*")
    empty_drawings("study")


def examples():
    for folder in ("sites", "codes"):
        shutil.copytree(CHECKOUT / "examples" / folder, folder)
    for site in Path("sites").glob("*.toml"):
        study = "--kind strong --state early --side 24 --ranks 2 --threads 1"
        scripts = call(f"parallax scale {study} --site {site} --out study --dry-run")
        site.with_suffix(".txt").write_text(scripts)
    for code in Path("codes").glob("*.toml"):
        box = "scale --kind strong --state early --side 24 --ranks 1 --threads 1 --build cpu"
        command = box if code.stem.endswith("box") else "suite hydro --case sod"
        call(f"parallax {command} --code {code} --out out", 1)  # The code itself is absent.
        filled = sorted(Path("out").rglob("work/parameters.txt"))[0]
        filled.rename(code.with_suffix(".filled"))
        shutil.rmtree("out")


def empty_drawings(folder):
    """Only their names are compared."""
    for path in Path(folder).rglob("*"):
        if path.suffix in (".png", ".gif", ".pdf", ".svg", ".html"):
            path.write_bytes(b"")


def pack(folder, archive):
    host = re.compile(rf"\b{re.escape(socket.gethostname())}\b".encode())
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    with tarfile.open(archive, "w:xz", preset=9 | lzma.PRESET_EXTREME) as tar:
        for path in files:
            if path.suffix != ".hdf5":
                path.write_bytes(host.sub(lambda name: b"-" * len(name[0]), path.read_bytes()))
            for place in (CHECKOUT, INPUTS):
                if bytes(place) in path.read_bytes():
                    sys.exit(f"{path} holds {place}")
            tar.add(path, path.relative_to(folder), filter=without_owner)


def without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    member.mtime = int(member.mtime)
    return member


if __name__ == "__main__":
    CHECKOUT, DESTINATION = (Path(word).resolve() for word in sys.argv[1:3])
    WORK.mkdir()
    shutil.copytree(CHECKOUT / "build/bin", WORK / "bin")
    shutil.copytree(CHECKOUT / "build/share", WORK / "share")
    DESTINATION.mkdir(exist_ok=True)
    runs = (dark, mhd, galaxies, two_ranks, methods)
    for make in (*runs, bisect, suite, outside_code, study, examples):
        if sys.argv[3:] and make.__name__ not in sys.argv[3:]:
            continue
        folder = WORK / make.__name__
        folder.mkdir()
        os.chdir(folder)
        make()
        pack(folder, DESTINATION / f"{make.__name__}.tar.xz")
    shutil.rmtree(WORK)
