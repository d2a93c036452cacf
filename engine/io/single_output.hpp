#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/file_record.hpp"
#include "base/output_lock.hpp"

namespace parallax::io {

/// Locks and claims an IC with its evidence, or the file of an analysis, for as long as it lives.
/// Other files of that folder stay open to other commands. It does nothing but on rank 0.
///
/// It throws InputError if a file is there, unless `overwrite` is set, Parallax has written it, and
/// it is no input.
class SingleOutput {
 public:
  static SingleOutput of_ic(const std::filesystem::path& file,
                            const std::filesystem::path& evidence, bool overwrite);
  static SingleOutput of_analysis(const std::filesystem::path& file, bool overwrite,
                                  const std::vector<std::filesystem::path>& inputs);

 private:
  using Files = std::vector<std::filesystem::path>;

  /// `signed_files` picks those that show by their content that they are of this kind. So they
  /// need no record, which version 0.1.0 did not keep, and which stays behind when they are moved.
  SingleOutput(const Files& files, const std::string& table, bool overwrite,
               Files (*signed_files)(const Files&, const FileRecord&));

  std::optional<OutputLock> lock_;
  std::optional<FileRecord> record_;
  std::optional<Claim> claim_;
};

}  // namespace parallax::io
