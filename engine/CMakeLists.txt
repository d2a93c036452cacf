set(version_file ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(parallax_version BYPRODUCTS ${version_file}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${version_file} -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake)

# What knows no back end is compiled once.
add_library(parallax_host STATIC
  ${version_file}
  core/analysis_config.cpp
  core/conduction_config.cpp
  core/cosmology.cpp
  core/gas_units.cpp
  core/hydro_config.cpp
  core/input_config.cpp
  core/run_config.cpp
  core/settings.cpp
  core/subgrid_config.cpp
  core/timers.cpp
  domain/partition.cpp
  domain/route.cpp
  domain/world.cpp
  ic/cells.cpp
  ic/eisenstein_hu.cpp
  ic/growth.cpp
  ic/linear_spectrum.cpp
  ic/recipe.cpp
  ic/species.cpp
  ic/zoom.cpp
  io/census.cpp
  io/checkpoint_file.cpp
  io/checkpoints.cpp
  io/csv_log.cpp
  io/header_words.cpp
  io/pending_file.cpp
  io/sha256.cpp
  io/shared_file.cpp
  io/single_output.cpp
  io/snapshot_reader.cpp
  io/snapshot_writer.cpp
  io/spectrum_header.cpp
  io/spectrum_table.cpp
  io/state_hash.cpp
  io/text_table.cpp
  run/checkpoint_clock.cpp
  run/command_line.cpp
  run/gas_input.cpp
  run/input_file.cpp
  run/input_header.cpp
  run/input_units.cpp
  run/progress.cpp
  run/subgrid_input.cpp
  run/time_line.cpp
  run/unrecorded_run.cpp
  subgrid/cooling_tables.cpp
  subgrid/ionisation.cpp
  subgrid/multiphase.cpp
  subgrid/population.cpp
  subgrid/published_cooling.cpp
  subgrid/published_yields.cpp
  subgrid/tables.cpp
  subgrid/yields.cpp)
add_dependencies(parallax_host parallax_version)
target_link_libraries(parallax_host
  PUBLIC parallax_base nlohmann_json::nlohmann_json GSL::gsl
         OpenSSL::Crypto
  PRIVATE tomlplusplus::tomlplusplus CLI11::CLI11)

if(PARALLAX_MPI)
  add_library(parallax_mpi INTERFACE)
  target_link_libraries(parallax_mpi INTERFACE MPI::MPI_C)
  target_compile_definitions(parallax_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_sources(parallax_host PRIVATE domain/transport_mpi.cpp domain/transport_mpi_gpu.cpp)
  target_link_libraries(parallax_host PRIVATE parallax_mpi)
else()
  target_sources(parallax_host PRIVATE domain/transport_none.cpp)
endif()

set(engine_sources
  analysis/analyse.cpp
  analysis/catalogue_file.cpp
  analysis/plan.cpp
  conduction/conductivity.cpp
  conduction/exchange.cpp
  conduction/solve.cpp
  domain/delivery.cpp
  domain/domains.cpp
  domain/fft.cpp
  domain/shipment.cpp
  exec/allocation.cpp
  exec/fft_plain.cpp
  exec/pending.cpp
  exec/pool.cpp
  exec/real_transforms.cpp
  fields/density.cpp
  fields/image.cpp
  fields/mass_mesh.cpp
  fields/power_spectrum.cpp
  gravity/deposit.cpp
  gravity/essential_trees.cpp
  gravity/footprint.cpp
  gravity/influence.cpp
  gravity/mesh.cpp
  gravity/short_range.cpp
  halos/candidates.cpp
  halos/components.cpp
  halos/finder.cpp
  halos/forest.cpp
  halos/friends.cpp
  halos/members.cpp
  halos/spheres.cpp
  halos/subhalos.cpp
  ic/evidence.cpp
  ic/field_mesh.cpp
  ic/gaussian_field.cpp
  ic/generate.cpp
  ic/lattice.cpp
  ic/power_check.cpp
  ic/resolve.cpp
  ic/second_order.cpp
  run/active_set.cpp
  run/analyse_snapshot.cpp
  run/distant_particles.cpp
  run/energy.cpp
  run/gas_motion.cpp
  run/motion.cpp
  run/output_folder.cpp
  run/parent_run.cpp
  run/problem.cpp
  run/resolution.cpp
  run/restart.cpp
  run/run.cpp
  run/run_record.cpp
  run/simulation.cpp
  run/simulation_gas.cpp
  run/simulation_kicks.cpp
  run/simulation_state.cpp
  run/simulation_subgrid.cpp
  run/subgrid_log.cpp
  run/time_bins.cpp
  run/trace.cpp
  run/trace_fields.cpp
  run/transfer.cpp
  run/transfer_baryons.cpp
  sph/density.cpp
  sph/force.cpp
  sph/gradients.cpp
  sph/hydrodynamics.cpp
  sph/margin.cpp
  sph/neighbourhood.cpp
  sph/supply.cpp
  sph/wake.cpp
  subgrid/births.cpp
  subgrid/black_holes.cpp
  subgrid/contacts.cpp
  subgrid/cooling.cpp
  subgrid/enrichment.cpp
  subgrid/feeding.cpp
  subgrid/galaxy_physics.cpp
  subgrid/interstellar.cpp
  subgrid/inventory.cpp
  subgrid/radii.cpp
  subgrid/seeding.cpp
  tree/curve_order.cpp
  tree/groups.cpp
  tree/hilbert.cpp
  tree/link.cpp
  tree/tree.cpp
  domain/delivery_staging.cpp
  run/outliers.cpp
  analysis/memory_need.cpp
  domain/memory_budget.cpp
  ic/memory_need.cpp
  run/memory_need.cpp
  run/isolation.cpp)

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
  parallax_device_sources(parallax-${variant} ${variant} run/main.cpp)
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
  parallax_device_sources(parallax_hot_kernels gpu gravity/deposit.cpp gravity/mesh.cpp
                          gravity/short_range.cpp ic/gaussian_field.cpp sph/force.cpp)
  target_link_libraries(parallax_hot_kernels
                        PRIVATE parallax_options parallax_backend_gpu fmt::fmt Random123::Random123)
endif()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
