#pragma once

#include "engine/exec/lanes.hpp"

// A RowWindow reads the same seven consecutive floats from many rows, for sums that go lane by
// lane. Rows must start at even addresses. Consecutive items may share the reading:
//   RowWindow(item, first)  for the window from element `first` on
//   start()                 the element whose address the next two take
//   middle(at), whole(at)   this item's share of the middle three, or of all seven
//   joined(sum)             for the item that leads(), a sum of shares with each lane in its place
// All items must call `joined`, so launch as many as `items` says.
#if defined(PARALLAX_WARPS)
#include "engine/exec/warp/row_window.hpp"
#else
namespace parallax::exec {

class RowWindow {
 public:
  static Index items(Index windows) { return windows; }
  PARALLAX_KERNEL static Index window_of(Index item, Index /*windows*/) { return item; }
  PARALLAX_KERNEL static bool leads(Index /*item*/, Index /*windows*/) { return true; }

  PARALLAX_KERNEL RowWindow(Index /*item*/, int first) : first_(first) {}

  [[nodiscard]] PARALLAX_KERNEL int start() const { return first_; }
  PARALLAX_KERNEL static Quad middle(const float* at) { return load<Quad>(at + 2); }
  PARALLAX_KERNEL static Floats whole(const float* at) { return load<Floats>(at); }

  template <class Lanes>
  PARALLAX_KERNEL static Lanes joined(Lanes sum) {
    return sum;
  }

 private:
  int first_;
};

}  // namespace parallax::exec
#endif
