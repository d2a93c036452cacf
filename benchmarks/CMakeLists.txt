add_library(parallax_benchmark_options STATIC options.cpp)
target_link_libraries(parallax_benchmark_options PRIVATE parallax_options CLI11::CLI11)
target_compile_options(parallax_benchmark_options PRIVATE -O0)

foreach(variant cpu gpu)
  if(variant IN_LIST PARALLAX_VARIANTS)
    set(program parallax-benchmark-${variant})
    add_executable(${program} boxes.cpp main.cpp)
    target_link_libraries(${program}
      PRIVATE parallax_engine_${variant} parallax_benchmark_options benchmark::benchmark)
    install(TARGETS ${program})
    if(BUILD_TESTING)
      add_test(NAME benchmark_${variant}_runs
               COMMAND ${program} --particles-per-side 8)
      set_tests_properties(benchmark_${variant}_runs PROPERTIES LABELS ${variant})
    endif()
  endif()
endforeach()
