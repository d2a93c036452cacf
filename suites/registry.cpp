#include "suites/registry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/suggestion.hpp"
#include "suites/cluster/full_physics.hpp"
#include "suites/cluster/nonradiative.hpp"
#include "suites/dmo_box/dmo_box.hpp"
#include "suites/hydro/hydro.hpp"
#include "suites/scaling/scaling.hpp"
#include "suites/shock_tube/shock_tube.hpp"

namespace parallax::suites {
namespace {

std::vector<std::unique_ptr<Suite>> all_suites() {
  std::vector<std::unique_ptr<Suite>> suites;
  suites.push_back(dmo_box::make_suite());
  suites.push_back(shock_tube::make_suite());
  suites.push_back(hydro::make_suite());
  suites.push_back(cluster::make_nonradiative_suite());
  suites.push_back(cluster::make_full_physics_suite());
  suites.push_back(scaling::make_suite());
  return suites;
}

}  // namespace

std::vector<std::unique_ptr<Suite>> select_suites(const std::vector<std::string>& names) {
  std::vector<std::unique_ptr<Suite>> selected;
  std::vector<std::string> known;
  for (std::unique_ptr<Suite>& suite : all_suites()) {
    known.push_back(suite->name());
    if (names.empty() || std::ranges::count(names, known.back()) > 0) {
      selected.push_back(std::move(suite));
    }
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError("there is no suite '{}'; the suites are: {}{}", name, fmt::join(known, ", "),
                       suggestion(name, {known.begin(), known.end()}));
    }
  }
  return selected;
}

}  // namespace parallax::suites
