#pragma once

#include <vector>

#include "engine/ic/band.hpp"
#include "engine/ic/patch.hpp"

namespace parallax::ic {

/// A wave number along one axis, and its phase at the centre of a patch.
struct Wave {
  int number;
  exec::Complex phase;
};

/// The rows of a plane of modes are padded to whole strips, which a CPU vectorises.
inline constexpr int kColumnsPerStrip = 32;

/// Fills a plane of constant ky with filtered modes, about the centre of a patch.
template <class Modes, class Filter>
struct FillPlaneOfModes {
  static constexpr const char* kName = "fill a plane of modes";
  static constexpr int kColumns = exec::kOffloads ? 1 : kColumnsPerStrip;  ///< Of one item.
  static constexpr Index kWork = Index{16} * kColumns;
  Modes modes;
  Filter filter;
  int highest;
  exec::View<const Wave> along_x, along_z;
  Wave y;
  exec::View<exec::Complex> plane;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Vec3i at = exec::unflatten(item * kColumns, static_cast<int>(along_x.size()),
                                     static_cast<int>(along_z.size()));
    const Wave x = along_x[at.y];
    float re[kColumns], im[kColumns];
    for (int k = 0; k < kColumns; ++k) {
      const Vec3i n{x.number, y.number, along_z[at.z + k].number};
      const int taken = takes(n) ? 1 : 0;  // The others read (0, 0, 1), which needs no branch.
      modes.read({n.x * taken, n.y * taken, n.z * taken + 1 - taken}, re[k], im[k]);
    }
    for (int k = 0; k < kColumns; ++k) {
      const Wave z = along_z[at.z + k];
      const Vec3i n{x.number, y.number, z.number};
      plane[item * kColumns + k] =
          takes(n) ? exec::Complex{re[k], im[k]} * filter(n) * (x.phase * y.phase * z.phase)
                   : exec::Complex{};
    }
  }

  [[nodiscard]] PARALLAX_KERNEL bool takes(const Vec3i& n) const {
    const int size = largest(max(n, n * -1));
    return size > 0 && size <= highest;
  }
};

/// Turns the modes of a field in the whole box into those of the same field in a patch, while it
/// holds only one plane of the former.
///
/// To fade the field in the patch's rim is to convolve its modes with a windowed sinc along each
/// axis. Modes that this pushes beyond the lattice's Nyquist number are folded back, so the values
/// on the sites inside the rim are those of the whole box, to about 1e-6.
class Resampler {
 public:
  /// The origin of the patch's field lies `offset` spacings beyond its corner along each axis. A
  /// `band_side` below the patch's side leaves out the shortest waves.
  Resampler(const Patch& patch, double offset, int band_side);

  /// Takes the modes up to `highest`, without the mean. All ranks call `field.plane(ky)` together,
  /// which returns what reads the modes there.
  template <class Field, class Filter>
  Band operator()(Field& field, const Filter& filter, int highest) {
    Band band = Band::of_side(band_side_);
    for (int y = -highest; y <= highest; ++y) {
      const auto modes = field.plane(y);
      const std::vector<Share> shares = shares_of(y, band.support());
      if (shares.empty()) continue;
      using Fill = FillPlaneOfModes<std::remove_const_t<decltype(modes)>, Filter>;
      exec::launch(plane_.size() / Fill::kColumns,
                   Fill{modes, filter, highest, along_x_.view(), along_z_.view(), wave(y, 1),
                        plane_.view()});
      add_plane(shares, band);
    }
    return band;
  }

 private:
  struct Share {
    int plane;  ///< Among this rank's of the band.
    float weight;
  };

  [[nodiscard]] Wave wave(int number, int axis) const;
  [[nodiscard]] std::vector<Wave> waves(int count, int axis) const;
  [[nodiscard]] float weight(int in_patch, int in_box) const;
  [[nodiscard]] std::vector<Share> shares_of(int y, const Support& support) const;
  void add_plane(const std::vector<Share>& shares, Band& band);

  Patch patch_;
  double offset_;
  int band_side_;
  int reach_;  ///< Of the convolution, in the box's wave numbers. The waves start at minus this.
  exec::Buffer<Wave> along_x_, along_z_;
  exec::Buffer<int> first_rows_;  ///< For each wave number of the band.
  exec::Buffer<float> weights_;   ///< For each, and for the 2 reach rows from its first.
  exec::Buffer<exec::Complex> plane_;
};

}  // namespace parallax::ic
