from check_kernels import HOT, generic_kernels, spills


def usage(name, spilled=0):
    return (
        f"ptxas info    : Function properties for {name}\n"
        f"    8 bytes stack frame, {spilled} bytes spill stores, {spilled} bytes spill loads\n"
        "ptxas info    : Used 40 registers\n"
    )


def kernel(name, environment):
    name = f"__omp_offloading_{name}"
    kind, values = environment
    return f".global .{kind} {name}_kernel_environment[6] = {{{values}}};\n.entry {name}(\n"


def test_only_a_hot_kernel_may_not_spill_and_none_may_be_missing():
    clean = "".join(map(usage, HOT))
    assert spills(clean + usage("Rare", 16)) == []
    assert spills(clean + usage("8SumPairs", 16)) == ["8SumPairs spills 16 bytes"]
    assert len(spills("")) == len(HOT)


def test_generic_mode_is_found_in_either_form_of_the_environment():
    assert generic_kernels(kernel("a", ("u8", "0, 0, 2")) + kernel("b", ("u64", "131072, 0"))) == []
    assert (
        len(generic_kernels(kernel("a", ("u8", "1, 0, 1")) + kernel("b", ("u64", "65537, 0")))) == 2
    )
    assert len(generic_kernels(".entry __omp_offloading_without_environment(")) == 1
    assert generic_kernels("") == ["the PTX has no OpenMP kernel"]
