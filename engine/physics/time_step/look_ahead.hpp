#pragma once

#include "engine/physics/gravity/step_limit.hpp"
#include "engine/physics/sph/prediction.hpp"
#include "engine/physics/sph/search.hpp"

// Forces and signals tell a particle only of the place where it is. The look-ahead shortens a step
// that would carry it into other gas, or past a mass. All its velocities are relative.
namespace parallax::run {

using gravity::kTravelPerDistance;

/// A particle and the step that it means to take. Lengths are in frame units.
struct Course {
  Vec3i at;
  Vec3f velocity;
  float support;    ///< Zero unless it is gas that feels other gas.
  float softening;  ///< The spline's support; zero unless it looks for masses.
  int bin;
};

/// The part of the look-ahead that needs no tree.
struct Courses {
  float longest_step;  ///< As a drift factor, per frame length.
  float per_length;
  float travel_per_support;      ///< What the Courant criterion allows a signal.
  gravity::Softening softening;  ///< As in `Course`.
  float softening_per_length;    ///< Turns a Plummer length into `Course::softening`.
  double quanta_per_velocity;    ///< Since the last drift.
  exec::View<const Position> position;
  exec::View<const Vec3f> velocity;
  exec::View<const std::uint8_t> type;
  Records<const GasState> gas;
  FloatMember wind_time;

  [[nodiscard]] PARALLAX_KERNEL float step(int bin) const {
    return longest_step * exec::bit_cast<float>((127 - bin) << 23);  // 2^-bin, without a division.
  }

  [[nodiscard]] PARALLAX_KERNEL Vec3i place(LocalIndex i) const {
    return to_narrow(position[i] +
                     (velocity[i].as<double>() * quanta_per_velocity).as<std::int64_t>());
  }

  [[nodiscard]] PARALLAX_KERNEL float support(LocalIndex i) const {
    if (type[i] != kGasType) return 0;
    const LocalIndex row = gas.row(i);
    return wind_time.is_positive(row) ? 0 : gas.by_row[row].support * per_length;
  }

  [[nodiscard]] PARALLAX_KERNEL Course of(LocalIndex i, int bin) const {
    return {place(i), velocity[i], support(i), softening.of(type[i]), bin};
  }

  /// The inverse of the least relative speed that can shorten a step.
  [[nodiscard]] PARALLAX_KERNEL float exposure(float support, float softened, int bin) const {
    const float leeway =
        exec::min(support > 0 ? travel_per_support * support : exec::kLargestFloat,
                  softened > 0 ? kTravelPerDistance * softened : exec::kLargestFloat);
    return step(bin) / leeway;
  }
};

/// Follows a course through this rank's tree, which must have its motion.
struct LookAhead {
  /// The longest travel, in box sides, for which the nearest periodic images suffice.
  static constexpr float kLongestTravelInSides = 0.25F;

  Courses courses;
  tree::TreeView tree;
  tree::Images images;
  exec::View<const float> node_support;    ///< Empty if no gas looks ahead.
  exec::View<const float> node_gas_speed;  ///< The greatest; may be empty.
  float least_mass;                        ///< Lighter nodes and particles are not looked for.
  float strayed;                           ///< How far a particle may have moved since the build.

  /// The bin that the course needs, which is kBins if none is deep enough.
  PARALLAX_KERNEL int operator()(const Course& course) const {
    if (course.support == 0 && course.softening == 0) return course.bin;
    Scout scout{*this, course, exec::sqrt(norm2(course.velocity))};
    const float reach = scout.survey_root();
    images.walk(tree, tree::box_around(course.at), exec::min(reach + strayed, 0.8F), scout);
    return scout.own.bin;
  }

  struct Scout {
    const LookAhead& all;
    Course own;
    float own_speed;

    [[nodiscard]] PARALLAX_KERNEL float step() const { return all.courses.step(own.bin); }

    /// Deepens the bin until something at `speed` covers at most `travel` in a step.
    PARALLAX_KERNEL void shorten(float speed, float travel, int deepest = kBins) {
      while (own.bin < deepest && speed * step() > travel) ++own.bin;
    }

    /// Returns the distance beyond which nothing matters in a periodic frame.
    PARALLAX_KERNEL float survey_root() {
      if (all.images.period.x == 0) return 0;
      const float side = static_cast<float>(smallest(all.images.period)) * kNarrowQuantum;
      const tree::BlockMotion& rate = all.tree.motion[0];
      float speed = 0;
      float widest = own.support;
      for (int k = 0; k < tree::kOctants; ++k) {
        const float support = own.support > 0 ? all.node_support[k] * all.courses.per_length : 0;
        if (support == 0 && (own.softening == 0 || all.tree.blocks[0].mass[k] == 0)) continue;
        const Vec3f faster = rate.centre[k] - own.velocity;
        speed =
            exec::max(speed, largest(max(abs(faster + rate.low[k]), abs(faster + rate.high[k]))));
        widest = exec::max(widest, support);
      }
      shorten(speed, kLongestTravelInSides * side, kBins - 1);
      return speed * step() * (own.softening > 0 ? 2 / kTravelPerDistance : 1) +
             sph::kSupportMargin * widest;
    }

    /// A node's motion also bounds its dark matter, which in a halo is much faster than its gas.
    [[nodiscard]] PARALLAX_KERNEL std::uint32_t may_have_fast_gas(Index index) const {
      if (own.support == 0) return 0;
      if (all.node_gas_speed.size() == 0) return 0xFF;
      const exec::Floats speed = sph::of_block(all.node_gas_speed, index) + own_speed;
      return exec::bits(1.001F * step() * speed > all.courses.travel_per_support * own.support);
    }

    PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) {
      const std::uint32_t with_gas = may_have_fast_gas(index);
      if (with_gas == 0 && own.softening == 0) return 0;
      const tree::Block& block = all.tree.blocks[index];
      const tree::BlockMotion& rate = all.tree.motion[index];
      const tree::Extents nodes = all.tree.nodes<true>(index, origin);
      const Vec3s low = nodes.centre + nodes.low;
      const Vec3s high = nodes.centre + nodes.high;
      const Vec3s faster = rate.centre.all() - broadcast(own.velocity);
      const exec::Floats time = exec::constant<exec::Floats>(step());
      const Vec3s low_travel = (faster + rate.low.all()) * time;
      const Vec3s high_travel = (faster + rate.high.all()) * time;
      const exec::Floats travel2 = norm2(larger(Vec3s{} - low_travel, high_travel));

      std::uint32_t opened = 0;
      if (with_gas != 0) {
        const float leeway = all.courses.travel_per_support * own.support;
        const exec::Floats support =
            sph::of_block(all.node_support, index) * all.courses.per_length;
        opened = with_gas & exec::bits((support > 0) & (travel2 > leeway * leeway));
        if (opened != 0) {
          const exec::Floats reach =
              exec::larger(support, exec::constant<exec::Floats>(own.support)) *
              sph::kSupportMargin;
          const Vec3s margin = splat(reach + 2e-7F);
          opened &= sweeps_origin(low - margin, high + margin, low_travel, high_travel);
        }
      }
      if (own.softening == 0) return opened;
      const float softened = exec::max(own.softening, all.courses.softening.largest(block.types));
      const exec::Floats gap2 =
          exec::larger(tree::box_around(origin).distance2(low, high),
                       exec::constant<exec::Floats>(own.softening * own.softening));
      const std::uint32_t passed =
          exec::bits((exec::load<exec::Floats>(block.mass) >= all.least_mass) &
                     (travel2 > gap2 * (kTravelPerDistance * kTravelPerDistance)));
      for (std::uint32_t rest = passed; rest != 0; rest &= rest - 1) {
        const int k = exec::lowest_bit(rest);
        pass_mass(lane(nodes.centre, k), lane(faster, k), exec::max(2 * nodes.spread[k], softened));
      }
      return opened | passed;
    }

    PARALLAX_KERNEL void leaf(LocalIndex first, LocalIndex end, const Vec3i& origin) {
      const Courses& courses = all.courses;
      for (LocalIndex j = first; j < end; ++j) {
        const Vec3f faster = courses.velocity[j] - own.velocity;
        const float leeway = courses.travel_per_support * own.support;
        const bool fast = own.support > 0 && norm2(faster * step()) > leeway * leeway;
        const float support = fast ? courses.support(j) : 0;
        const bool heavy = own.softening > 0 && all.tree.mass[j] >= all.least_mass;
        if (support == 0 && !heavy) continue;
        const Vec3f apart = (courses.place(j) - origin).as<float>() * kNarrowQuantum;
        if (support > 0) meet_gas(apart, faster, exec::max(support, own.support));
        if (heavy)
          pass_mass(apart, faster, exec::max(own.softening, courses.softening.of(courses.type[j])));
      }
    }

    /// Stops at the deepest bin: a faster particle is hardly deflected, and need not end the run.
    PARALLAX_KERNEL void pass_mass(const Vec3f& apart, const Vec3f& faster, float radius) {
      shorten(exec::sqrt(norm2(faster)),
              kTravelPerDistance * exec::max(exec::sqrt(norm2(apart)), radius), kBins - 1);
    }

    /// A step ends before two particles become neighbours, or else obeys the Courant criterion for
    /// their closing speed. For neighbours, the signal speed includes that speed already.
    PARALLAX_KERNEL void meet_gas(const Vec3f& apart, const Vec3f& faster, float support) {
      const float distance = exec::sqrt(norm2(apart));
      if (distance <= support) return;
      const float closing = -dot(apart, faster) / distance;
      const float reach = sph::kSupportMargin * support;
      if (closing <= 0 || norm2(cross(apart, faster)) > reach * reach * norm2(faster)) return;
      shorten(closing, exec::max(distance - reach, all.courses.travel_per_support * support));
    }

    /// A bit for each box that holds the origin at some time in the step, while its faces travel.
    PARALLAX_KERNEL static std::uint32_t sweeps_origin(const Vec3s& low, const Vec3s& high,
                                                       const Vec3s& low_travel,
                                                       const Vec3s& high_travel) {
      using exec::Floats;
      Floats from{};
      Floats until = exec::constant<Floats>(1);
      PARALLAX_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        while_behind(low[axis], low_travel[axis], from, until);
        while_behind(Floats{} - high[axis], Floats{} - high_travel[axis], from, until);
      }
      return exec::bits(from <= until);
    }

    /// Narrows an interval to the times at which place + travel * time is not positive. The two
    /// floors turn "never" and "always" into times far beyond the step.
    PARALLAX_KERNEL static void while_behind(exec::Floats place, exec::Floats travel,
                                             exec::Floats& from, exec::Floats& until) {
      using exec::Floats;
      const Floats still = exec::constant<Floats>(1e-30F);
      from = exec::larger(from, place / exec::larger(Floats{} - travel, still));
      until = exec::smaller(until, exec::larger(Floats{} - place, exec::constant<Floats>(1e-20F)) /
                                       exec::larger(travel, still));
    }
  };
};

}  // namespace parallax::run
