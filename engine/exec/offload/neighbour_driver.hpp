#pragma once

#include "engine/exec/neighbours.hpp"
#include "engine/exec/offload/pair_driver.hpp"

namespace parallax::exec {

/// The batches and warps of `PairDriver`. A thread passes over the candidates beyond its reach.
class NeighbourDriver : public WalkingDriver {
 public:
  template <Kernel Task>
  PairStatistics run(const Task& task) {
    return driver_.run(task.search.groups.count(), Culled<Task>{task, walks_mutually<Task>()});
  }

 private:
  template <class Task>
  struct Culled {
    static constexpr const char* kName = Task::kName;
    using Anchor = Index;  // The group.
    template <class Real>
    using Sum = typename Task::template Sum<Real>;

    struct Target {
      Vec3i at;
      float radius;
      typename Task::template Target<float> fields;
    };

    Task task;
    bool mutual;

    [[nodiscard]] PARALLAX_KERNEL int members(Index group) const {
      return task.search.members(group);
    }

    PARALLAX_KERNEL static Anchor anchor(Solo /*team*/, Index group) { return group; }

    PARALLAX_KERNEL void walk(Anchor group, SourceLists<Candidate, Candidate>& lists) const {
      lists.far.size = WalkingDriver::walk<Task>(task.search, mutual, group, lists.far).size;
    }

    [[nodiscard]] PARALLAX_KERNEL Target target(Index group, int k, Anchor /*unused*/) const {
      const Candidate member = task.search.member(group, k);
      return {member.at, task.search.radius(member.index), task.target(member.index)};
    }

    template <class Math>
    PARALLAX_KERNEL void pair(Math /*policy*/, const Target& target, const Candidate& source,
                              Sum<float>& sum) const {
      const Vec3f apart = (target.at - source.at).template as<float>();
      const float radius =
          Task::kMutual ? max(target.radius, task.search.radius(source.index)) : target.radius;
      if (norm2(apart) < radius * radius)
        task.pair(target.fields, task.source(source.index), Separation<float>::of<Math>(apart),
                  sum);
    }

    PARALLAX_KERNEL void store(Index group, int k, const Sum<float>& sum,
                               const Sum<float>& /*unused*/, LocalIndex /*sources*/) const {
      task.store(task.search.member(group, k).index, sum);
    }
  };

  PairDriver<Candidate, Candidate> driver_;
};

}  // namespace parallax::exec
