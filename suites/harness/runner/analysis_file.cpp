#include "suites/harness/runner/analysis_file.hpp"

#include <functional>
#include <numeric>

#include "base/errors.hpp"

namespace parallax::suites {
namespace {

hdf5::Object open_analysis(const std::filesystem::path& path) {
  try {
    return hdf5::Object::open_file(path);
  } catch (const hdf5::Error& error) {
    throw RunError("{}: {}", path.string(), error.what());
  }
}

}  // namespace

AnalysisFile::AnalysisFile(const std::filesystem::path& path)
    : path_(path), root_(open_analysis(path)) {
  if (number("Header", "ParallaxFormatVersion") != 1) {
    throw RunError("{} is not an analysis of format version 1", path.string());
  }
}

std::size_t AnalysisFile::rows(const std::string& path) const {
  return root_.open(path).shape().at(0);
}

std::size_t AnalysisFile::size(const std::string& path) const {
  if (!has(path)) throw RunError("{} lacks {}", path_.string(), path);
  const std::vector<hsize_t> shape = root_.open(path).shape();
  return std::reduce(shape.begin(), shape.end(), hsize_t{1}, std::multiplies());
}

std::vector<double> AnalysisFile::attribute(const std::string& group,
                                            const std::string& name) const {
  std::vector<double> found;
  if (has(group)) found = root_.open(group).attribute(name);
  if (found.empty()) throw RunError("{} lacks {}/{}", path_.string(), group, name);
  return found;
}

bool AnalysisFile::has_cosmology() const {
  return !root_.open("Header").attribute("Omega0").empty();
}

}  // namespace parallax::suites
