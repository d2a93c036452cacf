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

template <class T>
PARALLAX_KERNEL void add(T& cell, T value) {
  Cell<T>(cell).fetch_add(value, cuda::memory_order_relaxed);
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
PARALLAX_KERNEL void add(T& cell, T value) {
  __atomic_fetch_add(&cell, value, __ATOMIC_RELAXED);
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

template <class T>
PARALLAX_KERNEL void lower(T& cell, T value) {
  for (T seen = load(cell); value < seen && !replace(cell, seen, value);) seen = load(cell);
}

template <class T>
PARALLAX_KERNEL void raise(T& cell, T value) {
  for (T seen = load(cell); value > seen && !replace(cell, seen, value);) seen = load(cell);
}

}  // namespace parallax::exec::atomic
