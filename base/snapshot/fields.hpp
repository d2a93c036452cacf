#pragma once

#include "base/snapshot/file.hpp"

// The fields that most codes have, under GADGET-4's names.
namespace parallax::snapshot {

inline constexpr const char* kCoordinates = "Coordinates";
inline constexpr const char* kVelocities = "Velocities";
inline constexpr const char* kMasses = "Masses";
inline constexpr const char* kIds = "ParticleIDs";
inline constexpr const char* kInternalEnergy = "InternalEnergy";
inline constexpr const char* kMagneticField = "MagneticField";

/// Translates any code's name for a usual field to GADGET-4's. Other names stay as they are.
std::string usual_name(const std::string& name);

/// Whether it is one of the usual fields, which have a row for each particle.
bool is_usual(const std::string& name);

/// Whether it is a usual field whose values are magnitudes, and so never negative.
bool is_positive(const std::string& name);

/// Whether it is a usual field that a code works out from the others.
bool is_derived(const std::string& name);

/// The unit of a usual field under the header's conventions.
std::optional<Unit> usual_unit(const std::string& name, const Header& header);

/// The array's unit, or nothing if neither the file nor its dialect gives one.
std::optional<Unit> unit_of(const Array& array, const Header& header);

}  // namespace parallax::snapshot
