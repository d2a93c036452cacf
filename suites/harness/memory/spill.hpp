#pragma once

#include <cstddef>
#include <filesystem>
#include <new>
#include <string>

// The harness keeps its resident memory within a budget, whatever the size of its arrays. It
// replaces `operator new`: an array that the budget has no room for lies in a nameless file, which
// is mapped, and a thread gives back the pages that were touched. Code need not know which arrays
// those are, but must pass through them in order, or in a few streams. reordering.hpp serves the
// rest.
namespace parallax::suites::memory {

inline constexpr std::size_t kUsualBudget = std::size_t{2} << 30;

/// An array found no room in a file either. That says nothing about a build, so it ends the
/// command. `operator new` may throw nothing but a bad_alloc.
class NoRoom : public std::bad_alloc {
 public:
  NoRoom(std::size_t bytes, const std::filesystem::path& folder, int error);

  [[nodiscard]] const char* what() const noexcept override { return words_.c_str(); }

 private:
  std::string words_;
};

/// That of PARALLAX_SPILL_DIR, or null.
const char* named_folder();

/// Throws NoRoom now, and not hours into a run, if PARALLAX_SPILL_DIR will not do.
void try_named_folder();

/// In bytes. A new one applies to later allocations.
std::size_t budget();
void set_budget(std::size_t bytes);

/// Where the files are made, unless PARALLAX_SPILL_DIR says so. At first it is the temporary
/// folder.
void spill_into(const std::filesystem::path& folder);

/// A loop that jumps through a large array calls this at each jump. Every jump may map much more
/// than a page, and on a busy machine the thread would come too late to give that back.
void note_jump();

/// The most bytes that have lain in files at once.
std::size_t most_spilled();

}  // namespace parallax::suites::memory
