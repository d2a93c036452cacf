#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "base/errors.hpp"

namespace parallax::snapshot {

struct Record {
  std::uint64_t offset, bytes;  ///< These exclude the length markers.
  std::string label{};
};

/// Fortran's unformatted records, in either byte order: each has its length before and after it.
class RecordFile {
 public:
  RecordFile(std::istream& file, bool swapped) : file_(file), swapped_(swapped) {
    file_.clear();
    size_ = file_.seekg(0, std::ios::end).tellg();
  }

  [[nodiscard]] bool at_end() const { return next_ == size_; }

  /// Finds the next record, and leaves its contents unread. `name` is for messages.
  Record next(const std::string& name) {
    constexpr std::uint64_t kMarker = sizeof(std::uint32_t);
    const std::uint64_t offset = next_ + kMarker;
    if (offset > size_) throw InputError("truncated: the {} block is missing", name);
    const auto stated = read<std::uint32_t>(next_);
    if (offset + stated + kMarker > size_) {
      throw InputError("truncated: the {} block needs {} bytes, and {} are left", name, stated,
                       size_ - offset);
    }
    // A length of 4 GiB or more has wrapped around.
    for (std::uint64_t bytes = stated; offset + bytes + kMarker <= size_; bytes += 1ULL << 32) {
      if (read<std::uint32_t>(offset + bytes) != stated) continue;
      next_ = offset + bytes + kMarker;
      return {offset, bytes};
    }
    throw InputError("the {} block's two lengths differ", name);
  }

  template <class T>
  T read(std::uint64_t offset) {
    T value;
    read_as<T>(offset, 1, &value);
    return value;
  }

  /// Reads a text of fixed length, and drops the spaces or zeros that pad it.
  std::string read_word(std::uint64_t offset, std::size_t length) {
    std::string word(length, ' ');
    read_as<char>(offset, length, word.data());
    std::ranges::replace_if(word, [](char c) { return c < ' ' || c > '~'; }, ' ');
    return word.erase(word.find_last_not_of(' ') + 1);
  }

  /// Reads values that the file stores as `Stored`.
  template <class Stored, class T>
  void read_as(std::uint64_t offset, std::uint64_t count, T* values) {
    using Bytes = std::array<char, sizeof(Stored)>;
    std::vector<Bytes> piece(std::min<std::uint64_t>(count, 1 << 16));
    file_.seekg(static_cast<std::streamoff>(offset));
    while (count > 0) {
      piece.resize(std::min<std::uint64_t>(count, piece.size()));
      if (!file_.read(piece.front().data(),
                      static_cast<std::streamsize>(piece.size() * sizeof(Bytes))))
        throw InputError("the file ends too soon");
      for (Bytes& bytes : piece) {
        if (swapped_) std::ranges::reverse(bytes);
        *values++ = static_cast<T>(std::bit_cast<Stored>(bytes));
      }
      count -= piece.size();
    }
  }

 private:
  std::istream& file_;
  bool swapped_;
  std::uint64_t size_, next_ = 0;
};

}  // namespace parallax::snapshot
