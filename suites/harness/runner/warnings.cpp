#include "suites/harness/runner/warnings.hpp"

#include <algorithm>
#include <fstream>

namespace parallax::suites {

void Warnings::add(const std::string& text, const std::string& run) {
  auto found = std::ranges::find(list_, text, &Warning::text);
  if (found == list_.end()) found = list_.insert(found, {text, {}});
  if (!run.empty() && std::ranges::count(found->runs, run) == 0) found->runs.push_back(run);
}

void Warnings::add_all(const std::vector<std::string>& texts, const std::string& run) {
  for (const std::string& text : texts) add(text, run);
}

void Warnings::add_from_log(const std::filesystem::path& log, const std::string& run) {
  constexpr std::string_view kMark = "warning: ";
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(kMark)) add(line.substr(kMark.size()), run);
  }
}

}  // namespace parallax::suites
