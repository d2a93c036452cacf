#pragma once

#include <functional>

#include "engine/io/snapshot.hpp"
#include "suites/compare/specimen.hpp"

namespace parallax::suites::compare {

/// What a snapshot in format 1 or 2 holds of one particle type beyond the usual blocks, by name.
/// The rows are in the order of the files. To read a block that fits no particles throws
/// InputError.
std::map<std::string, std::function<Field()>> extra_fields(const io::ParticleSet& snapshot,
                                                           int type);

}  // namespace parallax::suites::compare
