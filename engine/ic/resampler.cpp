#include "engine/ic/resampler.hpp"

#include <cmath>
#include <numbers>

namespace parallax::ic {
namespace {

/// Of the sinc's window, in the patch's wave numbers. The error inside the rim is about
/// exp(-2 pi kRim kHalfWidth).
constexpr double kHalfWidth = 23;

int padded_columns(int count) {
  return static_cast<int>(exec::divide_up(count, kColumnsPerStrip)) * kColumnsPerStrip;
}

/// Convolves the columns of a periodic array, and writes the transpose of the result.
struct ConvolveColumns {
  static constexpr const char* kName = "convolve columns of modes";
  static constexpr Index kWork = 1024;
  exec::View<const float> from;
  int rows, columns;  ///< Each row is padded.
  int strips;         ///< Of kColumnsPerStrip in a row.
  exec::View<const int> first_rows;
  exec::View<const float> weights;
  int taps;
  exec::View<exec::Complex> to;
  int stride;

  PARALLAX_KERNEL void operator()(Index item) const {
    constexpr int kFloats = 2 * kColumnsPerStrip;
    const Index result = item / strips;
    const auto strip = static_cast<int>(item % strips);
    float sums[kFloats] = {};
    int row = first_rows[result];
    for (int tap = 0; tap < taps; ++tap) {
      const float* const values = from.window((Index{row} * strips + strip) * kFloats);
      const float weight = weights[result * taps + tap];
      for (int i = 0; i < kFloats; ++i) sums[i] = exec::fma(values[i], weight, sums[i]);
      row = row + 1 == rows ? 0 : row + 1;
    }
    const int first = strip * kColumnsPerStrip;
    for (Index i = 0; i < exec::min(kColumnsPerStrip, columns - first); ++i)
      to[(first + i) * stride + result] = {sums[2 * i], sums[2 * i + 1]};
  }
};

struct AddShareOfPlane {
  static constexpr const char* kName = "add a share of a plane";
  exec::View<const float> from;
  float weight;
  exec::View<float> to;
  PARALLAX_KERNEL void operator()(Index i) const { to[i] = exec::fma(from[i], weight, to[i]); }
};

}  // namespace

Resampler::Resampler(const Patch& patch, double offset, int band_side)
    : patch_(patch),
      offset_(offset),
      band_side_(band_side),
      reach_(static_cast<int>(std::ceil(kHalfWidth / patch.share()))),
      along_x_(waves(patch.lattice_side, 0)),
      along_z_(waves(padded_columns(patch.lattice_side / 2 + 2 * reach_ + 1), 2)),
      plane_(along_x_.size() * along_z_.size()) {
  std::vector<int> first_rows;
  std::vector<float> weights;
  for (int i = 0; i < band_side; ++i) {
    const int in_patch = exec::wave_number(i, band_side);
    const int row = (in_patch + patch.side) % patch.side * patch.lattice_side / patch.side + 1;
    first_rows.push_back(row % patch.lattice_side);
    for (int tap = 0; tap < 2 * reach_; ++tap)
      weights.push_back(weight(in_patch, row - reach_ + tap));
  }
  first_rows_ = exec::Buffer<int>(first_rows);
  weights_ = exec::Buffer<float>(weights);
}

Wave Resampler::wave(int number, int axis) const {
  const double centre = patch_.corner[axis] + offset_ + 0.5 * patch_.side;
  const double angle = 2 * std::numbers::pi * number * centre / patch_.lattice_side;
  return {number, {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))}};
}

std::vector<Wave> Resampler::waves(int count, int axis) const {
  const int period = patch_.lattice_side;
  std::vector<Wave> all(count);
  for (int i = 0; i < count; ++i)
    all[i] = wave(exec::wave_number((i - reach_ + period) % period, period), axis);
  return all;
}

// The window is the exponential of a semicircle (Barnett, Magland & af Klinteberg 2019). The sign
// moves the origin from the patch's centre to its corner.
float Resampler::weight(int in_patch, int in_box) const {
  constexpr double kPi = std::numbers::pi;
  const double apart = std::remainder(in_patch - in_box * patch_.share(), patch_.side);
  if (std::abs(apart) >= kHalfWidth) return 0;
  const double semicircle = std::sqrt(kHalfWidth * kHalfWidth - apart * apart);
  const double window = std::exp(2 * kPi * Patch::kRim * (semicircle - kHalfWidth));
  const double sinc = apart == 0 ? 1 : std::sin(kPi * apart) / (kPi * apart);
  return static_cast<float>((in_patch % 2 == 0 ? 1 : -1) * sinc * window);
}

std::vector<Resampler::Share> Resampler::shares_of(int y, const Support& support) const {
  std::vector<Share> shares;
  for (int plane = 0; plane < support.planes; ++plane) {
    const float share = weight(exec::wave_number(support.first_plane + plane, band_side_), y);
    if (share != 0) shares.push_back({plane, share});
  }
  return shares;
}

// Each mode of the band adds its terms in one order, whichever rank keeps it.
void Resampler::add_plane(const std::vector<Share>& shares, Band& band) {
  const auto convolve = [&](exec::View<const exec::Complex> from, int rows, int columns,
                            int results, exec::View<exec::Complex> to) {
    const int strips = padded_columns(columns) / kColumnsPerStrip;
    exec::launch(
        Index{results} * strips,
        ConvolveColumns{from.as<const float>(), rows, columns, strips, first_rows_.view(),
                        weights_.view(), 2 * reach_, to, static_cast<int>(to.size() / columns)});
  };
  const Index size = band.support().plane_size();
  const auto depth = static_cast<int>(along_z_.size());
  const exec::Scratch<exec::Complex> by_z(Index{depth} * padded_columns(band_side_)), by_x(size);
  exec::fill(by_z.view(), {});
  convolve(plane_.view(), patch_.lattice_side, depth, band_side_, by_z.view());
  convolve(by_z.view(), depth, band_side_, band_side_ / 2 + 1, by_x.view());
  for (const auto& [plane, share] : shares) {
    exec::launch(2 * size, AddShareOfPlane{by_x.view().as<float>(), share,
                                           band.modes().part(plane * size, size).as<float>()});
  }
}

}  // namespace parallax::ic
