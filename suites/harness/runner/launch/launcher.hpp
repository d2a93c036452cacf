#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace parallax::suites {

/// The resources of one run.
struct Layout {
  int ranks = 1;
  int threads = 0;   ///< Of each rank. Zero leaves them to the program.
  bool gpu = false;  ///< Whether each rank needs a device.

  [[nodiscard]] std::int64_t cores() const { return std::int64_t{ranks} * threads; }
};

struct Command {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  ///< Set on top of this process's own.
  std::filesystem::path log;  ///< Takes stdout and stderr. If empty, they are inherited.
  Layout layout{};
};

struct ExitStatus {
  int code = 0;
  int signal = 0;  ///< What killed the program, or zero.

  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
  [[nodiscard]] std::string describe() const;
};

/// Decides where and how a program runs.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// Waits for the program's end. Throws RunError if it cannot be started.
  [[nodiscard]] virtual ExitStatus run(const Command& command) const = 0;
};

/// Starts one child process, without a shell, whatever the layout.
class LocalLauncher : public Launcher {
 public:
  [[nodiscard]] ExitStatus run(const Command& command) const override;
};

bool is_executable(const std::filesystem::path& path);

/// Looks on the PATH, unless `name` has a slash.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// The SHA-256 of each file that makes up a program. In a bundle, it is a script that starts
/// another.
std::map<std::string, std::string> hashes_of_program(const std::filesystem::path& program);

/// The SHA-256 of a text, in hexadecimal.
std::string hash_of_text(std::string_view text);

/// The folder of the running program.
std::filesystem::path program_folder();

}  // namespace parallax::suites
