#include "suites/problems/scaling/plan.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/io/pending_file.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/text_file.hpp"

namespace parallax::suites {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, ranks, threads, gpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Node, cores, gpus, gpu_memory_gb)

namespace scaling {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, side, updates, ranks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, workload, layout, nodes, repeats, input, truth, job,
                                   skipped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Study, name, kind, state, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, size, launcher, seed, node, target, limits, studies)

void write_plan(const std::filesystem::path& file, const Plan& plan) {
  nlohmann::json json = plan;
  json["format_version"] = 1;
  const OwnFile own(file);
  const io::PendingFile pending(file);
  write_text_file(pending.partial(),
                  json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  pending.commit();
}

Plan read_plan(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) {
    throw InputError("{} is missing, so there is no study to collect", file.string());
  }
  try {
    const auto json = nlohmann::json::parse(read_text_file(file));
    if (json.at("format_version") != 1) {
      throw InputError("{} is not of format version 1", file.string());
    }
    return json;
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: {}", file.string(), error.what());
  }
}

}  // namespace scaling
}  // namespace parallax::suites
