#include "suites/harness/runner/files/own_files.hpp"

#include "base/io/run_folder.hpp"
#include "base/output_lock.hpp"
#include "suites/harness/runner/files/run_folder.hpp"
#include "suites/harness/runner/files/temporary_folder.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

fs::path folder_holding(const fs::path& path) { return fs::absolute(path).parent_path(); }

bool is_listed_folder(const fs::path& folder) {
  return FileRecord(folder.parent_path(), Writer::kHarness).lists_folder(folder.filename());
}

}  // namespace

void make_own_folder(const fs::path& folder) {
  const fs::path parent = folder_holding(folder);
  if (!fs::exists(parent) ||
      (!FileRecord(parent, Writer::kHarness).exists() && is_listed_folder(parent)))
    make_own_folder(parent);
  if (FileRecord above(parent, Writer::kHarness); above.exists())
    above.claim_folder(folder.filename());
  fs::create_directory(folder);
  FileRecord(folder, Writer::kHarness).save();
}

OwnFile::OwnFile(const fs::path& file) : record_(folder_holding(file), Writer::kHarness) {
  if (record_.exists() && !is_bookkeeping(file))
    claim_.emplace(record_, FileRecord::Names{file.filename()});
}

void for_each_record(const fs::path& folder, const std::function<void(FileRecord&)>& visit) {
  record_by_run_json(folder);
  for (const Writer writer : {Writer::kRun, Writer::kHarness}) {
    FileRecord record(folder, writer);
    for (const std::string& name : record.folders()) for_each_record(folder / name, visit);
    visit(record);
  }
}

void remove_own(const fs::path& path) {
  for (const Writer writer : {Writer::kRun, Writer::kHarness}) {
    FileRecord above(folder_holding(path), writer);
    if (!above.owns(path.filename())) continue;
    if (above.lists_folder(path.filename())) {
      for_each_record(path, [](FileRecord& record) { OutputLock::require_idle(record.folder()); });
      for_each_record(path, [](FileRecord& record) {
        TemporaryFolder::remove_abandoned(record.folder(), false);
        record.remove(record.files());
        record.remove(record.folders());
      });
    }
    above.remove({path.filename()});
  }
}

void copy_for_restart(const fs::path& from, const fs::path& to) {
  make_own_folder(to);
  FileRecord run(to, Writer::kRun);
  for (const char* log : run::kLogNames) {
    // A trace is of one attempt, and no checkpoint counts its rows.
    if (std::string_view(log) == run::kTraceLog || !fs::exists(from / log)) continue;
    const Claim claim(run, {log});
    fs::copy_file(from / log, to / log);
  }
  FileRecord::Names names = FileRecord(from / "checkpoint", Writer::kRun).files();
  if (names.empty()) return;
  // The names are sorted, and begin with the checkpoint's number.
  const std::string newest = names.back().substr(0, names.back().find('.'));
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(newest); });
  run.claim_folder("checkpoint");
  fs::create_directory(to / "checkpoint");
  FileRecord checkpoints(to / "checkpoint", Writer::kRun);
  const Claim claim(checkpoints, names);
  for (const std::string& name : names) {
    // A checkpoint is never changed, so the two may share it.
    std::error_code no_links;
    fs::create_hard_link(from / "checkpoint" / name, to / "checkpoint" / name, no_links);
    if (no_links) fs::copy_file(from / "checkpoint" / name, to / "checkpoint" / name);
  }
}

}  // namespace parallax::suites
