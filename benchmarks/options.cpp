#include "benchmarks/options.hpp"

#include <CLI/CLI.hpp>

namespace parallax::benchmarks {

std::optional<Options> parse_options(int argc, const char* const* argv, int& status) {
  Options options;
  CLI::App app("Times the stages of a step. Google Benchmark's --benchmark_* options work too.");
  app.add_option("--particles-per-side", options.particles_per_side, "Of the generated box")
      ->check(CLI::Range(8, 1290))
      ->capture_default_str();
  app.add_option("--copies-of", options.copies_of,
                 "Evolve a box of this side alone, and fill the whole with its copies")
      ->check(CLI::Range(8, 1290));
  app.add_option("--early", options.early, "A cosmological snapshot to use as the early box");
  app.add_option("--clustered", options.clustered, "One to use as the clustered box");
  app.add_option("--softening", options.softening, "In kpc/h")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--small-step-particles", options.small_step_particles,
                 "The sizes of the boxes for small steps")
      ->check(CLI::Range(1000, 2'000'000'000))
      ->capture_default_str();
  try {
    app.parse(argc, argv);
    if (options.copies_of > 0 && options.particles_per_side % options.copies_of != 0)
      throw CLI::ValidationError("--copies-of", "must divide --particles-per-side");
  } catch (const CLI::ParseError& error) {
    status = app.exit(error) == 0 ? 0 : 2;
    return {};
  }
  return options;
}

}  // namespace parallax::benchmarks
