#include "suites/harness/runner/launch/job_script.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cctype>

namespace parallax::suites {
namespace {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

bool needs_no_quotes(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@").find(c) != std::string_view::npos;
  });
}

/// sbatch has rules of its own: a backslash escapes everywhere, and nothing is expanded.
std::string directive(const std::string& option) {
  if (needs_no_quotes(option)) return "#SBATCH " + option + "\n";
  const std::size_t value = option.find('=') + 1;
  std::string line = "#SBATCH " + option.substr(0, value) + '"';
  for (const char c : option.substr(value)) {
    if (c == '"' || c == '\\') line += '\\';
    line += c;
  }
  return line + "\"\n";
}

Words slurm_resources(const Layout& layout, const Site& site) {
  return {fmt::format("--nodes={}", site.nodes_for(layout)),
          fmt::format("--ntasks={}", layout.ranks),
          fmt::format("--cpus-per-task={}", layout.threads)};
}

std::string directives(const JobScript& job, const Site& site) {
  const Site::Slurm& slurm = site.slurm;
  const int per_node = site.ranks_per_node(job.layout);
  Words options = slurm_resources(job.layout, site);
  options.insert(options.begin(), "--job-name=" + job.name);
  // Slurm warns of a count per node that does not multiply to the total.
  if (job.layout.ranks % site.nodes_for(job.layout) == 0) {
    options.push_back(fmt::format("--ntasks-per-node={}", per_node));
  }
  if (job.layout.gpu && site.node.gpus > 0) {
    options.push_back(fmt::format("--gres=gpu:{}", per_node));
  }
  options.push_back(fmt::format("--time={}", job.minutes_at(site)));
  if (slurm.exclusive) options.emplace_back("--exclusive");
  for (const auto& [name, value] : Variables{{"partition", slurm.partition},
                                             {"account", slurm.account},
                                             {"qos", slurm.qos},
                                             {"constraint", slurm.constraint},
                                             {"reservation", slurm.reservation}}) {
    if (!value.empty()) options.push_back(fmt::format("--{}={}", name, value));
  }
  options.insert(options.end(), slurm.options.begin(), slurm.options.end());
  std::string text;
  for (const std::string& option : options) text += directive(option);
  return text;
}

/// Open MPI 4 and 5 take these as variables, which any other MPI ignores.
Variables open_mpi_settings(const Layout& layout, const Site& site) {
  Variables variables{{"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                      {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"}};
  if (geteuid() == 0) {
    variables.insert({{"OMPI_ALLOW_RUN_AS_ROOT", "1"}, {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"}});
  }
  // By default, Open MPI would bind all threads of a rank to one core.
  if (site.binding != "cores" || !site.has_cores_for(layout)) {
    variables.insert({{"OMPI_MCA_hwloc_base_binding_policy", "none"},
                      {"PRTE_MCA_hwloc_default_binding_policy", "none"}});
  }
  return variables;
}

Variables variables_of_ranks(const JobScript& job, const Site& site) {
  Variables variables = job.environment;
  variables.insert(site.environment.begin(), site.environment.end());
  if (job.layout.threads > 0) variables["OMP_NUM_THREADS"] = std::to_string(job.layout.threads);
  return variables;
}

Words srun_words(const Layout& layout, const Site& site) {
  Words words = slurm_resources(layout, site);
  words.insert(words.begin(), {"srun", "--kill-on-bad-exit=1", "--export=ALL"});
  if (!site.slurm.mpi.empty()) words.push_back("--mpi=" + site.slurm.mpi);
  if (!site.binding.empty()) words.push_back("--cpu-bind=" + site.binding);
  words.insert(words.end(), site.slurm.srun_options.begin(), site.slurm.srun_options.end());
  return words;
}

Words mpirun_words(const JobScript& job, const Site& site, const std::string& program) {
  Words words{site.mpirun.program, "-n", std::to_string(job.layout.ranks)};
  if (site.binding == "cores" && site.has_cores_for(job.layout)) {
    words.insert(words.end(), {"--map-by",
                               fmt::format("ppr:{}:node:PE={}", site.ranks_per_node(job.layout),
                                           std::max(1, job.layout.threads)),
                               "--bind-to", "core"});
  }
  words.insert(words.end(), site.mpirun.options.begin(), site.mpirun.options.end());
  // No option passes variables to other nodes under every MPI.
  words.emplace_back("env");
  for (const auto& [name, value] : variables_of_ranks(job, site)) {
    words.push_back(fmt::format("{}={}", name, value));
  }
  // env would take such a path for one more variable.
  if (program.find('=') != std::string::npos) words.insert(words.end(), {"nice", "-n", "0"});
  return words;
}

std::string command_line(const JobStep& step, const JobScript& job, const Site& site) {
  Words words;
  if (step.on_all_ranks && site.uses_slurm()) words = srun_words(job.layout, site);
  if (step.on_all_ranks && site.uses_mpirun(job.layout)) {
    words = mpirun_words(job, site, step.words.front());
  }
  words.insert(words.end(), step.words.begin(), step.words.end());
  // Bash would read these first words as an assignment or a keyword.
  if (words.front().find('=') != std::string::npos || words.front() == "time") {
    words.insert(words.begin(), "command");
  }
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::format("{}\n", fmt::join(words, " "));
}

std::string pin_checks(const JobScript& job) {
  std::string text;
  for (const auto& [file, hash] : job.pinned_files) {
    text += fmt::format("[[ $(sha256sum <{}) == {}* ]] ||\n  {{ echo {} >&2; exit 1; }}\n",
                        shell_word(file), hash,
                        shell_word("error: " + file + " has changed since the job was planned"));
  }
  return text;
}

}  // namespace

std::string shell_word(const std::string& text) {
  if (needs_no_quotes(text)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "'";
}

std::string to_bash(const JobScript& job, const Site& site) {
  std::string text = "#!/bin/bash\n";
  if (site.launcher == LauncherKind::kSlurm) text += directives(job, site);
  if (!site.modules.empty()) text += "type module &>/dev/null || source /etc/profile\n";
  for (const std::string& module : site.modules) {
    text += fmt::format("module load {} || exit 1\n", shell_word(module));
  }
  text += fmt::format("set -e\ncd {}\n", shell_word(std::filesystem::absolute(job.folder)));
  Variables variables = variables_of_ranks(job, site);
  if (site.uses_mpirun(job.layout)) variables.merge(open_mpi_settings(job.layout, site));
  for (const auto& [name, value] : variables) {
    text += fmt::format("export {}={}\n", name, shell_word(value));
  }
  text += pin_checks(job);
  for (const JobStep& step : job.steps) text += command_line(step, job, site);
  text += pin_checks(job);
  if (!job.mark.empty()) text += fmt::format("touch {}\n", shell_word(job.mark));
  return text;
}

}  // namespace parallax::suites
