#include "suites/commands/analyse/results.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/errors.hpp"
#include "suites/harness/runner/files/text_file.hpp"

namespace parallax::suites::analyse {
namespace {

namespace fs = std::filesystem;
using IndexJson = nlohmann::ordered_json;

IndexJson describe_snapshot(const AnalysisFile& file) {
  const auto rows_or_null = [&](const char* path) {
    return file.has(path) ? IndexJson(file.rows(path)) : IndexJson();
  };
  const std::vector<double> by_type = file.attribute("Header", "NumPart_Total");
  return {{"time", file.number("Header", "Time")},
          {"redshift",
           file.has_cosmology() ? IndexJson(file.number("Header", "Redshift")) : IndexJson()},
          {"code_units", file.number("Header", "CodeUnits") != 0},
          {"particles", static_cast<std::uint64_t>(std::reduce(by_type.begin(), by_type.end()))},
          {"groups", rows_or_null("Group/GroupLen")},
          {"subhalos", rows_or_null("Subhalo/SubhaloLen")}};
}

IndexJson write_snapshot_results(const Analysed& analysed, std::size_t number,
                                 const fs::path& folder) {
  const std::string products = fmt::format("products/analysis_{:03}.hdf5", number);
  fs::rename(analysed.products, folder / products);
  fs::rename(analysed.log, (folder / products).replace_extension(".log"));

  const AnalysisFile file(folder / products);
  IndexJson entry{{"input", fs::absolute(analysed.snapshot).string()}};
  entry.update(describe_snapshot(file));
  entry["products"] = products;
  entry["tables"] = IndexJson::object();
  for (const auto& [name, columns] : tables_of(file)) {
    const std::string path = fmt::format("tables/{}_{:03}.csv", name, number);
    write_table(folder / path, columns);
    entry["tables"][name] = path;
  }
  return entry;
}

}  // namespace

std::vector<std::string> result_entries() {
  return {kIndexFile, "products", "tables", "figures", "report.html"};
}

void order_by_time(std::vector<Analysed>& snapshots) {
  std::multimap<double, Analysed> by_time;
  std::map<bool, fs::path> by_units;
  for (const Analysed& analysed : snapshots) {
    const AnalysisFile file(analysed.products);
    by_time.emplace(file.number("Header", "Time"), analysed);
    by_units.emplace(file.number("Header", "CodeUnits") != 0, analysed.snapshot);
  }
  if (by_units.size() > 1) {
    throw InputError("{} is in code units and {} is not; analyse them apart",
                     by_units[true].string(), by_units[false].string());
  }
  std::ranges::transform(by_time, snapshots.begin(),
                         [](const auto& entry) { return entry.second; });
}

void write_results(const std::vector<Analysed>& snapshots, const std::string& build,
                   const std::vector<std::string>& settings, const fs::path& folder) {
  fs::create_directory(folder / "products");
  fs::create_directory(folder / "tables");
  IndexJson index{{"format_version", 1}, {"build", build}, {"settings", settings}};
  for (std::size_t number = 0; number < snapshots.size(); ++number) {
    index["snapshots"].push_back(write_snapshot_results(snapshots[number], number, folder));
  }
  // A file's name need not be UTF-8.
  write_text_file(folder / kIndexFile,
                  index.dump(2, ' ', false, IndexJson::error_handler_t::replace) + "\n");
}

}  // namespace parallax::suites::analyse
