#include "engine/app/command_line.hpp"

#include <CLI/CLI.hpp>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "base/version.hpp"
#include "engine/domain/world.hpp"

namespace parallax::run {

int run_command(int argc, const char* const* argv, const std::string& program,
                const std::string& build_target,
                const std::function<void(const Arguments&)>& action) {
  const std::string version = fmt::format("{} {} ({})", program, kVersion, build_target);
  Arguments arguments;
  CLI::App app("Evolves a particle system under gravity and gas forces.", program);
  app.set_version_flag("--version", version);
  CLI::Option* const config = app.add_option("config", arguments.file, "The run's TOML file");
  app.add_option("--set", arguments.overrides, "Overrides a key of that file")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  app.add_flag("--make-ic", arguments.make_ic,
               "Reads the file as a recipe, and writes initial conditions");
  app.add_flag("--analyse", arguments.analyse, "Reads the file as a snapshot, and analyses it")
      ->excludes("--make-ic");
  app.add_flag("--restart", arguments.restart, "Goes on from the last checkpoint in output.dir")
      ->excludes("--make-ic", "--analyse");
  app.add_option("--list", arguments.list, "Prints the manual's page of all keys or all datasets")
      ->check(CLI::IsMember({"keys", "datasets"}))
      ->excludes(config);

  return domain::run_together([&] {
    try {
      app.parse(argc, argv);
      if (config->empty() && arguments.list.empty()) throw CLI::RequiredError("config");
    } catch (const CLI::ParseError& error) {
      if (domain::leads()) app.exit(error);
      return error.get_exit_code() == 0 ? kExitPassed : kExitBadInput;
    }
    if (arguments.list.empty()) logging::info("{}", version);
    action(arguments);
    return kExitPassed;
  });
}

}  // namespace parallax::run
