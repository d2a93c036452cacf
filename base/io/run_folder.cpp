#include "base/io/run_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/io/checkpoint_file.hpp"

namespace parallax::run {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) { return fs::is_regular_file(fs::symlink_status(path)); }

/// Null unless the engine has written it.
nlohmann::json stored_run_json(const fs::path& folder) {
  if (!is_plain_file(folder / "run.json")) return {};
  auto run = nlohmann::json::parse(std::ifstream(folder / "run.json"), nullptr, false);
  for (const char* key : {"format_version", "config", "snapshots", "provenance"}) {
    if (!run.contains(key)) return {};
  }
  return run;
}

bool begins_as_log(const fs::path& path) {
  std::string line;
  return is_plain_file(path) &&
         (!std::getline(std::ifstream(path), line) || line.starts_with("# format_version "));
}

}  // namespace

void adopt_logs(FileRecord& record) {
  for (const char* log : kLogNames) {
    if (begins_as_log(record.folder() / log)) record.adopt(log);
  }
  if (!stored_run_json(record.folder()).is_null()) record.adopt("run.json");
}

bool adopt_listed_files(FileRecord& record) {
  const nlohmann::json run = stored_run_json(record.folder());
  if (run.is_null()) return false;
  adopt_logs(record);
  const auto adopt = [&](const std::string& name) {
    if (is_plain_file(record.folder() / name)) record.adopt(name);
  };
  const nlohmann::json::json_pointer products("/config/analysis/products");
  const bool analysed = run.contains(products) && !run[products].empty();
  std::size_t index = 0;
  for (; index < run["snapshots"].size(); ++index) {
    adopt(fmt::format("snapshot_{:03}.hdf5", index));
    if (analysed) adopt(fmt::format("analysis_{:03}.hdf5", index));
  }
  if (run.contains("status") && run["status"] == "running") {
    adopt("run.json.partial");
    adopt(fmt::format("snapshot_{:03}.hdf5.partial", index));
    if (analysed) adopt(fmt::format("analysis_{:03}.hdf5.partial", index));
  }
  return true;
}

std::vector<fs::path> checkpoint_files_in(const fs::path& folder, const std::string& suffix) {
  std::vector<fs::path> found;
  if (!fs::is_directory(folder)) return found;
  const std::regex ours(R"(checkpoint_[0-9]{9}(\.[0-9]+)?\.hdf5)" + suffix);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (std::regex_match(entry.path().filename().string(), ours)) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

FileRecord checkpoint_record(const fs::path& folder, bool vouched_for) {
  FileRecord record(folder, Writer::kRun);
  if (record.exists() || !vouched_for) return record;
  for (const fs::path& file : checkpoint_files_in(folder, R"((\.partial)?)")) {
    if (!fs::is_symlink(file) && (file.extension() == ".partial" || io::verified_digest(file)))
      record.adopt(file.filename());
  }
  return record;
}

}  // namespace parallax::run
