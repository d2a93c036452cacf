# Bookkeeping in JSON and TOML, which optimising would only make slow to build.
add_library(parallax_studies OBJECT
  bisect/contestant.cpp
  bisect/finding.cpp
  bisect/search.cpp
  compare/compare.cpp
  compare/criteria.cpp
  compare/dumps.cpp
  compare/field_checks.cpp
  compare/headers.cpp
  compare/noise.cpp
  compare/runs.cpp
  harness/banner.cpp
  harness/unrecorded_results.cpp
  launch/job_script.cpp
  launch/own_files.cpp
  launch/run_folder.cpp
  launch/site.cpp
  launch/site_file.cpp
  launch/site_launcher.cpp
  launch/slurm.cpp
  launch/stamp.cpp
  launch/temporary_folder.cpp
  launch/text_file.cpp
  launch/warnings.cpp
  outside_code/code.cpp
  outside_code/ic_file.cpp
  outside_code/placeholders.cpp
  outside_code/record.cpp
  outside_code/run.cpp
  outside_code/snapshots.cpp
  outside_code/work_folder.cpp
  regression/baseline.cpp
  regression/history.cpp
  scaling/accuracy.cpp
  scaling/campaign.cpp
  scaling/estimate.cpp
  scaling/jobs.cpp
  scaling/measurement.cpp
  scaling/metrics.cpp
  scaling/outcome.cpp
  scaling/plan.cpp
  scaling/plan_file.cpp
  scaling/queue.cpp
  scaling/request.cpp
  scaling/run_digest.cpp
  scaling/scaling.cpp
  scaling/summary.cpp
  scaling/summary_tables.cpp
  scaling/workload.cpp)
target_link_libraries(parallax_studies
  PRIVATE parallax_host OpenMP::OpenMP_CXX tomlplusplus::tomlplusplus)
target_compile_definitions(parallax_studies PRIVATE PARALLAX_ENGINES_HAVE_MPI=$<BOOL:${PARALLAX_MPI}>)
target_compile_options(parallax_studies PRIVATE -O0)
set_target_properties(parallax_studies PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_library(parallax_suites STATIC
  $<TARGET_OBJECTS:parallax_studies>
  analyse/analyse.cpp
  analyse/inputs.cpp
  analyse/results.cpp
  analyse/tables.cpp
  analysis/force_errors.cpp
  analysis/groups.cpp
  analysis/mass_bins.cpp
  analysis/particles.cpp
  analysis/performance.cpp
  analysis/power_spectrum.cpp
  analysis/projected_map.cpp
  analysis/statistics.cpp
  compare/differences.cpp
  compare/error_scale.cpp
  compare/pairing.cpp
  compare/slabs.cpp
  compare/summaries.cpp
  dmo_box/agreement.cpp
  dmo_box/box.cpp
  dmo_box/dmo_box.cpp
  dmo_box/energy.cpp
  dmo_box/forces.cpp
  dmo_box/halos.cpp
  dmo_box/initial_spectrum.cpp
  dmo_box/linear_growth.cpp
  dmo_box/mass_function.cpp
  dmo_box/observables.cpp
  dmo_box/plane_wave.cpp
  harness/array_file.cpp
  harness/check.cpp
  harness/common_checks.cpp
  harness/ensemble.cpp
  harness/exact_leg.cpp
  harness/few_steps.cpp
  harness/junit.cpp
  harness/noise_band.cpp
  harness/output_folder.cpp
  harness/report.cpp
  harness/results_json.cpp
  harness/suite_result.cpp
  harness/unfinished.cpp
  launch/analysis_file.cpp
  launch/engines.cpp
  launch/launcher.cpp
  launch/run_output.cpp
  launch/table.cpp
  registry.cpp
  scaling/digest.cpp)
target_link_libraries(parallax_suites
  PUBLIC parallax_host parallax_reference OpenMP::OpenMP_CXX
  PRIVATE FFTW3::double GSL::gsl nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

add_executable(parallax command_support.cpp commands.cpp diagnostic_commands.cpp doctor.cpp main.cpp
                        suite_command.cpp)
target_link_libraries(parallax PRIVATE parallax_suites CLI11::CLI11)
target_compile_definitions(parallax PRIVATE PARALLAX_VERSION="${PROJECT_VERSION}")
# The command line's parser is large and runs once; optimising it would only slow the build.
target_compile_options(parallax PRIVATE -O0)
set_source_files_properties(analyse/inputs.cpp analyse/results.cpp harness/ensemble.cpp
                            harness/results_json.cpp launch/run_output.cpp
                            PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS parallax)

add_subdirectory(cluster)
add_subdirectory(galaxy)
add_subdirectory(gas)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
