#include "suites/commands/doctor.hpp"

#include <fmt/core.h>

#include <functional>

#include "base/errors.hpp"
#include "base/io/particle_arrays.hpp"
#include "suites/harness/results/formats.hpp"
#include "suites/harness/runner/launch/site_launcher.hpp"

namespace parallax::suites {
namespace {

/// Words that an error message may hold, each with its remedy. The first match is used.
constexpr std::array<std::pair<const char*, const char*>, 10> kRemedies{{
    {"libomp",
     "Put LLVM 19's lib folder in LD_LIBRARY_PATH (Debian: libomp-19-dev), or load the compiler's "
     "module."},
    {"libcu",
     "Load the CUDA module that the program was built with, or put its lib64 in LD_LIBRARY_PATH."},
    {"shared libraries",
     "Load the modules that the programs were built with, or name them in the site file."},
    {"finds no such device",
     "Ask the scheduler for a GPU, and check nvidia-smi, CUDA_VISIBLE_DEVICES and "
     "OMP_TARGET_OFFLOAD."},
    {"Illegal instruction",
     "The programs were built for a newer CPU: set PARALLAX_CPU_ARCH, and build again."},
    {"cannot start", "Build it with ci/build, or name it with --cpu-program or --gpu-program."},
    {"as root",
     "Run as another user, or set OMPI_ALLOW_RUN_AS_ROOT=1 and OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1."},
    {"without MPI", "Load an MPI module, and build again with -DPARALLAX_MPI=ON."},
    {"sbatch", "Check the account, the partition and the limits in the site file."},
    {"",
     "The words above are the program's own. On several ranks, the launcher must be that of the "
     "MPI it was built with."},
}};

/// Two particles for a few steps, with a mesh and a tree.
Hardware try_engine(const Runner& runner, Build build) {
  const std::filesystem::path ic = runner.folder / "trial-ic.hdf5";
  std::filesystem::create_directories(runner.folder);
  io::write_snapshot(ic, {.box = {1, 1, 1}, .cosmology = {}, .units = {}, .code_units = true},
                     {{{0.2, 0.2, 0.2}, {0.7, 0.6, 0.5}}, {{}, {}}, {}, {1, 1}, {1, 2}, {1, 1}});
  return runner
      .run(build, fmt::format("trial-{}-{}", name_of(build), runner.ranks), ic,
           {{"gravity.softening", 0.01}, {"time.end", 0.01}, {"time.max_step", 0.005}})
      .hardware;
}

class Examination {
 public:
  /// `test` returns what it found, or throws.
  bool attempt(const char* part, bool needed, const std::function<std::string()>& test,
               const char* remedy = nullptr) {
    try {
      fmt::print("{:6}{:11}{}\n", "ok", part, test());
      return true;
    } catch (const std::exception& error) {
      const std::string words = error.what();
      for (const auto& [sign, cure] : kRemedies) {
        if (remedy == nullptr && words.find(sign) != std::string::npos) remedy = cure;
      }
      fmt::print("{:6}{:11}{}\n{:17}{}\n", needed ? "FAIL" : "note", part, words, "", remedy);
      healthy_ = healthy_ && !needed;
      return false;
    }
  }

  [[nodiscard]] bool healthy() const { return healthy_; }

 private:
  bool healthy_ = true;
};

}  // namespace

void require_real_gpu(const Runner& runner) {
  const Hardware hardware = try_engine(runner, Build::kGpu);
  if (hardware.device_kind != "gpu")
    throw RunError(
        "a real GPU is required, but the GPU build runs on the {}; parallax doctor says more",
        hardware.device_name);
}

bool examine_machine(const Site& site, const Runner& runner, bool require_gpu) {
  Examination examination;
  const bool launches = examination.attempt(
      "launcher", true,
      [&] {
        require_launcher(site);
        return fmt::format("{}, on nodes of {} cores",
                           kLauncherNames[static_cast<int>(site.launcher)], site.node.cores);
      },
      "Load its module, or choose another with --launcher.");
  if (!launches) return false;

  Runner alone = runner;
  alone.ranks = 1;
  const bool runs = examination.attempt("CPU build", true, [&] {
    const Hardware found = try_engine(alone, Build::kCpu);
    return fmt::format("runs with {} threads on {}", found.threads, found.cpu);
  });
  Hardware device;
  const bool offloads = examination.attempt("GPU build", true, [&] {
    device = try_engine(alone, Build::kGpu);
    return std::string("loads its offload runtime, and runs");
  });
  if (offloads) {
    examination.attempt(
        "device", require_gpu || device.device_kind == "host",
        [&] {
          if (device.device_kind != "gpu")
            throw RunError("the GPU build runs on the {}, so there will be no speedup",
                           device.device_name);
          return device.device_name;
        },
        find_program("nvidia-smi")
            ? "This machine has a driver: build again here, or with -DPARALLAX_GPU_ARCH=sm_NN."
            : "For a GPU, go to a node that has one, and build with -DPARALLAX_GPU_ARCH=sm_NN.");
  }
  if (runs) {
    Runner several = runner;
    several.ranks = std::max(2, runner.ranks);
    several.threads = runner.ranks > 1 ? runner.threads : 1;
    examination.attempt("MPI", runner.ranks > 1, [&] {
      if (const auto objection = objection_to_ranks(site, runner.programs.cpu))
        throw RunError("{}", *objection);
      const int ranks = try_engine(several, Build::kCpu).ranks;
      if (ranks != several.ranks)
        throw RunError("{} copies started, but each took itself for the only one", several.ranks);
      return fmt::format("{} ranks work together", ranks);
    });
  }
  examination.attempt(
      "reports", false,
      [] {
        const auto python = find_report_python();
        if (!python)
          throw RunError(
              "no Python 3.9 or later has matplotlib, Jinja2 and h5py, so no report can be drawn "
              "here");
        return python->string() + " can draw them";
      },
      "Install those, or name such a Python in PARALLAX_PYTHON. Or draw later with parallax "
      "report.");
  return examination.healthy();
}

}  // namespace parallax::suites
