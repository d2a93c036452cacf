#include "suites/commands/forecast/forecast.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/errors.hpp"
#include "base/host_memory.hpp"
#include "suites/commands/forecast/loads.hpp"
#include "suites/harness/memory/spill.hpp"

namespace parallax::suites::forecast {
namespace {

/// The rest is for ghosts, uneven ranks and the system.
constexpr double kUsableMemory = 0.8;

/// That of two ranks in docs/measurements.md. More have not been timed.
constexpr double kParallelEfficiency = 0.8;

constexpr double kUsualGpuGigabytes = 80, kSecondsInHour = 3600;

double memory_of_node(const Node& node) {
  return node.memory_gb > 0 ? 1e9 * node.memory_gb
                            : std::ranges::min(host_memory_limits(), {}, &MemoryLimit::bytes).bytes;
}

double holders_for(double bytes, double room) { return std::ceil(bytes / (kUsableMemory * room)); }

/// The layout that the command line chooses, if it does.
std::optional<Layout> chosen_layout(const SuiteOptions& options) {
  if (!options.ranks && !options.threads) return {};
  const int ranks = options.ranks.value_or(1);
  return Layout{ranks, options.threads.value_or(options.site.threads_for(ranks)), false};
}

/// What the CPU build's runs of one problem need.
struct Need {
  double bytes, nodes, hours;
  bool fits;

  static Need of(const Load& load, const SuiteOptions& options) {
    const Site& site = options.site;
    const double bytes = load.particles * load.cost->bytes;
    const double fewest = holders_for(bytes, memory_of_node(site.node));
    const std::optional<Layout> layout = load.layout ? load.layout : chosen_layout(options);
    const double nodes = layout ? site.nodes_for(*layout) : fewest;
    const double cores =
        std::min(nodes * site.node.cores, layout ? static_cast<double>(layout->cores()) : HUGE_VAL);
    const double seconds = load.cpu_runs * load.particles * load.updates * load.cost->seconds;
    return {bytes, nodes, seconds / kSecondsInHour / (cores > 1 ? kParallelEfficiency * cores : 1),
            nodes >= fewest};
  }
};

double snapshot_bytes(const Load& load) {
  return load.snapshots * load.particles * load.cost->bytes_in_snapshot;
}

double scratch_bytes(const Load& load) {
  const double bytes = load.replayed_epochs > 0 ? load.particles * kScratchBytesOfReplay : 0;
  return bytes > static_cast<double>(memory::budget()) / 2 ? bytes : 0;
}

/// On the disk of a folder that may not exist yet.
double free_bytes(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::path existing = fs::absolute(folder);
  while (!fs::exists(existing, error) && existing.has_relative_path())
    existing = existing.parent_path();
  const fs::space_info disk = fs::space(existing, error);
  if (error || disk.capacity == 0) return HUGE_VAL;  // It does not tell.
  return static_cast<double>(disk.available);
}

/// With what the folder holds already, which a run may keep or replace.
double room_in(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  double bytes = free_bytes(folder);
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    if (const auto size = entry->file_size(error); !error) bytes += static_cast<double>(size);
  }
  return bytes;
}

void require_room(double needed, double room, const std::string& what, const char* remedy) {
  constexpr double kLeastShare = 0.5;  // Of an estimate, so that nothing is refused that would fit.
  if (needed <= room) return;
  const std::string words = fmt::format("{} needs about {} of disk, but has room for {}: {}", what,
                                        bytes_in_words(needed), bytes_in_words(room), remedy);
  if (room < kLeastShare * needed) throw InputError("{}", words);
  std::fprintf(stderr, "parallax: warning: %s\n", words.c_str());
}

std::string in_hours(double hours) {
  return hours < 100 ? fmt::format("{:.2g}", hours) : fmt::format("{:.0f}", hours);
}

std::string table_of(const std::vector<Load>& loads, const SuiteOptions& options) {
  const auto row = [](const auto&... cells) {
    return fmt::format("  {:26}{:>10}{:>9}{:>10}{:>11}{:>7}{:>8}{}\n", cells...);
  };
  std::string text = row("", "particles", "updates", "CPU runs", "memory", "nodes", "hours", "");
  for (const Load& load : loads) {
    const Need need = Need::of(load, options);
    text += row(load.name, fmt::format("{:.2g}", load.particles), std::lround(load.updates),
                load.cpu_runs, bytes_in_words(need.bytes), std::lround(need.nodes),
                in_hours(need.hours), need.fits ? "" : "  does not fit: use more nodes");
  }
  return text;
}

std::string totals_of(const std::vector<Load>& loads, const SuiteOptions& options) {
  double nodes = 0, hours = 0, node_hours = 0, bytes = 0, disk = 0, scratch = 0, own_seconds = 0;
  int gpu_runs = 0;
  for (const Load& load : loads) {
    const Need need = Need::of(load, options);
    nodes = std::max(nodes, need.nodes);
    bytes = std::max(bytes, need.bytes);
    hours += need.hours;
    node_hours += need.nodes * need.hours;
    gpu_runs += load.gpu_runs;
    disk += snapshot_bytes(load);
    own_seconds += load.particles * (load.replayed_epochs * kSecondsOfReplay + load.own_seconds);
    scratch = std::max(scratch, scratch_bytes(load));
  }
  const Node& node = options.site.node;
  const double gpu_gb = node.gpu_memory_gb > 0 ? node.gpu_memory_gb : kUsualGpuGigabytes;
  std::string text = fmt::format(
      "  CPU build: {} hours, or {} node-hours. Nodes: {:.0f}, with {} cores and {} each.\n"
      "  GPU build: {} whole runs. GPUs of {:g} GB: {:.0f} or more. No time: none has been "
      "measured.\n"
      "  Disk: {} of snapshots.\n",
      in_hours(hours), in_hours(node_hours), nodes, node.cores,
      bytes_in_words(memory_of_node(node)), gpu_runs, gpu_gb, holders_for(bytes, 1e9 * gpu_gb),
      bytes_in_words(disk));
  if (scratch > 0) {
    text += fmt::format(
        "  parallax itself: {} hours, mostly on one core, with {} of memory and about {} of "
        "scratch files.\n",
        in_hours(own_seconds / kSecondsInHour),
        bytes_in_words(static_cast<double>(memory::budget())), bytes_in_words(scratch));
  }
  return text;
}

std::string basis_of(const std::vector<Load>& loads) {
  std::set<std::string> lines;
  for (const Load& load : loads) {
    lines.insert(fmt::format("An update takes {:.2g} µs and a particle {:g} bytes, as in {}.",
                             1e6 * load.cost->seconds, load.cost->bytes, load.cost->basis));
    lines.insert(fmt::format("Updates of a particle{}: {}.", load.layout ? "" : " in " + load.name,
                             load.basis));
  }
  return fmt::format(
      "  These are scaled from runs on an AMD EPYC, which docs/measurements.md records.\n"
      "    {}\n"
      "    Several cores are taken to be {:g}% efficient, and {:g}% of the memory to be usable.\n"
      "    Small cases, ICs, the disk's speed and any further runs for noise are left out.\n",
      fmt::join(lines, "\n    "), 100 * kParallelEfficiency, 100 * kUsableMemory);
}

}  // namespace

