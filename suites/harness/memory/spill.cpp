#include "suites/harness/memory/spill.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <omp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <new>
#include <thread>

#include "base/errors.hpp"
#include "base/host_memory.hpp"

namespace parallax::suites::memory {
namespace {

/// Smaller blocks are neither counted nor spilled, so no measure may keep one for each particle or
/// group.
constexpr std::size_t kLeastCounted = 1 << 16;

/// Every mapping starts at a multiple of this.
constexpr std::size_t kLeastPage = 1 << 12;
constexpr std::size_t kHugePage = 1 << 21;

// Shares of the budget. Work buffers are used out of order, so they may go on filling the heap when
// whole arrays may not. What is left over is for the pages that are touched between two looks.
constexpr double kHeapForArrays = 1.0 / 2, kHeapForBuffers = 9.0 / 16, kLargestBuffer = 1.0 / 32;
constexpr double kMappedPages = 1.0 / 8;
constexpr std::chrono::milliseconds kBetweenLooks{2};
constexpr unsigned kJumpsBetweenLooks = 64;

constinit std::atomic<std::size_t> allowed_bytes = kUsualBudget, heap_bytes = 0;

std::size_t share_of_budget(double share) {
  return static_cast<std::size_t>(share * static_cast<double>(allowed_bytes));
}

/// Those of all mapped files, the program's own included.
std::size_t resident_file_bytes() {
  std::size_t all = 0, resident = 0, of_files = 0;
  std::ifstream("/proc/self/statm") >> all >> resident >> of_files;
  return of_files * sysconf(_SC_PAGESIZE);
}

/// A file without a name, which therefore goes with the process however that ends.
struct SpillFile {
  int descriptor;
  std::size_t bytes;

  /// Returns the cause of a failure, or 0. A write to a page without room would end the process.
  [[nodiscard]] int reserve() const {
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
      return EFBIG;
    struct statvfs disk{};
    if (fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0 &&
        bytes / disk.f_frsize > disk.f_bavail)
      return ENOSPC;
    return posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
  }

  /// Mapping it again in its place gives back its pages. Unlike MADV_DONTNEED, that makes those who
  /// touch it wait, so they cannot take pages faster than they are given back.
  void* map(void* place) const {
    void* const block = mmap(place, bytes, PROT_READ | PROT_WRITE,
                             MAP_SHARED | (place == nullptr ? 0 : MAP_FIXED), descriptor, 0);
    if (block != MAP_FAILED) madvise(block, bytes, MADV_NOHUGEPAGE);
    return block;
  }
};

/// The blocks that lie in files. Nothing is deleted under its lock, which deleting may need.
class Spill {
 public:
  /// It is never destroyed, as blocks are deleted until the process ends.
  static Spill& only() {
    alignas(Spill) static std::array<std::byte, sizeof(Spill)> storage;
    static auto* const spill = new (storage.data()) Spill;
    return *spill;
  }

  void* allocate(std::size_t bytes) {
    const std::filesystem::path place = chosen_folder();
    std::string name = place / ".parallax-spill-XXXXXX";
    const SpillFile file{mkostemp(name.data(), O_CLOEXEC), bytes};
    if (file.descriptor < 0) throw NoRoom(bytes, place, errno);
    unlink(name.c_str());
    const int error = file.reserve();
    void* const block = error == 0 ? file.map(nullptr) : MAP_FAILED;
    if (block == MAP_FAILED) {
      const int cause = error == 0 ? errno : error;
      close(file.descriptor);
      throw NoRoom(bytes, place, cause);
    }
    std::call_once(watched_, [this] {
      least_resident_ = resident_file_bytes();
      std::thread(&Spill::watch, this).detach();
    });
    const std::scoped_lock lock(mutex_);
    files_.emplace(block, file);
    most = std::max(most.load(), bytes_ += bytes);
    in_use_.notify_one();
    return block;
  }

  /// False if the block is not in a file.
  bool release(void* block) {
    std::unique_lock lock(mutex_);
    const auto entry = files_.extract(block);
    if (entry) bytes_ -= entry.mapped().bytes;
    lock.unlock();
    if (!entry) return false;
    munmap(block, entry.mapped().bytes);
    close(entry.mapped().descriptor);
    return true;
  }

