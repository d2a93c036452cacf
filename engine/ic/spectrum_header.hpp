#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/ic/header_words.hpp"

namespace parallax::io {

/// What the lines around a table of k and P(k) say about its numbers.
struct SpectrumHeader {
  /// The length that a unit is a power of.
  struct Length {
    double mpc = 1;
    bool over_h = true;
    bool operator==(const Length&) const = default;
  };

  struct Column {
    bool named = false;
    std::optional<Length> unit;
    std::optional<double> log_base;
  };

  /// A value that looks like a redshift, but has an unknown name.
  struct UnclearRedshift {
    std::string text;
    double redshift = 0;  ///< If it is one.
  };

  Column k, power;
  bool dimensionless = false;  ///< The second column is k^3 P / (2 pi^2).
  bool names_transfer = false, says_spectrum = false;
  bool says_no_h = false;
  std::vector<double> redshifts;        ///< Every redshift that is stated for the table.
  std::vector<double> start_redshifts;  ///< Such as z_init, which may or may not be the table's.
  std::vector<UnclearRedshift> unclear_redshifts;
  std::vector<std::string> unclear_units;  ///< Words about units that settle no unit.

  [[nodiscard]] bool describes_power() const { return power.named || power.unit || dimensionless; }

  /// Throws InputError for what cannot be read in one way only, or contradicts an earlier line.
  void read(const std::string& line);

 private:
  void read_redshift(const HeaderWords& words, int at);
  void note_unclear_redshift(const HeaderWords& words, int at, bool scale_factor);
  void read_convention(const HeaderWords& words, int at);
  void read_logarithm(const HeaderWords& words, int at);
  void read_quantity(const HeaderWords& words, int at);

  /// These return the place behind what they have read.
  int read_label(const HeaderWords& words, int at);
  int read_loose_unit(const HeaderWords& words, int at);

  void take_unit(const LengthPower& unit, bool of_k);
};

}  // namespace parallax::io
