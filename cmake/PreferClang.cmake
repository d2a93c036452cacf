# The OpenMP-target variant needs Clang, so a plain `cmake` picks it unless a compiler is named.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  find_program(PARALLAX_CLANG NAMES clang++-19 clang++)
  mark_as_advanced(PARALLAX_CLANG)
  if(PARALLAX_CLANG)
    set(CMAKE_CXX_COMPILER ${PARALLAX_CLANG})
  endif()
endif()
