#include "base/io/csv_log.hpp"

#include "base/io/pending_file.hpp"
#include "base/log.hpp"

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

constexpr int kLogFormatVersion = 1;

}  // namespace

CsvLog::CsvLog(fs::path path, const std::string& header, std::uint64_t kept_bytes)
    : path_(std::move(path)) {
  if (kept_bytes > 0 && (!fs::exists(path_) || fs::file_size(path_) < kept_bytes)) {
    logging::warn("{} has lost rows since the checkpoint", path_.string());
    std::ifstream earlier(path_);
    kept_bytes = std::string(std::istreambuf_iterator<char>(earlier), {}).rfind('\n') + 1;
  }
  if (kept_bytes > 0) {
    fs::resize_file(path_, kept_bytes);
    file_.open(path_, std::ios::app | std::ios::ate);
  } else {
    file_.open(path_);
    add(fmt::format("# format_version {}\n{}", kLogFormatVersion, header));
  }
}

std::uint64_t CsvLog::secure() {
  flush_to_disk(path_);
  return file_.tellp();
}

void CsvLog::add(const std::string& row) {
  file_ << row << '\n' << std::flush;
  if (!file_) fail_to_write(path_);
}

}  // namespace parallax::io
