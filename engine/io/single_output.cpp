#include "engine/io/single_output.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/hdf5.hpp"
#include "base/io/sha256.hpp"
#include "engine/domain/world.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

bool header_has(const fs::path& file, const char* attribute) {
  try {
    return !hdf5::Object::open_file(file).open("Header").attribute(attribute).empty();
  } catch (const std::runtime_error&) {
    return false;  // It is no HDF5 file, or has no header.
  }
}

/// Picks the evidence file. Picks the IC too if the evidence has its hash, or if it was recorded
/// and then edited.
std::vector<fs::path> signed_ic(const std::vector<fs::path>& files, const FileRecord& record) {
  const fs::path &ic = files[0], &evidence = files[1];
  const auto stored = nlohmann::json::parse(std::ifstream(evidence), nullptr, false);
  if (!stored.contains("format_version") || !stored.contains("sha256")) return {};
  if (header_has(ic, "ParallaxFormatVersion") &&
      (record.lists(ic.filename()) || stored["sha256"] == sha256(ic)))
    return files;
  return {evidence};
}

std::vector<fs::path> signed_analysis(const std::vector<fs::path>& files,
                                      const FileRecord& /*record*/) {
  // A snapshot has a version too, and says what it is part of.
  if (header_has(files[0], "ParallaxFormatVersion") && !header_has(files[0], "NumPart_ThisFile"))
    return files;
  return {};
}

}  // namespace

SingleOutput SingleOutput::of_ic(const fs::path& file, const fs::path& evidence, bool overwrite) {
  return {{file, evidence}, "ic", overwrite, signed_ic};
}

SingleOutput SingleOutput::of_analysis(const fs::path& file, bool overwrite, const Files& inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code missing; domain::leads() && fs::equivalent(input, file, missing))
      throw InputError("output.file is the snapshot itself: choose another");
  }
  return {{file}, "output", overwrite, signed_analysis};
}

SingleOutput::SingleOutput(const Files& files, const std::string& table, bool overwrite,
                           Files (*signed_files)(const Files&, const FileRecord&)) {
  if (!domain::leads()) return;
  FileRecord::Names names;
  for (const fs::path& file : files) {
    if (fs::is_directory(file) || !file.has_filename())
      throw InputError("{}.file: {} is a folder", table, file.string());
    names.push_back(file.filename());
  }
  const fs::path folder = fs::absolute(files[0]).parent_path();
  lock_.emplace(folder, table + ".file", names[0]);
  FileRecord& record = record_.emplace(folder, Writer::kSingleFile);
  for (const fs::path& file : files) {
    if (overwrite || !fs::exists(file)) continue;
    throw InputError(
        "{0} exists: choose another {1}.file, or replace it with --set {1}.overwrite=true",
        file.string(), table);
  }
  if (std::ranges::any_of(files, [&](const fs::path& file) {
        return fs::exists(file) &&
               (!record.owns(file.filename()) || record.doubts(file.filename()));
      })) {
    for (const fs::path& file : signed_files(files, record)) {
      if (!fs::is_symlink(file)) record.adopt(file.filename());
    }
  }
  claim_.emplace(record, names);
}

}  // namespace parallax::io
