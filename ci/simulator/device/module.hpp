#pragma once

#include <map>
#include <optional>
#include <string>

#include "decode/builder.hpp"
#include "execute/memory.hpp"

namespace simulator {

/// A module of PTX, whose variables are in device memory.
class Module {
 public:
  Module(std::string ptx, Memory& memory);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  int architecture() const { return architecture_; }
  bool has_kernel(std::string_view name) const { return globals_.functions.contains(name); }
  unsigned max_threads(std::string_view name) const;
  /// Decodes the kernel on first use.
  Kernel& kernel(const std::string& name);
  /// The address of a variable, or zero if there is none of that name.
  u64 variable(std::string_view name) const;

 private:
  std::string ptx_;
  int architecture_ = 0;
  Globals globals_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace simulator
