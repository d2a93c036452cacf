#include "suites/harness/results/output_folder.hpp"

#include "base/errors.hpp"
#include "base/io/pending_file.hpp"
#include "suites/harness/runner/files/text_file.hpp"

namespace parallax::suites {

Unfinished::Unfinished(const std::filesystem::path& folder, std::string request)
    : file_(folder / kFile), request_(std::move(request)) {}

bool Unfinished::is_there() const { return std::filesystem::exists(file_); }

void Unfinished::require_same() const {
  if (read_text_file(file_) == request_) return;
  throw InputError(
      "{} holds interrupted work with other options or programs: repeat that command, choose "
      "another folder, or add --overwrite",
      file_.parent_path().string());
}

void Unfinished::begin() const {
  const io::PendingFile pending(file_);
  write_text_file(pending.partial(), request_);
  pending.commit();
}

void Unfinished::end() const { std::filesystem::remove(file_); }

}  // namespace parallax::suites
