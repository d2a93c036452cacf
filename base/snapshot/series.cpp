#include "base/snapshot/series.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <regex>

#include "base/errors.hpp"
#include "base/snapshot/binary/binary_file.hpp"
#include "base/snapshot/hdf5_file.hpp"

namespace parallax::snapshot {
namespace {

namespace fs = std::filesystem;

/// The name of file `number` in the same set as `file`, if `file` is named like a member of a set.
std::optional<fs::path> member_of(const fs::path& file, int number) {
  static const std::regex member(R"((.*)\.[0-9]+(\.[^.0-9][^.]*)?)");
  const std::string name = file.filename().string();
  std::smatch parts;
  if (!std::regex_match(name, parts, member)) return {};
  return file.parent_path() / fmt::format("{}.{}{}", parts.str(1), number, parts.str(2));
}

struct Glance {
  int files_in_set;
  bool is_virtual;
};

/// Nothing unless the file has a snapshot's header.
std::optional<Glance> glance_at(const fs::path& file) {
  try {
    std::ifstream stream(file, std::ios::binary);
    Attributes header = is_binary(stream) ? read_binary_header(stream) : read_hdf5_header(file);
    if (!header.has("Header/NumPart_ThisFile") && !header.has("Header/NumPart_Total")) return {};
    const double files = header.number("Header/NumFilesPerSnapshot").value_or(1);
    return {{static_cast<int>(std::clamp(files, 1.0, 1e9)), header.number("Header/Virtual") == 1}};
  } catch (const std::runtime_error&) {
    return {};
  }
}

/// SWIFT writes NAME.hdf5 beside the set NAME.N.hdf5, with the same particles.
bool repeats_a_set(const fs::path& file) {
  const fs::path member = fs::path(file).replace_extension(".0" + file.extension().string());
  if (file.extension() != ".hdf5" || !fs::exists(member)) return false;
  const std::optional<Glance> whole = glance_at(file), part = glance_at(member);
  return whole && part && whole->files_in_set == 1 && (whole->is_virtual || part->files_in_set > 1);
}

bool has_snapshot_name(const fs::path& file) {
  static const std::regex usual(R"(snap(shot)?_[^.]*[0-9](\.[0-9]+)*(\.hdf5|\.h5)?)");
  return std::regex_match(file.filename().string(), usual);
}

/// A set's folder is snapdir_NNN in GADGET, snapshot_NNN in EAGLE, and its base name in SWIFT.
bool holds_a_set(const fs::path& folder) {
  const std::string name = folder.filename().string();
  return name.starts_with("snap") || fs::exists(folder / (name + ".0.hdf5")) ||
         fs::exists(folder / (name + ".0"));
}

}  // namespace

fs::path first_file(const fs::path& name) {
  for (const char* suffix : {"", ".hdf5", ".0.hdf5", ".0"}) {
    if (fs::is_regular_file(name.string() + suffix)) return name.string() + suffix;
  }
  fs::path in_set = fs::path(name).replace_extension(".0.hdf5");
  if (name.extension() == ".hdf5" && fs::is_regular_file(in_set)) return in_set;
  if (!fs::is_directory(name)) throw InputError("{}: no such file or folder", name.string());
  const std::vector<fs::path> inside = snapshots_in(name);
  if (inside.size() == 1) return inside.front();
  throw InputError("the folder {} holds {} snapshots, and one is needed", name.string(),
                   inside.size());
}

std::vector<fs::path> files_of_set(const fs::path& member, int count) {
  if (count == 1) return {member};
  std::vector<fs::path> files;
  for (int number = 0; number < count; ++number) {
    const std::optional<fs::path> file = member_of(member, number);
    if (!file) {
      throw InputError("{}: one of {} files, but not named like NAME.0.hdf5 or NAME.0",
                       member.string(), count);
    }
    if (!fs::is_regular_file(*file))
      throw InputError("{}: missing from a set of {} files", file->string(), count);
    files.push_back(*file);
  }
  if (std::ranges::count(files, member.filename(), &fs::path::filename) == 0)
    throw InputError("{}: its number is beyond its set of {} files", member.string(), count);
  return files;
}

// The header decides whether a file is in a set: snap_z0.5.hdf5 only looks like a member of one.
fs::path identity_of(const fs::path& file) {
  const std::optional<fs::path> first = member_of(file, 0);
  const bool in_set = first && glance_at(file).value_or(Glance{1, false}).files_in_set > 1;
  return fs::weakly_canonical(fs::absolute(in_set ? *first : file));
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::vector<fs::path> folders{folder};
  for (std::size_t k = 0; k < folders.size(); ++k) {
    std::error_code error;
    const fs::directory_iterator entries(folders[k], error);
    if (error)
      throw InputError("cannot read the folder {}: {}", folders[k].string(), error.message());
    for (const fs::directory_entry& entry : entries) {
      if (!entry.is_directory()) {
        files.push_back(entry);
      } else if (holds_a_set(entry) && (k == 0 || !entry.is_symlink())) {
        folders.push_back(entry);
      }
    }
  }
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    const int order = strverscmp(a.filename().c_str(), b.filename().c_str());
    return (order != 0 ? order : strverscmp(a.c_str(), b.c_str())) < 0;
  });
  return files;
}

// If any file is named like a snapshot, only such files count. That way a damaged snapshot is
// reported, and initial conditions are left out.
std::vector<fs::path> snapshots_in(const fs::path& folder) {
  std::vector<fs::path> files = files_in(folder);
  const bool by_name = std::ranges::any_of(files, has_snapshot_name);
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& file) {
    const bool is_snapshot =
        by_name ? has_snapshot_name(file) : fs::is_regular_file(file) && glance_at(file);
    return !is_snapshot || repeats_a_set(file) || !seen.insert(identity_of(file)).second;
  });
  return files;
}

}  // namespace parallax::snapshot