  /// Gives back all pages of the files, if too many are resident.
  void look() {
    if (bytes_ == 0) return;
    const std::size_t now = resident_file_bytes();
    const std::scoped_lock lock(mutex_);
    least_resident_ = std::min(least_resident_, now);
    if (now - least_resident_ <= share_of_budget(kMappedPages)) return;
    for (const auto& [block, file] : files_) {
      if (file.map(block) != MAP_FAILED) continue;
      std::perror("parallax: cannot map a scratch file again");
      std::_Exit(kExitBadInput);  // The array may be gone.
    }
  }

  std::filesystem::path folder;
  std::atomic<std::size_t> most = 0;

 private:
  [[nodiscard]] std::filesystem::path chosen_folder() const {
    if (const char* const named = named_folder()) return named;
    std::error_code missing;
    return folder.empty() ? std::filesystem::temp_directory_path(missing) : folder;
  }

  [[noreturn]] void watch() {
    for (;; std::this_thread::sleep_for(kBetweenLooks)) {
      look();
      std::unique_lock lock(mutex_);
      in_use_.wait(lock, [&] { return !files_.empty(); });
    }
  }

  std::mutex mutex_;
  std::condition_variable in_use_;
  std::once_flag watched_;
  std::map<void*, SpillFile> files_;
  std::atomic<std::size_t> bytes_ = 0;
  std::size_t least_resident_ = 0;  ///< Stands for the pages of the program itself.
};

/// Null if the budget or the heap has no room.
void* from_heap(std::size_t bytes) {
  if (bytes >= kLeastCounted) {
    const bool is_buffer = bytes <= share_of_budget(kLargestBuffer);
    if (heap_bytes + bytes > share_of_budget(is_buffer ? kHeapForBuffers : kHeapForArrays))
      return nullptr;
  }
  void* const block = std::malloc(std::max<std::size_t>(bytes, 1));
  if (const std::size_t taken = malloc_usable_size(block); taken >= kLeastCounted)
    heap_bytes += taken;
  if (block != nullptr && bytes >= 2 * kHugePage) {
    const std::size_t before = -reinterpret_cast<std::uintptr_t>(block) % kHugePage;
    madvise(static_cast<char*>(block) + before, (bytes - before) / kHugePage * kHugePage,
            MADV_HUGEPAGE);
  }
  return block;
}

void* allocate(std::size_t bytes) {
  if (void* const block = from_heap(bytes)) return block;
  if (bytes < kLeastCounted) throw std::bad_alloc();
  try {
    return Spill::only().allocate(bytes);
  } catch (const NoRoom& error) {
    if (omp_get_level() == 0) throw;
    // No exception may leave a parallel region.
    std::fflush(stdout);
    std::fprintf(stderr, "parallax: %s\n", error.what());
    std::_Exit(kExitBadInput);
  }
}

void release(void* block) {
  if (block == nullptr) return;
  if (reinterpret_cast<std::uintptr_t>(block) % kLeastPage == 0 && Spill::only().release(block))
    return;
  if (const std::size_t taken = malloc_usable_size(block); taken >= kLeastCounted)
    heap_bytes -= taken;
  std::free(block);
}

}  // namespace

NoRoom::NoRoom(std::size_t bytes, const std::filesystem::path& folder, int error)
    : words_(fmt::format("cannot keep an array of {} in {}: {}; PARALLAX_SPILL_DIR names another "
                         "folder, and PARALLAX_MEMORY_MB allows more memory",
                         bytes_in_words(static_cast<double>(bytes)), folder.string(),
                         std::strerror(error))) {}

const char* named_folder() {
  const char* const named = std::getenv("PARALLAX_SPILL_DIR");
  return named != nullptr && *named != '\0' ? named : nullptr;
}

void try_named_folder() {
  if (named_folder() != nullptr) release(Spill::only().allocate(kLeastPage));
  Spill::only().most = 0;
}

std::size_t budget() { return allowed_bytes; }

void set_budget(std::size_t bytes) { allowed_bytes = bytes; }

void spill_into(const std::filesystem::path& folder) { Spill::only().folder = folder; }

void note_jump() {
  thread_local unsigned jumps = 0;
  if (++jumps % kJumpsBetweenLooks == 0) Spill::only().look();
}

std::size_t most_spilled() { return Spill::only().most; }

}  // namespace parallax::suites::memory

// The standard library's forms for arrays, and those that do not throw, call these.

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  return parallax::suites::memory::allocate(bytes);
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  parallax::suites::memory::release(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  parallax::suites::memory::release(block);
}
