#include "engine/io/state_hash.hpp"

#include <bit>

#include "base/io/sha256.hpp"

namespace parallax::io {
namespace {

static_assert(std::endian::native == std::endian::little, "The hash is of little-endian bytes");

template <class... Values>
void add_values(Sha256& hash, const Values&... values) {
  (hash.add(&values, sizeof values), ...);
}

}  // namespace

void StateHash::add(const ParticleArrays& particles) {
  Sha256 hash;
  std::size_t gas = 0;
  std::map<BaryonKey, std::size_t> rows;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const bool is_gas = particles.types[i] == 0;
    const float energy =
        is_gas && !particles.gas_energies.empty() ? particles.gas_energies[gas] : 0;
    add_values(hash, particles.ids[i], particles.types[i], particles.coordinates[i],
               particles.velocities[i], particles.masses[i], energy);
    if (is_gas && !particles.gas_fields.empty()) add_values(hash, particles.gas_fields[gas]);
    for (const auto& [key, values] : particles.baryons) {
      const std::size_t columns = field_of(key).columns;
      if (key.first == particles.types[i])
        hash.add(&values[columns * rows[key]++], columns * sizeof(float));
    }
    gas += is_gas ? 1 : 0;
    add_to_sum(std::bit_cast<Number>(hash.finish()));
  }
  count_ += particles.size();
}

void StateHash::merge(const StateHash& other) {
  count_ += other.count_;
  add_to_sum(other.sum_);
}

void StateHash::add_to_sum(const Number& term) {
  std::uint64_t carry = 0;
  for (std::size_t word = 0; word < sum_.size(); ++word, carry >>= 32) {
    carry += std::uint64_t{sum_[word]} + term[word];
    sum_[word] = static_cast<std::uint32_t>(carry);
  }
}

std::string StateHash::hex() const {
  Sha256 hash;
  add_values(hash, count_, sum_);
  return hash.finish_in_hex();
}

}  // namespace parallax::io
