#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "engine/core/archive.hpp"

namespace parallax::io {

/// A folder of numbered checkpoints. Each is HDF5 with a dataset of bytes per entry, followed by
/// the SHA-256 of all that.
class Checkpoints {
 public:
  explicit Checkpoints(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Oldest first.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  /// Once the new one is on disk, removes all others but the last that is known to be good.
  void save(const std::function<void(Archive&)>& exchange);

  /// The newest that is undamaged, with a warning for each that is passed over. Throws InputError
  /// if there is none.
  std::unique_ptr<Archive> open_newest();

  [[nodiscard]] const std::filesystem::path& last_good() const { return last_good_; }

 private:
  std::filesystem::path folder_;
  std::filesystem::path last_good_;
};

}  // namespace parallax::io
