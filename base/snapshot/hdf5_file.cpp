#include "base/snapshot/hdf5_file.hpp"

#include <charconv>
#include <numeric>

#include "base/errors.hpp"
#include "base/hdf5.hpp"
#include "base/snapshot/hdf5_storage.hpp"

namespace parallax::snapshot {
namespace {

using hdf5::Object;

/// The depth is limited because links may form a cycle.
constexpr int kDeepestGroup = 8;

herr_t add_name(hid_t /*parent*/, const char* name, const auto* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

std::string read_text(const Object& attribute, const Object& type, std::size_t count) {
  std::vector<std::string> words;
  if (H5Tis_variable_str(type.id()) > 0) {
    std::vector<char*> texts(count);
    hdf5::check(H5Aread(attribute.id(), type.id(), static_cast<void*>(texts.data())), "read text");
    for (char* text : texts) {
      words.emplace_back(text == nullptr ? "" : text);
      H5free_memory(text);
    }
  } else {
    const std::size_t size = H5Tget_size(type.id());
    std::string all(count * size, '\0');
    hdf5::check(H5Aread(attribute.id(), type.id(), all.data()), "read text");
    for (std::size_t k = 0; k < count; ++k) words.emplace_back(all.substr(k * size, size).c_str());
  }
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
  return text;
}

void add_attributes(const Object& owner, const std::string& prefix, Attributes& attributes) {
  std::vector<std::string> names;
  hdf5::check(H5Aiterate2(owner.id(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add_name, &names),
              "list attributes");
  for (const std::string& name : names) {
    const Object attribute(H5Aopen(owner.id(), name.c_str(), H5P_DEFAULT), "open " + name);
    const Object type(H5Aget_type(attribute.id()), "read the type of " + name);
    const Object space(H5Aget_space(attribute.id()), "size " + name);
    const std::size_t count = H5Sget_simple_extent_npoints(space.id());
    const H5T_class_t kind = H5Tget_class(type.id());
    Attribute& value = attributes.all[prefix + name];
    if (count == 0) continue;
    if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) {
      value.numbers = owner.attribute(name);
    } else {
      value.text =
          kind == H5T_STRING ? read_text(attribute, type, count) : "neither number nor text";
    }
  }
}

void describe_dataset(const Object& dataset, Array& array) {
  const std::vector<hsize_t> shape = dataset.shape();
  const Object space(H5Dget_space(dataset.id()), "size a dataset");
  array.rows = shape.empty() ? H5Sget_simple_extent_npoints(space.id()) : shape[0];
  if (shape.size() > 1)
    array.columns = std::reduce(shape.begin() + 1, shape.end(), hsize_t{1}, std::multiplies());
  const Object type(H5Dget_type(dataset.id()), "read a type");
  const H5T_class_t kind = H5Tget_class(type.id());
  array.number = {Number::kBytes, static_cast<int>(H5Tget_size(type.id()))};
  if (kind == H5T_FLOAT) array.number.kind = Number::kReal;
  if (kind == H5T_INTEGER)
    array.number.kind = H5Tget_sign(type.id()) == H5T_SGN_2 ? Number::kSigned : Number::kUnsigned;
  if (H5Tis_variable_str(type.id()) > 0 || H5Tdetect_class(type.id(), H5T_VLEN) > 0)
    array.fault = "its values have no fixed length";
  add_attributes(dataset, "", array.attributes);
}

/// An array that is named by its path within /PartTypeN, if it lies there.
Array array_at(const std::string& path) {
  constexpr std::string_view kGroup = "PartType";
  const std::size_t slash = path.find('/');
  if (!path.starts_with(kGroup) || slash == std::string::npos) return {path, path};
  int type = kNoType;
  const char* const end = &path[slash];
  if (std::from_chars(&path[kGroup.size()], end, type).ptr != end || type < 0) return {path, path};
  if (type >= kMostTypes) throw InputError("{} is beyond the limit of {} types", path, kMostTypes);
  return {path.substr(slash + 1), path, type};
}

void add_group(const Object& group, const std::string& prefix, int depth, File& file) {
  if (depth > kDeepestGroup) throw InputError("{} is over {} groups deep", prefix, kDeepestGroup);
  add_attributes(group, prefix, file.attributes);
  std::vector<std::string> names;
  hdf5::check(H5Literate(group.id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add_name, &names),
              "list a group");
  for (const std::string& name : names) {
    const std::string path = prefix + name;
    H5L_info_t link;
    hdf5::check(H5Lget_info(group.id(), name.c_str(), &link, H5P_DEFAULT), "follow " + path);
    // SWIFT gives each type's group a second name.
    if (depth == 0 && link.type == H5L_TYPE_SOFT && !name.starts_with("PartType")) continue;
    std::optional<Object> child;
    try {
      child.emplace(group.open(name));
    } catch (const hdf5::Error& error) {
      file.arrays.emplace_back(array_at(path)).fault = error.what();
      continue;
    }
    if (H5Iget_type(child->id()) == H5I_DATASET)
      describe_dataset(*child, file.arrays.emplace_back(array_at(path)));
    if (H5Iget_type(child->id()) != H5I_GROUP) continue;
    file.groups.insert(path);
    add_group(*child, path + "/", depth + 1, file);
  }
}

}  // namespace

File list_hdf5(const std::filesystem::path& path) {
  File file{path};
  add_group(Object::open_file(path), "", 0, file);
  return file;
}

Attributes read_hdf5_header(const std::filesystem::path& path) {
  Attributes attributes;
  add_attributes(Object::open_file(path).open("Header"), "Header/", attributes);
  return attributes;
}

template <class T>
void read_dataset(const std::filesystem::path& path, const Array& array, Rows rows, T* values) {
  const Object dataset = Object::open_file(path).open(array.source);
  require_written(dataset, path);
  const Object stored(H5Dget_type(dataset.id()), "read a type");
  hid_t type = std::is_same_v<T, std::byte> ? stored.id() : hdf5::native_type<T>();
  // The library would turn a negative number into zero.
  if (std::is_same_v<T, std::uint64_t> && array.number.kind == Number::kSigned)
    type = H5T_NATIVE_INT64;
  dataset.read_rows_as(type, rows.first, rows.count, values);
}

template void read_dataset(const std::filesystem::path&, const Array&, Rows, double*);
template void read_dataset(const std::filesystem::path&, const Array&, Rows, float*);
template void read_dataset(const std::filesystem::path&, const Array&, Rows, std::uint64_t*);
template void read_dataset(const std::filesystem::path&, const Array&, Rows, std::byte*);

}  // namespace parallax::snapshot
