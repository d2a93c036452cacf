#pragma once

#include "engine/physics/subgrid/config.hpp"
#include "engine/physics/subgrid/contacts.hpp"
#include "engine/physics/subgrid/population.hpp"
#include "engine/physics/subgrid/remote_search.hpp"

namespace parallax::subgrid {

/// Gives the ejecta of stars to the gas around them.
class Enrichment {
 public:
  Enrichment(const Parameters& config, const Population& population);

  /// Of all ranks.
  struct Outcome {
    Changes changes;
    double returned = 0;
    Elements<double> made;

    PARALLAX_KERNEL void merge(const Outcome& other) {
      changes.merge(other.changes);
      returned += other.returned;
      made.add(other.made);
    }
  };

  /// For the stars among `active` that are due, or with `all` for each of them. Appends the gas
  /// that it changes to `touched`, and returns nothing if no rank had any star to serve.
  std::optional<Outcome> give_back(const Baryons& baryons, const Vicinity& vicinity,
                                   const domain::Owners& owners, Selection active, bool all,
                                   exec::Buffer<LocalIndex>& touched);

 private:
  Outcome serve(const Baryons& baryons, const Vicinity& vicinity, const domain::Owners& owners,
                exec::View<const LocalIndex> stars);

  Parameters config_;
  const Population& population_;
  exec::Buffer<float> metallicities_;
  exec::Buffer<Returned> returned_;
  exec::Buffer<LocalIndex> due_;
  Contacts contacts_;
};

}  // namespace parallax::subgrid
