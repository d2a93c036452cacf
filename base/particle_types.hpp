#pragma once

#include <array>
#include <cstdint>

namespace parallax {

/// GADGET's particle types. Those from 1 to 3 are collisionless.
inline constexpr int kParticleTypes = 6;
inline constexpr std::uint8_t kGasType = 0;
inline constexpr std::uint8_t kStarType = 4;
inline constexpr std::uint8_t kBlackHoleType = 5;
inline constexpr std::array kBaryonTypes{kGasType, kStarType, kBlackHoleType};

/// The elements that subgrid physics follows. The last stands for all other metals.
inline constexpr std::array kElementNames{"H",  "He", "C",  "N",  "O",
                                          "Ne", "Mg", "Si", "Fe", "other"};
inline constexpr int kElements = kElementNames.size();
inline constexpr int kFirstMetal = 2;

}  // namespace parallax
