import subprocess
from pathlib import Path

from check_kernels import HOT, spills, unfit_openmp_kernels


def usage(name, spilled=0, registers=96):
    return (
        f"ptxas info    : Function properties for {name}\n"
        f"    8 bytes stack frame, {spilled} bytes spill stores, {spilled} bytes spill loads\n"
        f"ptxas info    : Used {registers} registers\n"
    )


def kernel(name, directives="", body=""):
    return f".weak .entry __omp_offloading_{name}(\n.param .u64 p\n)\n{directives}{{\n{body}}}\n"


def test_only_a_hot_kernel_may_not_spill_and_none_may_be_missing():
    clean = "".join(map(usage, HOT))
    assert spills(clean + usage("Rare", 16, 200)) == []
    assert spills(clean + usage("10WalkAndSum", 16)) == ["10WalkAndSum spills 16 bytes"]
    assert spills(clean + usage("10WalkAndSum", registers=97)) == ["10WalkAndSum has 97 registers"]
    assert len(spills("")) == len(HOT)


def test_openmp_kernels_must_be_bare_and_bounded():
    fit = kernel("a", ".maxntid 128, 1, 1\n")
    assert unfit_openmp_kernels(fit) == []
    assert unfit_openmp_kernels(kernel("b") + fit) == ["__omp_offloading_b has no launch bounds"]
    for trace in ("call.uni __kmpc_alloc_shared, (p);", ".global .u8 a_kernel_environment[6];"):
        assert len(unfit_openmp_kernels(fit + trace)) == 1
    assert unfit_openmp_kernels("") == ["the PTX has no OpenMP kernel"]


def test_ptxas_gets_each_kernels_own_launch_bounds(tmp_path):
    (tmp_path / "ptxas").symlink_to(Path(__file__).parents[1].resolve() / "cmake/bounded-ptxas")
    (tmp_path / "real").mkdir()
    (tmp_path / "real/ptxas").symlink_to("/bin/cat")
    first, second = "\t// launch bounds 128 5\n{\n}\n", "\t// launch bounds 1024 0\n"
    source = tmp_path / "kernels.s"
    source.write_text(kernel("a", body=first) + kernel("plain") + kernel("b", body=second))
    assert subprocess.check_output([tmp_path / "ptxas", source], text=True) == (
        kernel("a", ".maxntid 128, 1, 1\n.minnctapersm 5\n", first)
        + kernel("plain")
        + kernel("b", ".maxntid 1024, 1, 1\n", second)
    )
