#include "device/ledger.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "stop.hpp"

namespace simulator {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

Json describe(const Work& work) {
  return {{"warp_instructions", work.warp_instructions},
          {"thread_instructions", work.thread_instructions},
          {"global_sectors", work.global_sectors},
          {"local_sectors", work.local_sectors}};
}

Json describe(const KernelCounts& counts) {
  Json json{{"launches", counts.launches}, {"warps", counts.warps}};
  json.update(describe(counts.work));
  json["longest_warp"] = counts.longest_warp;
  for (const auto& [name, work] : counts.phases) json["phases"][name] = describe(work);
  return json;
}

Json describe(const Tally& tally) {
  Json json{{"launches", tally.launches},
            {"copies", tally.copies},
            {"memsets", tally.memsets},
            {"waits", tally.waits}};
  KernelCounts sum;
  Json kernels = Json::object();
  for (const auto& [name, counts] : tally.kernels) {
    sum += counts;
    kernels[name] = describe(counts);
  }
  json.update(describe(sum.work));
  json["longest_warp"] = sum.longest_warp;
  json["kernels"] = kernels;
  for (const Tally& stage : tally.stages) json["stages"][stage.name] = describe(stage);
  return json;
}

void add(Json& sum, const Json& more) {
  for (const auto& [key, value] : more.items()) {
    Json& entry = sum[key];
    if (entry.is_null()) {
      entry = value;
    } else if (value.is_object()) {
      add(entry, value);
    } else if (value.is_array()) {
      entry.insert(entry.end(), value.begin(), value.end());
    } else if (key == "longest_warp" || key == "format") {
      entry = std::max(entry, value);
    } else {
      entry = entry.get<std::uint64_t>() + value.get<std::uint64_t>();
    }
  }
}

}  // namespace

void Ledger::push_range(const std::string& name) {
  Tally* const parent = open_.back();
  if (parent == nullptr || parent == &total_) {
    open_.push_back(name == "steps" ? &steps_.emplace_back() : nullptr);
    return;
  }
  const auto found = std::ranges::find(parent->stages, name, &Tally::name);
  open_.push_back(
      found != parent->stages.end() ? &*found : &parent->stages.emplace_back(Tally{.name = name}));
}

void Ledger::pop_range() {
  if (open_.size() > 1) open_.pop_back();
}

void Ledger::count(std::uint64_t Tally::* what) {
  for (Tally* tally : open_) {
    if (tally != nullptr) ++(tally->*what);
  }
}

void Ledger::count_kernel(const std::string& name, const KernelCounts& counts) {
  count(&Tally::launches);
  for (Tally* tally : open_) {
    if (tally != nullptr) tally->kernels[name] += counts;
  }
}

void Ledger::add_to_file(const std::string& path) const {
  Json mine{{"format", kFormat}, {"contexts", contexts_}};
  mine.update(describe(total_));
  Json& steps = mine["steps"] = Json::array();
  for (const Tally& step : steps_) steps.push_back(describe(step));

  const int lock = open(path.c_str(), O_RDWR | O_CREAT, 0666);
  if (lock < 0) stop("cannot write the counts to {}", path);
  flock(lock, LOCK_EX);
  Json sum = Json::parse(std::ifstream(path), nullptr, false);
  if (!sum.is_object()) sum = Json::object();
  add(sum, mine);
  if (!(std::ofstream(path) << sum.dump(1) << '\n' << std::flush))
    stop("cannot write the counts to {}", path);
  close(lock);
}

}  // namespace simulator
