#include "base/timers.hpp"

#include <algorithm>

namespace parallax {

TimePoint Timers::Boundary::passed() const {
  return device == nullptr ? host : std::max(host, device->value_or(host));
}

Timers::Node& Timers::Node::operator[](std::string_view child_name) {
  for (Node& child : children) {
    if (child.name == child_name) return child;
  }
  return children.emplace_back(Node{.name = std::string(child_name), .children = {}});
}

Timers::Scope::Scope(Timers& timers, std::string_view name)
    : timers_(timers), parent_(timers.open_) {
  timers_.open_ = &(*parent_)[name];
  if (timer_hooks().enter != nullptr) timer_hooks().enter(timers_.open_->name);
}

Timers::Scope::~Scope() {
  timers_.unbooked_.push_back({timers_.open_, std::move(start_), {}});
  timers_.book_known();
  ++timers_.open_->calls;
  if (timer_hooks().leave != nullptr) timer_hooks().leave();
  timers_.open_ = parent_;
}

void Timers::add(std::string_view name, double seconds) {
  Node& node = (*open_)[name];
  node.seconds += seconds;
  ++node.calls;
}

Timers::Node& Timers::root() {
  settle();
  root_.seconds = stopwatch_.seconds();
  return root_;
}

Timers::Node& Timers::current() {
  settle();
  return *open_;
}

// The queue is in order, so an interval's start is known if its end is.
void Timers::book_known() {
  const auto unknown = std::ranges::find_if_not(unbooked_, &Boundary::is_known, &Interval::end);
  for (auto interval = unbooked_.begin(); interval != unknown; ++interval) {
    const auto length = interval->end.passed() - interval->start.passed();
    interval->node->seconds += std::chrono::duration<double>(length).count();
  }
  unbooked_.erase(unbooked_.begin(), unknown);
}

void Timers::settle() {
  if (timer_hooks().wait != nullptr) timer_hooks().wait();
  book_known();
}

}  // namespace parallax
