# shellcheck shell=bash
# Sourced by the scripts beside it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# build_preset PRESET [TARGET...]. PARALLAX_CMAKE_OPTIONS adds options for the configure step.
build_preset() {
  local preset=$1 options
  shift
  read -ra options <<<"${PARALLAX_CMAKE_OPTIONS:-}"
  if [[ $preset == sm_* ]] || command -v nvidia-smi >/dev/null; then install_cuda12_tools; fi
  cmake --preset "$preset" --log-level=NOTICE "${options[@]}" >/dev/null
  cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target "${@:-all}"
}

cuda_root() {
  dirname "$(dirname "$(realpath --canonicalize-missing \
    "$(command -v nvcc || echo "${CUDAToolkit_ROOT:-/usr/local/cuda}/bin/nvcc")")")"
}

has_cuda_toolkit() { [[ -x $(cuda_root)/bin/nvcc ]]; }

# See cmake/CudaForClang.cmake, which explains what to do if these cannot be installed.
install_cuda12_tools() {
  has_cuda_toolkit && command -v micromamba >/dev/null || return 0
  [[ $("$(cuda_root)/bin/nvcc" --version) != *"release 1"[12].* ]] || return 0
  [[ -x build/cuda12-tools/bin/nvlink ]] ||
    micromamba create --yes --quiet --no-deps --prefix "$PWD/build/cuda12-tools" \
      --channel conda-forge cuda-nvcc-tools=12
}
