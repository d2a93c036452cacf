#pragma once

#include <optional>

#include "base/cosmology.hpp"
#include "engine/analysis/halos/catalogue.hpp"
#include "engine/analysis/halos/members.hpp"
#include "engine/analysis/halos/subhalos.hpp"
#include "engine/domain/domains.hpp"

namespace parallax::halos {

struct Request {
  fof::Linking linking;
  Dynamics dynamics;
  std::optional<Cosmology> cosmology{};
  bool halos = false;     ///< Centres, profiles and, with a cosmology, overdensity masses.
  bool subhalos = false;  ///< Needs velocities.
  std::int64_t profiles = 0;
};

/// Takes particles that `domains` has sorted, with or without velocities. No group depends on their
/// order, or on the ranks.
Catalogue find_halos(const Particles& particles, const domain::Domains& domains,
                     const Request& request);

}  // namespace parallax::halos
