# shellcheck shell=bash
# Sourced by the scripts beside it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# build_preset PRESET [TARGET...]. PARALLAX_CMAKE_OPTIONS adds options for the configure step.
build_preset() {
  local preset=$1 options
  shift
  read -ra options <<<"${PARALLAX_CMAKE_OPTIONS:-}"
  cmake --preset "$preset" --log-level=NOTICE "${options[@]}" >/dev/null
  cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target "${@:-all}"
}

has_cuda_toolkit() {
  command -v nvcc >/dev/null || [[ -x ${CUDAToolkit_ROOT:-/usr/local/cuda}/bin/nvcc ]]
}
