#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "base/archive.hpp"
#include "base/file_record.hpp"

namespace parallax::io {

/// A folder of numbered checkpoints, each with a file per rank. That of rank 0 is finished last,
/// and has the digests of the others. All ranks save and open together.
class Checkpoints {
 public:
  explicit Checkpoints(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Once the new checkpoint is on disk, removes this run's older ones, except for the last that is
  /// known to be good.
  void save(std::uint64_t own_particles, const std::function<void(Archive&)>& exchange);

  /// The newest that is undamaged, with a warning for each that is passed over. Throws InputError
  /// if there is none.
  std::unique_ptr<Archive> open_newest();

  /// The file of rank 0.
  [[nodiscard]] std::filesystem::path last_good() const { return file_of(last_good_, 0); }

 private:
  [[nodiscard]] std::filesystem::path file_of(std::int64_t number, int rank) const;

  /// As rank 0 finds them, newest first.
  [[nodiscard]] std::vector<std::int64_t> numbers() const;

  /// Null if it is damaged.
  [[nodiscard]] std::unique_ptr<Archive> open(std::int64_t number) const;

  std::filesystem::path folder_;
  std::int64_t last_good_ = 0;
};

}  // namespace parallax::io
