#pragma once

#include <vector>

#include "engine/domain/delivery_staging.hpp"
#include "engine/domain/route.hpp"
#include "engine/exec/buffer.hpp"

namespace parallax::domain {

/// Records on their way from one device buffer to another, while the device does other work. They
/// go straight to an MPI that reads device memory, and through the host otherwise.
class Delivery {
 public:
  template <class T>
  Delivery(const Route& route, std::type_identity_t<exec::View<const T>> from, exec::View<T> to) {
    start(route, from.template as<const std::byte>(), to.template as<std::byte>(), sizeof(T));
  }

  /// Waits only for the records that come, and not for other ranks to take those that leave.
  void await_arrivals();

  /// Until this returns, neither buffer may be touched.
  void finish();

 private:
  void start(const Route& route, exec::View<const std::byte> from, exec::View<std::byte> to,
             Index record_bytes);

  struct Staged {
    Staging bytes;
    exec::View<std::byte> destination;  ///< Empty for one that leaves.
  };

  std::vector<Staged> staged_;
  transport::Messages messages_;
};

template <class T>
exec::Buffer<T> delivered(const Route& route, exec::View<const T> records) {
  exec::Buffer<T> arrived(route.arriving());
  Delivery(route, records, arrived.view()).finish();
  return arrived;
}

}  // namespace parallax::domain
