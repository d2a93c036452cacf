#include "base/snapshot/hdf5_storage.hpp"

#include <algorithm>
#include <climits>

#include "base/errors.hpp"

namespace parallax::snapshot {
namespace {

namespace fs = std::filesystem;
using hdf5::Object;

/// The depth is limited because virtual datasets may be each other's sources.
constexpr int kDeepestSource = 4;

std::string name_from(ssize_t (*get)(hid_t, std::size_t, char*, std::size_t), const Object& layout,
                      std::size_t index) {
  std::string name(std::max<ssize_t>(get(layout.id(), index, nullptr, 0), 0), '\0');
  get(layout.id(), index, name.data(), name.size() + 1);
  return name;
}

/// Unlike HDF5, this does not search the working directory, which may hold another run's files.
fs::path source_file(const fs::path& name, const fs::path& path) {
  if (name == ".") return path;
  if (name.is_absolute() && fs::exists(name)) return name;
  fs::path beside = path.parent_path() / (name.is_absolute() ? name.filename() : name);
  if (fs::exists(beside)) return beside;
  throw InputError("it is a virtual dataset, and its source {} is missing", beside.string());
}

void require_sources(const Object& layout, hsize_t values, const fs::path& path, int depth) {
  if (depth > kDeepestSource) throw InputError("its virtual sources lead in a circle");
  std::size_t sources = 0;
  hdf5::check(H5Pget_virtual_count(layout.id(), &sources), "count virtual sources");
  hsize_t covered = 0;
  for (std::size_t k = 0; k < sources; ++k) {
    const Object part(H5Pget_virtual_vspace(layout.id(), k), "read a virtual selection");
    const hssize_t wanted = H5Sget_select_npoints(part.id());
    if (wanted == 0) continue;
    const fs::path file = source_file(name_from(H5Pget_virtual_filename, layout, k), path);
    hdf5::naming_file(file, [&] {
      const Object source =
          Object::open_file(file).open(name_from(H5Pget_virtual_dsetname, layout, k));
      const Object space(H5Dget_space(source.id()), "size a dataset");
      if (H5Sget_simple_extent_npoints(space.id()) < wanted)
        throw InputError("it is a virtual dataset, and its source {} is too short", file.string());
      require_written(source, file, depth + 1);
    });
    covered += wanted;
  }
  if (covered < values)
    throw InputError("it is a virtual dataset with sources for {} of {} values", covered, values);
}

void require_external_files(const Object& layout, hsize_t bytes) {
  for (int k = 0; k < H5Pget_external_count(layout.id()) && bytes > 0; ++k) {
    std::string name(PATH_MAX, '\0');
    off_t offset = 0;
    hsize_t size = 0;
    hdf5::check(H5Pget_external(layout.id(), k, name.size() - 1, name.data(), &offset, &size),
                "find an external file");
    size = std::min(size, bytes);
    bytes -= size;
    if (fs::file_size(name.c_str()) < offset + size)
      throw InputError("its external file {} is too short", name.c_str());
  }
}

bool has_all_chunks(const Object& dataset, const Object& layout, const Object& space) {
  const std::vector<hsize_t> shape = dataset.shape();
  std::vector<hsize_t> chunk(shape.size());
  H5Pget_chunk(layout.id(), static_cast<int>(chunk.size()), chunk.data());
  hsize_t needed = 1, stored = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    needed *= (shape[axis] + chunk[axis] - 1) / chunk[axis];
  hdf5::check(H5Dget_num_chunks(dataset.id(), space.id(), &stored), "count chunks");
  return stored >= needed;
}

}  // namespace

void require_written(const Object& dataset, const fs::path& path, int depth) {
  const Object layout(H5Dget_create_plist(dataset.id()), "read a dataset's layout");
  const Object space(H5Dget_space(dataset.id()), "size a dataset");
  const hsize_t values = H5Sget_simple_extent_npoints(space.id());
  const H5D_layout_t kind = H5Pget_layout(layout.id());
  if (kind == H5D_VIRTUAL) return require_sources(layout, values, path, depth);
  if (H5Pget_external_count(layout.id()) > 0) {
    const Object type(H5Dget_type(dataset.id()), "read a type");
    return require_external_files(layout, values * H5Tget_size(type.id()));
  }
  if (kind == H5D_CHUNKED ? has_all_chunks(dataset, layout, space)
                          : H5Dget_storage_size(dataset.id()) > 0)
    return;
  // Unwritten values are accepted if the writer chose a fill value for them.
  H5D_fill_value_t fill{};
  hdf5::check(H5Pfill_value_defined(layout.id(), &fill), "read a fill value");
  if (fill != H5D_FILL_VALUE_USER_DEFINED) throw InputError("not all of its values were written");
}

}  // namespace parallax::snapshot
