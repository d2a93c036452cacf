#include "suites/analyse/inputs.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "base/errors.hpp"
#include "suites/analyse/file_probe.hpp"

namespace parallax::suites::analyse {
namespace {

namespace fs = std::filesystem;

/// The file that stands for `name`, by the engine's rule for base names.
fs::path existing_file(const fs::path& name) {
  for (const char* suffix : {"", ".hdf5", ".0.hdf5", ".0"}) {
    if (fs::is_regular_file(name.string() + suffix)) return name.string() + suffix;
  }
  fs::path in_set = fs::path(name).replace_extension(".0.hdf5");
  if (name.extension() == ".hdf5" && fs::is_regular_file(in_set)) return in_set;
  throw InputError("{}: no such file or folder", name.string());
}

/// The same for all members of a set. The header decides, as snap_z0.5.hdf5 may well be alone.
fs::path identity_of(const fs::path& file) {
  static const std::regex member(R"((.*)\.[0-9]+(\.[^.0-9][^.]*)?)");
  const std::string name = file.filename().string();
  std::smatch parts;
  if (!std::regex_match(name, parts, member) || probe_files_in_set(file).value_or(1) == 1) {
    return fs::canonical(file);
  }
  return fs::weakly_canonical(fs::absolute(file).parent_path() /
                              (parts.str(1) + ".0" + parts.str(2)));
}

std::vector<fs::path> snapshots_of_record(const fs::path& record) {
  std::vector<fs::path> files;
  try {
    const auto run = nlohmann::json::parse(std::ifstream(record));
    if (run.at("format_version") != 1) {
      throw InputError("{} is not of format version 1", record.string());
    }
    for (const auto& snapshot : run.at("snapshots")) {
      files.push_back(existing_file(record.parent_path() / snapshot.at("file").get<std::string>()));
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: {}", record.string(), error.what());
  }
  return files;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw InputError("cannot read the folder {}: {}", folder.string(), error.message());
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_regular_file()) {
      files.push_back(entry);
    } else if (entry.is_directory() && entry.path().filename().string().starts_with("snapdir")) {
      std::ranges::copy(files_in(entry), std::back_inserter(files));
    }
  }
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

bool has_snapshot_name(const fs::path& file) {
  static const std::regex usual(R"(snap(shot)?_[^.]*[0-9](\.[0-9]+)*(\.hdf5|\.h5)?)");
  return std::regex_match(file.filename().string(), usual);
}

// Names come first, so that a damaged snapshot is reported, and initial conditions are left out.
std::vector<fs::path> snapshots_in(const fs::path& folder) {
  if (fs::exists(folder / "run.json")) return snapshots_of_record(folder / "run.json");
  std::vector<fs::path> files = files_in(folder);
  const bool by_name = std::ranges::any_of(files, has_snapshot_name);
  std::erase_if(files, [&](const fs::path& file) {
    return by_name ? !has_snapshot_name(file) : !probe_files_in_set(file);
  });
  return files;
}

}  // namespace

std::vector<fs::path> find_snapshots(const std::vector<fs::path>& inputs) {
  std::vector<fs::path> snapshots;
  std::set<fs::path> seen;
  for (const fs::path& input : inputs) {
    const auto files =
        fs::is_directory(input) ? snapshots_in(input) : std::vector{existing_file(input)};
    if (files.empty()) throw InputError("the folder {} holds no snapshot", input.string());
    for (const fs::path& file : files) {
      if (seen.insert(identity_of(file)).second) snapshots.push_back(file);
    }
  }
  return snapshots;
}

}  // namespace parallax::suites::analyse
