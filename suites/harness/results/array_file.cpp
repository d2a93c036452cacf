#include "suites/harness/results/formats.hpp"

#include "base/hdf5.hpp"

namespace parallax::suites {
namespace {

using hdf5::Object;

void write_array(const Object& parent, const std::string& path, const Array& array) {
  if (const std::size_t slash = path.find('/'); slash != std::string::npos) {
    const std::string group = path.substr(0, slash);
    write_array(parent.has(group) ? parent.open(group) : parent.create_group(group),
                path.substr(slash + 1), array);
    return;
  }
  std::vector<hsize_t> shape{array.values.size()};
  if (array.columns > 0) shape = {array.values.size() / array.columns, array.columns};
  parent.create_dataset(path, H5T_NATIVE_DOUBLE, shape)
      .write_rows(0, shape[0], array.values.data());
}

}  // namespace

void write_arrays(const std::filesystem::path& file, const std::map<std::string, Array>& arrays) {
  Object root = Object::create_file(file);
  for (const auto& [path, array] : arrays) write_array(root, path, array);
  root.close();
}

}  // namespace parallax::suites
