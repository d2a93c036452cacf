#include "suites/harness/results/unrecorded_results.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.hpp"
#include "suites/harness/runner/analysis_file.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/run_folder.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTopList = ".parallax-output";

std::vector<std::string> lines_in(const fs::path& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

std::vector<fs::path> entries_in(const fs::path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), {}};
}

/// A line such as ".." matches no entry.
std::set<fs::path> listed_entries(const fs::path& folder) {
  const std::vector<std::string> listed = lines_in(folder / kTopList);
  std::set<fs::path> present;
  for (const fs::path& entry : listed.empty() ? std::vector<fs::path>() : entries_in(folder)) {
    if (std::ranges::count(listed, entry.filename().string()) > 0) present.insert(entry.filename());
  }
  return present;
}

/// Paths are relative to the folder of the results.
class Adoption {
 public:
  explicit Adoption(fs::path root) : root_(std::move(root)), top_(listed_entries(root_)) {}

  void all() const {
    if (top_.empty()) return;
    FileRecord(root_, Writer::kHarness).save();
    for (const fs::path& entry : top_) {
      file(entry);
      if (!folder(entry)) continue;
      if (top_.contains("results.json")) file(entry / "arrays.hdf5");
      for (const fs::path& found : entries_in(root_ / entry / "runs")) {
        const fs::path name = entry / "runs" / found.filename();
        if (name.extension() == ".done") stamped_run(name);
        if (std::error_code unfit; fs::exists(found / "job.sh", unfit)) job(name);
      }
    }
    for (const char* name : {"plan.json", "points.csv", "stages.csv", "estimates.csv"})
      file(fs::path("scaling") / name);
    if (top_.contains("report.md")) figures();
    if (top_.contains("analysis.json")) analysis();
  }

 private:
  /// False if it is no folder below a listed entry, or if the way to it has a link.
  bool folder(const fs::path& path) const {
    if (path.empty()) return true;
    if (!top_.contains(*path.begin()) || path.filename() == ".." || path.filename() == "." ||
        !fs::is_directory(fs::symlink_status(root_ / path)) || !folder(path.parent_path()))
      return false;
    make_own_folder(root_ / path);
    return true;
  }

  void file(const fs::path& path) const {
    if (std::error_code unfit; !fs::is_regular_file(fs::symlink_status(root_ / path, unfit)) ||
                               !top_.contains(*path.begin()) || !folder(path.parent_path()))
      return;
    FileRecord record((root_ / path).parent_path(), Writer::kHarness);
    if (!record.lists(path.filename())) record.adopt(path.filename());
    record.save();
  }

  /// The engine's files go into the engine's record, so that it can replace them itself.
  void engine_run(const fs::path& path) const {
    if (folder(path)) record_by_run_json(root_ / path);
  }

  /// A stamp holds the run's settings, and then the name and size of each file that it left.
  void stamped_run(const fs::path& stamp) const {
    const fs::path runs = stamp.parent_path(), run = runs / stamp.stem();
    for (const char* suffix : {".done", ".toml", ".log", ".hdf5", ".hdf5.evidence.json"})
      file(run.string() + suffix);
    engine_run(run);
    for (const std::string& line : lines_in(root_ / stamp)) {
      const std::size_t quote = line.find_first_of("'\"");
      if (!line.starts_with("file = ")) {
        file(run / line.substr(0, line.rfind(' ')));
      } else if (line.ends_with("-ic.hdf5'") || line.ends_with("-ic.hdf5\"")) {
        file(runs / line.substr(quote + 1, line.size() - quote - 2));
      }
    }
  }

  void job(const fs::path& job) const {
    for (const char* name : {"job.sh", "run.toml", "recipe.toml", "evolve.toml", "log", "submitted",
                             "done", "failed", "digest.json", "ic.hdf5", "ic.hdf5.evidence.json"})
      file(job / name);
    for (const char* run : {"start", "evolved"}) engine_run(job / run);
    for (int number = 1; fs::exists(root_ / job / fmt::format("log.{}", number)); ++number)
      file(job / fmt::format("log.{}", number));
    for (int number = 1; folder(job / fmt::format("run-{}", number)); ++number) {
      engine_run(job / fmt::format("run-{}", number));
      file(job / fmt::format("run-{}/digest.json", number));
    }
  }

  void figures() const {
    for (const std::string& line : lines_in(root_ / "report.md")) {
      const std::size_t link = line.rfind("](");
      if (!line.starts_with("![") || !line.ends_with(".png)") || link == std::string::npos)
        continue;
      fs::path picture = line.substr(link + 2, line.size() - link - 3);
      for (const char* kind : {".png", ".pdf", ".svg"}) file(picture.replace_extension(kind));
    }
  }

  /// Its figures follow from its products, as docs/reference/analysis-files.md lists them.
  void analysis() const {
    try {
      const auto index = nlohmann::json::parse(std::ifstream(root_ / "analysis.json"));
      std::size_t number = 0;
      for (const nlohmann::json& snapshot : index.at("snapshots")) {
        const fs::path products = snapshot.at("products").get<std::string>();
        file(products);
        file(fs::path(products).replace_extension(".log"));
        for (const nlohmann::json& table : snapshot.at("tables")) file(table.get<std::string>());
        const AnalysisFile found(root_ / products);
        for (const auto& [product, figure] :
             {std::pair<const char*, std::string>("Power", "power.png"),
              {"Group", "mass_function.png"},
              {"Group", "profiles.png"},
              {"Image", "column_density.gif"},
              {"Image", fmt::format("column_density_{:03}.png", number)},
              {"Density", fmt::format("density_slice_{:03}.png", number)}}) {
          if (found.has(product)) file("figures/" + figure);
        }
        ++number;
      }
    } catch (const std::exception&) {
      return;  // What a damaged index does not name stays, and is refused if it is in the way.
    }
  }

  fs::path root_;
  std::set<fs::path> top_;
};

}  // namespace

void record_unrecorded_results(const fs::path& folder) {
  Adoption(folder).all();
  // The index of an analysis names all its files, so any other is the user's.
  if (listed_entries(folder).contains("analysis.json")) forget_unrecorded_results(folder);
}

void require_all_recorded(const fs::path& folder) {
  for (const fs::path& entry : listed_entries(folder)) {
    if (!fs::is_directory(fs::symlink_status(folder / entry))) continue;
    for (fs::recursive_directory_iterator found(folder / entry), end; found != end; ++found) {
      const fs::path file = found->path();
      if (is_bookkeeping(file)) found.disable_recursion_pending();
      if (is_bookkeeping(file) || fs::is_directory(found->symlink_status()) ||
          FileRecord(file.parent_path(), Writer::kHarness).owns(file.filename()) ||
          FileRecord(file.parent_path(), Writer::kRun).owns(file.filename()))
        continue;
      throw InputError(
          "version 0.1.0 wrote {} without a full record of its files, and {} may be yours: move "
          "what you want to keep and remove that folder, or choose another --out",
          folder.string(), file.string());
    }
  }
}

void forget_unrecorded_results(const fs::path& folder) { fs::remove(folder / kTopList); }

}  // namespace parallax::suites
