from __future__ import annotations

import pytest
from check_ptx import complaints_about

PTX = """
.weak .entry sum_FastMath(
) {
	rsqrt.approx.ftz.f32 	%f2, %f1;
}
.weak .entry sum_ExactMath(
) {
	mul.lo.s32 	%r1, %r2, 3;
	mul.rn.f32 	%f2, %f1, %f1;
}
.func  (.param .b32 result) helper(
) {
	sqrt.rn.f64 	%fd2, %fd1;
	MORE
}
"""


def test_exact_code_passes_and_no_code_does_not() -> None:
    assert complaints_about(PTX) == []
    assert len(complaints_about("")) == 2


@pytest.mark.parametrize(
    "instruction",
    [
        "mul.f32",
        "add.f64",
        "sub.rz.f32",
        "fma.rn.ftz.f32",
        "div.full.f32",
        "ex2.approx.f32",
        "atom.global.add.f32",
    ],
)
@pytest.mark.parametrize("guard", ["", "@!%p1 ", "{ "])
def test_inexact_code_is_named(instruction: str, guard: str) -> None:
    ptx = PTX.replace("MORE", f"{guard}{instruction} %f1, %f2, %f3;")
    assert complaints_about(ptx) == [f"helper: {instruction}"]
