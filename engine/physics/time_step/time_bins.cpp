#include "engine/physics/time_step/time_bins.hpp"

#include "engine/domain/world.hpp"
#include "engine/exec/atomic.hpp"
#include "engine/exec/reduce.hpp"

namespace parallax::run {
namespace {

PARALLAX_KERNEL BinResult result_of(int bin, float exposure, const std::uint64_t& id) {
  if (bin < kBins) return {bin, exposure};
  return {bin, exposure, {id, true}};
}

struct NoLookAhead {};

template <class Sight>
struct AssignBins {
  static constexpr const char* kName = "assign bins";
  static constexpr bool kLooks = std::is_same_v<Sight, LookAhead>;
  static constexpr Index kWork = kLooks ? 64 : 4;
  Selection active;
  StepRules rules;
  Sight look_ahead;
  exec::View<const std::uint64_t> id;
  exec::View<std::uint8_t> bin;

  PARALLAX_KERNEL BinResult operator()(Index j) const {
    const Courses& courses = rules.courses;
    const LocalIndex i = active[j];
    const int type = courses.type[i];
    int next = rules.bin(i, type);
    if constexpr (kLooks) next = look_ahead(courses.of(i, next));
    bin[i] = static_cast<std::uint8_t>(next);
    return result_of(
        next,
        courses.exposure(courses.support(i),
                         courses.softening_per_length * rules.gravity.softening.of(type), next),
        id[i]);
  }
};

struct PickExposed {
  static constexpr const char* kName = "pick exposed particles";
  static constexpr Index kWork = 4;
  Selection active;
  Courses courses;
  exec::View<const std::uint8_t> bin;
  float fastest;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    const LocalIndex i = active[j];
    const float softened = courses.softening.of(courses.type[i]);
    return courses.exposure(courses.support(i), softened, bin[i]) * fastest > 1 ? i
                                                                                : exec::kNotChosen;
  }
};

struct SetCourses {
  static constexpr const char* kName = "set courses";
  static constexpr Index kWork = 4;
  exec::View<const LocalIndex> exposed;
  Courses courses;
  exec::View<const std::uint8_t> bin;
  exec::View<Course> results;

  PARALLAX_KERNEL void operator()(Index j) const {
    results[j] = courses.of(exposed[j], bin[exposed[j]]);
  }
};

struct AddressCourse {
  static constexpr const char* kName = "address courses";
  exec::View<const Course> set;
  Courses courses;
  float fastest, margin;

  PARALLAX_KERNEL tree::GroupBox operator()(Index j) const {
    const float travel = fastest * courses.step(set[j].bin);
    return {set[j].at, splat(margin + travel / (set[j].softening > 0 ? kTravelPerDistance : 1))};
  }
};

struct FollowCourses {
  static constexpr const char* kName = "look ahead for other ranks";
  static constexpr Index kWork = 64;
  LookAhead look_ahead;
  exec::View<const Course> asked;
  exec::View<std::uint32_t> bins;

  PARALLAX_KERNEL void operator()(Index j) const { bins[j] = look_ahead(asked[j]); }
};

struct MergeAnswers {
  static constexpr const char* kName = "merge bins from other ranks";
  exec::View<const LocalIndex> items;
  exec::View<const std::uint32_t> answers;
  exec::View<std::uint32_t> wanted;

  PARALLAX_KERNEL void operator()(Index j) const {
    exec::atomic::raise(wanted[items[j]], answers[j]);
  }
};

struct DeepenBins {
  static constexpr const char* kName = "deepen bins";
  exec::View<const LocalIndex> exposed;
  exec::View<const std::uint32_t> wanted;
  exec::View<const std::uint64_t> id;
  exec::View<std::uint8_t> bin;

  PARALLAX_KERNEL BinResult operator()(Index j) const {
    const LocalIndex i = exposed[j];
    bin[i] = exec::max(bin[i], static_cast<std::uint8_t>(wanted[j]));
    return result_of(bin[i], 0, id[i]);
  }
};

}  // namespace

BinResult assign_bins(Particles& particles, Selection active, const StepRules& rules,
                      const LookAhead* look_ahead) {
  const auto assign = [&]<class Sight>(const Sight& sight) {
    return exec::reduce(active.count, AssignBins<Sight>{active, rules, sight, particles.id.view(),
                                                        particles.bin.view()});
  };
  return domain::merged(look_ahead != nullptr ? assign(*look_ahead) : assign(NoLookAhead{}));
}

BinResult look_across_ranks(Particles& particles, Selection active, const LookAhead& look_ahead,
                            const domain::Owners& owners, double speed, float widest) {
  const Courses& courses = look_ahead.courses;
  const auto fastest = static_cast<float>(2 * speed);
  exec::Buffer<LocalIndex> exposed;
  exec::select(active.count, PickExposed{active, courses, particles.bin.view(), fastest}, exposed);
  exec::Buffer<Course> set(exposed.size());
  exec::launch(set.size(), SetCourses{exposed.view(), courses, particles.bin.view(), set.view()});
  const float margin = sph::kSupportMargin * widest * courses.per_length + look_ahead.strayed;
  const domain::SendList asking = domain::send_to_neighbours(
      owners, set.size(), AddressCourse{set.view(), courses, fastest, margin});

  const exec::Buffer<Course> asked = asking.fetch<Course>(set.view());
  exec::Buffer<std::uint32_t> bins(asked.size());
  exec::launch(asked.size(), FollowCourses{look_ahead, asked.view(), bins.view()});
  const exec::Buffer<std::uint32_t> answers = asking.give_back<std::uint32_t>(bins.view());
  bins.reset(exposed.size());
  exec::fill(bins.view(), 0);
  exec::launch(answers.size(), MergeAnswers{asking.items(), answers.view(), bins.view()});
  return domain::merged(exec::reduce(
      exposed.size(),
      DeepenBins{exposed.view(), bins.view(), particles.id.view(), particles.bin.view()}));
}

}  // namespace parallax::run
