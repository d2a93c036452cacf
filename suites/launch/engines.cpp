#include "suites/launch/engines.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <functional>
#include <sstream>

#include "base/errors.hpp"
#include "suites/harness/not_applicable.hpp"
#include "suites/launch/own_files.hpp"
#include "suites/launch/stamp.hpp"
#include "suites/launch/text_file.hpp"
#include "suites/outside_code/run.hpp"
#include "suites/outside_code/work_folder.hpp"

namespace parallax::suites {
namespace {

template <class T>
T toml_value(const T& value) {
  return value;
}

template <class T>
toml::array toml_value(const std::vector<T>& values) {
  toml::array array;
  array.insert(array.end(), values.begin(), values.end());
  return array;
}

void keep_logged_warnings(const Engines& engines, const std::string& name) {
  if (engines.warnings != nullptr)
    engines.warnings->add_from_log(engines.folder / (name + ".log"), name);
}

RunOutput finished_run(const Engines& engines, const std::string& name) {
  RunOutput run = read_run_output(engines.folder / name);
  if (engines.warnings != nullptr) engines.warnings->add_all(run.warnings, name);
  return run;
}

void execute(const Engines& engines, const std::filesystem::path& program,
             std::vector<std::string> arguments, Build build, const std::string& name) {
  Command command{program,
                  std::move(arguments),
                  {{"OMP_NUM_THREADS", std::to_string(engines.threads)}},
                  engines.folder / (name + ".log"),
                  {engines.ranks, engines.threads, build == Build::kGpu}};
  command.environment.insert(engines.environment.begin(), engines.environment.end());
  if (!engines.quiet) fmt::print("running {}\n", name);
  std::fflush(stdout);
  const ExitStatus status = engines.launcher->run(command);
  if (!status.succeeded()) {
    keep_logged_warnings(engines, name);
    throw RunError("{} {}; {} says: {}", command.program.filename().string(), status.describe(),
                   command.log.string(), last_words_in(command.log));
  }
}

/// Does the `work` of a run, unless an interrupted suite has done it.
void once(const Engines& engines, const std::string& name, const std::string& request,
          const std::function<void()>& work) {
  const Stamp stamp(engines.folder / name, request);
  if (engines.resumes && stamp.holds()) {
    fmt::print("{} has finished before\n", name);
    return;
  }
  if (engines.resumes) stamp.clear();
  stamp.set_after(work);
}

/// Calls `work` with the file of the settings.
void configured(const Engines& engines, const std::string& name, const Settings& settings,
                const std::function<void(const std::string&)>& work) {
  const std::string text = to_toml(settings);
  once(engines, name, text, [&] {
    const std::filesystem::path config =
        std::filesystem::absolute(engines.folder / (name + ".toml"));
    write_text_file(config, text);
    work(config.string());
  });
}

}  // namespace

std::string to_toml(const Settings& settings) {
  toml::table root;
  for (const auto& setting : settings) {
    const std::size_t dot = setting.first.find('.');
    const std::string key = setting.first.substr(dot + 1);
    toml::table& table =
        *root.emplace<toml::table>(setting.first.substr(0, dot)).first->second.as_table();
    std::visit([&](const auto& value) { table.insert(key, toml_value(value)); }, setting.second);
  }
  std::ostringstream text;
  text << root << '\n';
  return text.str();
}

void Engines::require_own(const char* reason) const {
  if (code != nullptr) throw NotApplicable("{}", reason);
}

std::filesystem::path Engines::make_ic(Build build, const std::string& name,
                                       Settings recipe) const {
  const std::string file = name + ".hdf5";
  recipe["ic.file"] = file;
  configured(*this, name, recipe, [&](const std::string& config) {
    execute(*this, programs[build], {"--make-ic", config}, build, name);
  });
  keep_logged_warnings(*this, name);
  return folder / file;
}

RunOutput Engines::run(Build build, const std::string& name, const std::filesystem::path& ic,
                       Settings settings) const {
  settings["ic.file"] = std::filesystem::proximate(ic, std::filesystem::absolute(folder)).string();
  settings["output.dir"] = name;
  settings.try_emplace("run.checkpoints", false);  // They would count towards the time.
  configured(*this, name, settings, [&](const std::string& config) {
    if (code == nullptr) return execute(*this, programs[build], {config}, build, name);
    const outside::Run foreign(*code, config, {}, {ranks, threads, build == Build::kGpu});
    foreign.prepare();
    const std::filesystem::path script = outside::Run::script_in(folder / name);
    try {
      execute(*this, script, {}, build, name);
    } catch (const RunError& error) {
      outside::record_work_folder(script.parent_path());
      throw RunError("{} (all that {} wrote is in {})", error.what(), code->name,
                     script.parent_path().string());
    }
    foreign.collect();
  });
  return finished_run(*this, name);
}

RunOutput Engines::resume(Build build, const std::string& name, const RunOutput& earlier,
                          Settings settings) const {
  settings["ic.file"] = "unused";  // A checkpoint is complete without it.
  settings["output.dir"] = name;
  settings["run.checkpoints"] = false;
  configured(*this, name, settings, [&](const std::string& config) {
    copy_for_restart(earlier.snapshots.back().parent_path(), folder / name);
    execute(*this, programs[build], {"--restart", config}, build, name);
    remove_own(folder / name / "checkpoint");
  });
  return finished_run(*this, name);
}

std::filesystem::path Engines::analyse(Build build, const std::string& name,
                                       const std::filesystem::path& snapshot,
                                       const std::vector<std::string>& settings) const {
  std::filesystem::path products = folder / (name + ".hdf5");
  const std::vector<std::string> arguments = analysis_arguments(snapshot, products, settings);
  once(*this, name, fmt::format("{}", fmt::join(arguments, " ")),
       [&] { execute(*this, programs[build], arguments, build, name); });
  keep_logged_warnings(*this, name);
  return products;
}

std::vector<std::string> analysis_arguments(const std::filesystem::path& snapshot,
                                            const std::filesystem::path& products,
                                            const std::vector<std::string>& settings) {
  std::vector<std::string> arguments{"--analyse", std::filesystem::absolute(snapshot).string(),
                                     "--set",
                                     "output.file=" + std::filesystem::absolute(products).string()};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  return arguments;
}

std::string products_setting(const std::vector<std::string>& products) {
  return fmt::format(R"(analysis.products=["{}"])", fmt::join(products, R"(", ")"));
}

void remove_snapshots(const RunOutput& run) {
  for (const std::filesystem::path& snapshot : run.snapshots) std::filesystem::remove(snapshot);
}

}  // namespace parallax::suites
