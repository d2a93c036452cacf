# The presets for an H100 compile the same host libraries and CUB, so they share those objects. Offload
# code is left out, because ccache may not see what only its device pass reads.
set(PARALLAX_SHARED_CACHE "" CACHE PATH "A folder through which builds share host objects, if ccache is there")
find_program(PARALLAX_CCACHE ccache)
if(PARALLAX_SHARED_CACHE AND PARALLAX_CCACHE)
  set(cached env CCACHE_DIR=${PARALLAX_SHARED_CACHE} CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${PARALLAX_CCACHE})
  foreach(target parallax_base parallax_benchmark_options parallax_cub parallax_host parallax_reference)
    if(TARGET ${target})
      set_property(TARGET ${target} APPEND PROPERTY CXX_COMPILER_LAUNCHER ${cached})
      set_property(TARGET ${target} APPEND PROPERTY CUDA_COMPILER_LAUNCHER ${cached})
    endif()
  endforeach()
endif()