std::string describe(const std::string& suite, const SuiteOptions& options) {
  const std::vector<Load> loads = loads_of(suite, options);
  if (loads.empty()) {
    return fmt::format(
        "{} at the size {} needs no estimate: it takes under an hour on one workstation.\n", suite,
        options.size);
  }
  return fmt::format("{} at the size {}: estimates, not measurements\n{}{}{}", suite, options.size,
                     table_of(loads, options), totals_of(loads, options), basis_of(loads));
}

void require_disk(const std::vector<Suite>& suites, const SuiteOptions& options,
                  const std::filesystem::path& out) {
  if (!options.cases.empty() || options.code) return;
  double snapshots = 0, scratch = 0;
  for (const Suite& suite : suites) {
    if (suite.has_own_layouts) continue;  // It skips what cannot be started.
    for (const Load& load : loads_of(suite.name, options)) {
      snapshots += snapshot_bytes(load);
      scratch = std::max(scratch, scratch_bytes(load));
    }
  }
  if (snapshots == 0) return;
  if (const char* const named = memory::named_folder()) {
    require_room(std::exchange(scratch, 0), free_bytes(named),
                 fmt::format("PARALLAX_SPILL_DIR {}", named), "name another folder");
  }
  require_room(snapshots + scratch, room_in(out), "--out " + out.string(),
               "choose another disk or a smaller --size");
}

}  // namespace parallax::suites::forecast
