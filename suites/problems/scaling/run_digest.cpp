#include "suites/problems/scaling/run_digest.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/units.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/harness/runner/run_output.hpp"

namespace parallax::suites::scaling {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampledParticle, id, type, position, velocity, acceleration)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Digest, particles, ids, state, sample)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunDigest, first, last, no_truth)

namespace {

std::string objection_to_true_forces(const nlohmann::json& config) {
  const std::string method = config.at("gravity").at("method");
  if (method == "pm" || method == "none") {
    return fmt::format("gravity.method = \"{}\" does not aim at Newton's force", method);
  }
  if (config.contains("cosmology") && config.at("box").at("periodic") == false) {
    return "the reference sums leave out the background of an open, expanding system";
  }
  return "";
}

ForceLaw force_law_of(const nlohmann::json& config) {
  const nlohmann::json& gravity = config.at("gravity");
  const double a = config.contains("cosmology") ? config.at("time").at("start").get<double>() : 1;
  ForceLaw law{(config.at("units").at("length") == "code" ? 1 : kGravity) / (a * a),
               gravity.at("softening"), std::nullopt};
  const auto caps = gravity.value("max_physical_softening", std::vector<double>{});
  for (std::size_t type = 0; type < std::min(caps.size(), law.softening.size()); ++type) {
    law.softening[type] = std::min(law.softening[type], caps[type] / a);
  }
  if (config.at("box").at("periodic") == true) {
    law.period = config.at("box").at("size").get<std::array<double, 3>>();
  }
  return law;
}

}  // namespace

RunDigest digest_run(const std::filesystem::path& folder, bool exact) {
  const RunOutput run = read_run_output(folder);
  RunDigest digest;
  digest.first = digest_snapshot(run.snapshots.front());
  digest.last = run.snapshots.size() == 1 ? digest.first : digest_snapshot(run.snapshots.back());
  if (!exact) return digest;
  const nlohmann::json config = nlohmann::json::parse(run.record).at("config");
  digest.no_truth = objection_to_true_forces(config);
  if (digest.no_truth.empty()) {
    sum_true_forces(run.snapshots.front(), force_law_of(config), digest.first.sample);
  }
  return digest;
}

void write_digest(const std::filesystem::path& file, const RunDigest& digest) {
  nlohmann::json json = digest;
  json["format_version"] = 1;
  write_text_file(file, json.dump() + "\n");
}

RunDigest read_digest(const std::filesystem::path& file) {
  try {
    const auto json = nlohmann::json::parse(read_text_file(file));
    if (json.at("format_version") != 1) {
      throw RunError("{} is not of format version 1", file.string());
    }
    return json;
  } catch (const nlohmann::json::exception& error) {
    throw RunError("{} is missing, damaged or holds a value that is not finite: {}", file.string(),
                   error.what());
  }
}

}  // namespace parallax::suites::scaling
