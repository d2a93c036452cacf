#pragma once

namespace parallax::domain::transport {

/// Whether MPI takes buffers in a GPU's memory. Call it after MPI has started.
bool reads_device_memory();

}  // namespace parallax::domain::transport
