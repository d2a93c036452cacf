add_library(parallax_reference STATIC
  cooling.cpp
  direct_sum.cpp
  euler_riemann.cpp
  evrard.cpp
  ewald.cpp
  ewald_fourier_space.cpp
  ewald_real_space.cpp
  growth.cpp
  heat.cpp
  linear_spectrum.cpp
  mass_function.cpp
  mhd_riemann.cpp
  mhd_waves.cpp
  multiphase.cpp
  population.cpp
  riemann.cpp
  roots.cpp
  ryu_jones.cpp
  sedov.cpp
  shear_mode.cpp
  zeldovich_wave.cpp)
target_link_libraries(parallax_reference PUBLIC parallax_options PRIVATE GSL::gsl OpenMP::OpenMP_CXX)

parallax_share(baselines baselines)
install(DIRECTORY baselines DESTINATION ${PARALLAX_SHARE_DESTINATION})

if(BUILD_TESTING)
  parallax_add_test(reference_test
    SOURCES tests/cosmology_test.cpp tests/flows_test.cpp tests/gravity_test.cpp
            tests/riemann_test.cpp
    LIBRARIES parallax_reference)

  if(PARALLAX_OUTSIDE_DATA)
    parallax_add_test(reference_outside_test SOURCES tests/outside/gas_test.cpp
      LIBRARIES parallax_reference LABELS outside)
    target_compile_options(reference_outside_test PRIVATE -O0)
    target_compile_definitions(reference_outside_test PRIVATE
      PARALLAX_OUTSIDE_DATA="${PARALLAX_OUTSIDE_DATA}")
  endif()
endif()
