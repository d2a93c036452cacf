#include "suites/launch/engines.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "engine/core/errors.hpp"
#include "suites/launch/text_file.hpp"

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

void start(const Engines& engines, Build build, const std::string& name,
           std::vector<std::string> arguments) {
  std::filesystem::create_directories(engines.folder);
  const Command command{engines.programs[build],
                        std::move(arguments),
                        {{"OMP_NUM_THREADS", std::to_string(engines.threads)}},
                        engines.folder / (name + ".log"),
                        {engines.ranks, engines.threads, build == Build::kGpu}};
  fmt::print("running {}\n", name);
  const ExitStatus status = engines.launcher->run(command);
  if (!status.succeeded()) {
    throw RunError("{} {}; {} says: {}", command.program.filename().string(), status.describe(),
                   command.log.string(), last_words_in(command.log));
  }
}

void launch(const Engines& engines, Build build, const std::string& name, const Settings& settings,
            std::vector<std::string> arguments) {
  std::filesystem::create_directories(engines.folder);
  const std::filesystem::path config = std::filesystem::absolute(engines.folder / (name + ".toml"));
  write_text_file(config, to_toml(settings));
  arguments.push_back(config.string());
  start(engines, build, name, std::move(arguments));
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

std::filesystem::path Engines::make_ic(Build build, const std::string& name,
                                       Settings recipe) const {
  const std::string file = name + ".hdf5";
  recipe["ic.file"] = file;
  launch(*this, build, name, recipe, {"--make-ic"});
  return folder / file;
}

RunOutput Engines::run(Build build, const std::string& name, const std::filesystem::path& ic,
                       Settings settings) const {
  settings["ic.file"] = std::filesystem::proximate(ic, std::filesystem::absolute(folder)).string();
  settings["output.dir"] = name;
  settings.try_emplace("run.checkpoints", false);  // They would count towards the time.
  launch(*this, build, name, settings, {});
  return read_run_output(folder / name);
}

RunOutput Engines::resume(Build build, const std::string& name, const RunOutput& earlier,
                          Settings settings) const {
  const std::filesystem::path from = earlier.snapshots.back().parent_path();
  std::filesystem::create_directories(folder / name);
  for (const char* part : {"checkpoint", "energy.csv", "steps.csv", "subgrid.csv"}) {
    if (std::filesystem::exists(from / part))
      std::filesystem::copy(from / part, folder / name / part);
  }
  settings["ic.file"] = "unused";  // A checkpoint is complete without it.
  settings["output.dir"] = name;
  settings["run.checkpoints"] = false;
  launch(*this, build, name, settings, {"--restart"});
  std::filesystem::remove_all(folder / name / "checkpoint");
  return read_run_output(folder / name);
}

std::filesystem::path Engines::analyse(Build build, const std::string& name,
                                       const std::filesystem::path& snapshot,
                                       const std::vector<std::string>& settings) const {
  std::filesystem::path products = folder / (name + ".hdf5");
  start(*this, build, name, analysis_arguments(snapshot, products, settings));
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
