#pragma once

#include <functional>
#include <string>
#include <vector>

namespace parallax::run {

struct Arguments {
  std::string file;
  std::vector<std::string> overrides;
  std::string list;
  bool make_ic = false;
  bool analyse = false;
  bool restart = false;
};

/// Parses an engine's command line, calls `action`, and turns its errors into a message and an exit
/// status. It knows no back end, so it is compiled once for all of them.
int run_command(int argc, const char* const* argv, const std::string& program,
                const std::string& build_target,
                const std::function<void(const Arguments&)>& action);

}  // namespace parallax::run
