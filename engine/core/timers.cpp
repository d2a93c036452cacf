#include "engine/core/timers.hpp"

namespace parallax {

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
  timers_.open_->seconds += stopwatch_.seconds();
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
  root_.seconds = stopwatch_.seconds();
  return root_;
}

}  // namespace parallax
