# Every source file is part of the engine, and is compiled once for each back end. Those listed
# here, and each config.cpp, know no back end and are compiled once.
set(host_sources
  app/checkpoint_clock.cpp
  app/command_line.cpp
  app/input_file.cpp
  app/input_header.cpp
  app/input_units.cpp
  app/progress.cpp
  domain/partition.cpp
  domain/route.cpp
  domain/world.cpp
  ic/cells.cpp
  ic/eisenstein_hu.cpp
  ic/growth.cpp
  ic/header_words.cpp
  ic/linear_spectrum.cpp
  ic/recipe.cpp
  ic/species.cpp
  ic/spectrum_header.cpp
  ic/spectrum_table.cpp
  ic/zoom.cpp
  integrator/time_line.cpp
  io/census.cpp
  io/checkpoints.cpp
  io/single_output.cpp
  io/state_hash.cpp
  io/unique_ids.cpp
  particles/fields.cpp
  physics/gravity/input.cpp
  physics/sph/gas_units.cpp
  physics/sph/input.cpp
  physics/subgrid/cooling_tables.cpp
  physics/subgrid/input.cpp
  physics/subgrid/ionisation.cpp
  physics/subgrid/log.cpp
  physics/subgrid/multiphase.cpp
  physics/subgrid/population.cpp
  physics/subgrid/published_cooling.cpp
  physics/subgrid/published_yields.cpp
  physics/subgrid/tables.cpp
  physics/subgrid/yields.cpp)
file(GLOB_RECURSE configs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *config.cpp)
list(APPEND host_sources ${configs})
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
# A back end names its own files of exec, and PARALLAX_MPI chooses the transport.
list(FILTER engine_sources EXCLUDE REGEX "tests/|^exec/|^domain/transport_|^app/main")
list(REMOVE_ITEM engine_sources ${host_sources})
list(APPEND engine_sources
  exec/allocation.cpp exec/columns.cpp exec/fft_plain.cpp exec/pending.cpp exec/pool.cpp
  exec/real_transforms.cpp)

add_library(parallax_host STATIC ${host_sources})
target_link_libraries(parallax_host PUBLIC parallax_base PRIVATE CLI11::CLI11)

if(PARALLAX_MPI)
  add_library(parallax_mpi INTERFACE)
  target_link_libraries(parallax_mpi INTERFACE MPI::MPI_C)
  target_compile_definitions(parallax_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_sources(parallax_host PRIVATE domain/transport_mpi.cpp domain/transport_mpi_gpu.cpp)
  target_link_libraries(parallax_host PRIVATE parallax_mpi)
else()
  target_sources(parallax_host PRIVATE domain/transport_none.cpp)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
foreach(variant IN LISTS PARALLAX_VARIANTS)
  # Objects, not an archive, from which the offload linker may leave out device code.
  list(TRANSFORM PARALLAX_EXEC_SOURCES_${variant} PREPEND exec/ OUTPUT_VARIABLE exec_sources)
  add_library(parallax_engine_${variant} OBJECT)
  parallax_device_sources(parallax_engine_${variant} ${variant} ${engine_sources} ${exec_sources})
  target_link_libraries(parallax_engine_${variant}
    PUBLIC parallax_host parallax_backend_${variant} Random123::Random123)
  string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}
         ${PARALLAX_COMMON_FLAGS} ${PARALLAX_FLAGS_${variant}})
  target_compile_definitions(parallax_engine_${variant} PRIVATE PARALLAX_FLAGS="${flags}"
    PARALLAX_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

  add_executable(parallax-${variant})
  parallax_device_sources(parallax-${variant} ${variant} app/main.cpp)
  target_link_libraries(parallax-${variant} PRIVATE parallax_engine_${variant})
  target_compile_definitions(parallax-${variant} PRIVATE PARALLAX_PROGRAM="parallax-${variant}")
  if(NOT variant STREQUAL checking)
    install(TARGETS parallax-${variant})
  endif()
endforeach()

# Down to a GPU's own code in a fraction of the program's time: the costly kernels, and those that
# call a maths library.
if(gpu IN_LIST PARALLAX_VARIANTS)
  add_library(parallax_hot_kernels MODULE EXCLUDE_FROM_ALL)
  parallax_device_sources(parallax_hot_kernels gpu physics/gravity/deposit.cpp physics/gravity/mesh.cpp
                          physics/gravity/short_range.cpp ic/gaussian_field.cpp physics/sph/force.cpp)
  target_link_libraries(parallax_hot_kernels
                        PRIVATE parallax_options parallax_backend_gpu fmt::fmt Random123::Random123)
endif()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
