#pragma once

#include "base/io/shared_file.hpp"
#include "engine/analysis/halos/catalogue.hpp"
#include "engine/analysis/plan.hpp"

namespace parallax::analysis {

/// Writes /Group and, if the plan has them, /Subhalo and /Profile. Returns the address of /IDs/ID.
std::uint64_t lay_out_catalogue(const hdf5::Object& file, const halos::Catalogue& catalogue,
                                const Plan& plan, bool with_velocities);

/// Writes this rank's part of /IDs/ID.
void write_members(const io::SharedFile& file, std::size_t dataset,
                   const halos::Catalogue& catalogue);

}  // namespace parallax::analysis
