#pragma once

#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "execute/counts.hpp"

namespace simulator {

/// What happened in a range of NVTX, the ranges within it included.
struct Tally {
  std::string name;
  std::uint64_t launches = 0, copies = 0, memsets = 0, waits = 0;
  std::map<std::string, KernelCounts> kernels;
  std::list<Tally> stages;
};

/// Counts for the whole process, and for each range that is called "steps".
class Ledger {
 public:
  void push_range(const std::string& name);
  void pop_range();
  void count(std::uint64_t Tally::* what);
  void count_kernel(const std::string& name, const KernelCounts& counts);
  void count_context(int device) { contexts_.insert(device); }

  /// Adds the counts to those in a JSON file, which other processes may be adding to.
  void add_to_file(const std::string& path) const;

 private:
  Tally total_;
  std::list<Tally> steps_;
  std::vector<Tally*> open_{&total_};  ///< Null for a range outside the steps.
  std::set<int> contexts_;
};

}  // namespace simulator
