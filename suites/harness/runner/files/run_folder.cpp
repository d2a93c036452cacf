#include "suites/harness/runner/files/run_folder.hpp"

#include <algorithm>

#include "base/io/run_folder.hpp"
#include "base/log.hpp"
#include "suites/harness/runner/files/own_files.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;
using run::kStepLog;

bool is_real_folder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

std::set<fs::path> unrecorded_files(const fs::path& run) {
  std::set<fs::path> files;
  for (const fs::path& folder : {run, run / "checkpoint"}) {
    if (!is_real_folder(folder)) continue;
    const FileRecord record(folder, Writer::kRun);
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
      if (!record.owns(file.filename())) files.insert(file);
    }
  }
  return files;
}

}  // namespace

RunFolder::RunFolder(fs::path folder) : folder_(std::move(folder)) {
  make_own_folder(folder_);
  others_ = unrecorded_files(folder_);
  FileRecord(folder_, Writer::kRun).claim({"run.json"});
}

RunFolder::~RunFolder() {
  try {
    FileRecord(folder_, Writer::kRun).finish({"run.json"});
    record_new_files();
    if (std::all_of(fs::directory_iterator(folder_), {}, is_bookkeeping)) remove_own(folder_);
  } catch (const std::exception& error) {
    logging::warn("{}", error.what());
  }
}

void RunFolder::record_new_files() const {
  const std::set<fs::path> unrecorded = unrecorded_files(folder_);
  if (!unrecorded.contains(folder_ / kStepLog)) return;
  for (const fs::path& file : unrecorded) {
    if (others_.contains(file)) continue;
    FileRecord record(file.parent_path(), Writer::kRun);
    record.adopt(file.filename());
    record.save();
  }
}

void record_by_run_json(const fs::path& folder) {
  FileRecord record(folder, Writer::kRun);
  if (record.lists(kStepLog) || !fs::exists(folder / kStepLog) || !run::adopt_listed_files(record))
    return;
  if (is_real_folder(folder / "checkpoint")) {
    run::checkpoint_record(folder / "checkpoint", true).save();
    record.adopt("checkpoint");
  }
  record.save();
}

}  // namespace parallax::suites
