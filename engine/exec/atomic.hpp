#pragma once

#if defined(__CUDACC__)
#include <cuda/atomic>
#endif

#include "engine/exec/kernel.hpp"

// For integers that the items of one launch share. Use them only so that the outcome does not
// depend on the order.
namespace parallax::exec::atomic {

#if defined(__CUDACC__)
template <class T>
using Cell = cuda::atomic_ref<T, cuda::thread_scope_device>;

template <class T>
PARALLAX_KERNEL T load(const T& cell) {
  return Cell<T>(const_cast<T&>(cell)).load(cuda::memory_order_relaxed);
}

template <class T>
PARALLAX_KERNEL void store(T& cell, T value) {
  Cell<T>(cell).store(value, cuda::memory_order_relaxed);
}

/// Returns what the cell held before.
template <class T>
PARALLAX_KERNEL T add(T& cell, T value) {
  return Cell<T>(cell).fetch_add(value, cuda::memory_order_relaxed);
}

template <class T>
PARALLAX_KERNEL void set_bits(T& cell, T bits) {
  if ((load(cell) & bits) != bits) Cell<T>(cell).fetch_or(bits, cuda::memory_order_relaxed);
}

template <class T>
PARALLAX_KERNEL bool replace(T& cell, T expected, T value) {
  return Cell<T>(cell).compare_exchange_strong(expected, value, cuda::memory_order_relaxed);
}
#else
template <class T>
PARALLAX_KERNEL T load(const T& cell) {
  return __atomic_load_n(&cell, __ATOMIC_RELAXED);
}

template <class T>
PARALLAX_KERNEL void store(T& cell, T value) {
  __atomic_store_n(&cell, value, __ATOMIC_RELAXED);
}

template <class T>
PARALLAX_KERNEL T add(T& cell, T value) {
  return __atomic_fetch_add(&cell, value, __ATOMIC_RELAXED);
}

template <class T>
PARALLAX_KERNEL void set_bits(T& cell, T bits) {
  if ((load(cell) & bits) != bits) __atomic_fetch_or(&cell, bits, __ATOMIC_RELAXED);
}

/// Stores `value` if the cell holds `expected`, and says whether it did.
template <class T>
PARALLAX_KERNEL bool replace(T& cell, T expected, T value) {
  return __atomic_compare_exchange_n(&cell, &expected, value, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}
#endif

/// Clang 19 and GCC 12 drop the ordering of an atomic operation for an NVIDIA GPU.
PARALLAX_KERNEL void fence() {
#if defined(__CUDA_ARCH__)
  asm volatile("fence.acq_rel.gpu;" : : : "memory");
#elif defined(PARALLAX_BACKEND_OPENACC)
  __sync_synchronize();
#else
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
#endif
}

/// Adds `parts` to a counter, and says whether that brought it to `whole`. If so, this item sees
/// all that the others wrote before they arrived, and the counter is zero again.
PARALLAX_KERNEL bool arrives_last(LocalIndex& counter, LocalIndex parts, LocalIndex whole) {
  fence();
  if (add(counter, parts) + parts != whole) return false;
  fence();
  store(counter, 0);
  return true;
}

template <class T>
PARALLAX_KERNEL void lower(T& cell, T value) {
  for (T seen = load(cell); value < seen && !replace(cell, seen, value);) seen = load(cell);
}

template <class T>
PARALLAX_KERNEL void raise(T& cell, T value) {
  for (T seen = load(cell); value > seen && !replace(cell, seen, value);) seen = load(cell);
}

}  // namespace parallax::exec::atomic
