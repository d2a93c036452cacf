#include "suites/harness/measures/compare/dumps.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/hdf5.hpp"
#include "base/snapshot/hdf5_file.hpp"

namespace parallax::suites::compare {

snapshot::Snapshot open_dumps(const std::vector<std::filesystem::path>& paths,
                              bool with_structure) {
  std::vector<snapshot::File> files;
  for (const std::filesystem::path& path : paths) {
    hdf5::naming_file(path, [&] { files.push_back(snapshot::list_hdf5(path)); });
    snapshot::File& file = files.back();
    const std::vector<double> box = file.attributes.numbers("box");
    if (file.attributes.number("format_version") != 1 || box.size() != 3)
      throw InputError("{} is no dump of format version 1", path.string());
    file.header = {.dialect = kDumpDialect, .time = file.attributes.number("time").value_or(0)};
    std::ranges::copy(box, file.header.box.begin());
    std::erase_if(file.arrays, [&](const snapshot::Array& array) {
      return !with_structure && array.source.starts_with("structure/");
    });
    file.counts = {file.arrays.empty() ? 0 : file.arrays.front().rows};
    for (snapshot::Array& array : file.arrays) {
      array.type = 0;
      array.name =
          array.source == "id" ? snapshot::kIds : array.source.substr(array.source.find('/') + 1);
      if (array.rows != file.counts[0]) array.fault = "it has not a row for each particle";
    }
  }
  return snapshot::Snapshot(std::move(files));
}

}  // namespace parallax::suites::compare
