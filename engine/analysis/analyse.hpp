#pragma once

#include <filesystem>

#include "engine/analysis/halos/catalogue.hpp"
#include "engine/analysis/plan.hpp"
#include "engine/domain/domains.hpp"

namespace parallax::analysis {

/// Makes the plan's products into one file, which appears only when it is whole. It takes the
/// particles, as it reorders them; they need no accelerations, and velocities only for subhalos.
void analyse(Particles particles, double time, const Plan& plan, const std::filesystem::path& path);

/// The same for a run's particles, which it copies only if they are no longer sorted into
/// `domains`.
void analyse(const Particles& particles, const domain::Domains& domains, double time,
             const Plan& plan, const std::filesystem::path& path);

/// Finds only the halo catalogue, for which the plan must ask. It reorders the particles.
halos::Catalogue catalogue_of(Particles& particles, double time, const Plan& plan);

/// What `analyse` needs of a run's particles.
Particles copy_for_analysis(const Particles& particles);

}  // namespace parallax::analysis
