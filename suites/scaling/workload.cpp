#include "suites/scaling/workload.hpp"

#include <cmath>
#include <fstream>
#include <regex>
#include <set>

#include "base/errors.hpp"
#include "engine/core/run_config.hpp"
#include "engine/io/gadget_file.hpp"
#include "suites/dmo_box/box.hpp"
#include "suites/launch/text_file.hpp"

namespace parallax::suites::scaling {
namespace {

namespace fs = std::filesystem;

// In ln a. The paper's 100 steps then end at z = 38, while the box is still homogeneous.
constexpr double kLongestStep = 0.005;

/// The file that `name` gives, or the members of its set.
std::set<fs::path> files_named_by(const fs::path& name) {
  const std::regex suffix(R"((\.[0-9]+)?(\.hdf5|\.h5)?$)");
  const auto base_of = [&](const fs::path& path) {
    return std::regex_replace(path.filename().string(), suffix, "");
  };
  std::set<fs::path> files;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(name.parent_path(), missing)) {
    const std::string base = base_of(entry.path());
    if (entry.is_regular_file() && (base == base_of(name) || base == name.filename())) {
      files.insert(entry.path());
    }
  }
  if (files.empty()) throw InputError("ic.file: {}: no such file", name.string());
  return files;
}

double time_in_header(const fs::path& path) {
  try {
    std::ifstream file(path, std::ios::binary);
    io::ParticleArrays none;
    return (io::is_binary_format(file)
                ? io::append_binary_file(file, none, io::kNoShare)
                : io::append_hdf5_file(path, io::Needs::kPhaseSpace, io::kNoShare, none))
        .snapshot.time;
  } catch (const std::runtime_error& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace

Workload standard_workload(const std::string& state, int side, int steps, std::uint32_t seed) {
  dmo_box::Box box = dmo_box::box_of_size("paper");
  box.length = side * box.spacing();
  box.side = side;
  box.seed = seed;

  Workload workload{};
  workload.label = fmt::format("{}-{}", state, side);
  workload.count = box.particles();
  Settings recipe = box.recipe(dmo_box::kStartRedshift, kWmap7.sigma8);
  recipe["ic.file"] = "ic.hdf5";
  recipe["ic.overwrite"] = true;
  workload.preparation_files["recipe.toml"] = to_toml(recipe);
  workload.preparation.push_back({"--make-ic", "recipe.toml"});
  workload.particles = "ic.hdf5";
  workload.start = dmo_box::kStartTime;
  if (state == "clustered") {
    Settings evolution = box.run_until(1);
    evolution.insert({{"ic.file", "ic.hdf5"},
                      {"output.dir", "evolved"},
                      {"output.overwrite", true},
                      {"run.checkpoints", false}});
    workload.preparation_files["evolve.toml"] = to_toml(evolution);
    workload.preparation.push_back({"evolve.toml"});
    workload.particles = "evolved/snapshot_000.hdf5";
    workload.start = 1;
  }
  workload.end = workload.start * std::exp(steps * kLongestStep);
  Settings run = box.run_until(workload.end);
  run["time.max_step"] = kLongestStep;
  // A mesh that beats against the lattice has up to three times the force error at early times.
  run["gravity.mesh"] = std::int64_t{2} * side;
  workload.config = to_toml(run);
  return workload;
}

Workload own_workload(const fs::path& config, const std::vector<std::string>& overrides) {
  const RunConfig parsed = read_run_config(config, overrides);
  Workload workload{};
  workload.label = "own";
  workload.config = read_text_file(config);
  workload.overrides = overrides;
  workload.particles = fs::absolute(parsed.ic_file);
  const std::set<fs::path> files = files_named_by(workload.particles);
  for (const fs::path& file : files) {
    workload.particles_stamp += fmt::format("{} {} {}\n", file.string(), fs::file_size(file),
                                            fs::last_write_time(file).time_since_epoch().count());
  }
  const fs::path& first = files.contains(workload.particles) ? workload.particles : *files.begin();
  workload.start = parsed.time.start ? *parsed.time.start : time_in_header(first);
  workload.end = parsed.time.end;
  if (workload.end <= workload.start) {
    throw InputError("time.end ({}) must lie after the start ({}), or there is nothing to time",
                     workload.end, workload.start);
  }
  return workload;
}

}  // namespace parallax::suites::scaling
