#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "base/errors.hpp"

namespace parallax::io {

/// Fortran's unformatted records, in either byte order: each has its length before and after it.
class RecordFile {
 public:
  RecordFile(std::istream& file, bool swapped) : file_(file), swapped_(swapped) {
    size_ = file_.seekg(0, std::ios::end).tellg();
    file_.seekg(0);
  }

  [[nodiscard]] std::uint64_t position() const { return file_.tellg(); }
  [[nodiscard]] bool at_end() const { return position() == size_; }

  /// Starts a record of `count` values of 4 or 8 bytes, and returns which. A length of 4 GiB or
  /// more has wrapped around.
  int open_values(std::uint64_t count, const std::string& name) {
    const std::uint32_t stated = start(name);
    for (const int width : {4, 8}) {
      if (static_cast<std::uint32_t>(count * width) != stated) continue;
      fit(count * width);
      return width;
    }
    throw InputError("the {} block has {} bytes, but the header calls for {} values", name, stated,
                     count);
  }

  /// Starts a record of any length, and returns that.
  std::uint32_t open(const std::string& name) {
    const std::uint32_t stated = start(name);
    fit(stated);
    return stated;
  }

  /// Skips what is left of the record.
  void close() {
    file_.seekg(static_cast<std::streamoff>(end_));
    if (read<std::uint32_t>() != stated_)
      throw InputError("the {} block's two lengths differ", name_);
  }

  void skip(std::uint64_t bytes) { file_.seekg(static_cast<std::streamoff>(bytes), std::ios::cur); }

  template <class T>
  T read() {
    T value;
    read_as<T>(1, &value);
    return value;
  }

  /// Reads values that the file stores as `Stored`.
  template <class Stored, class T>
  void read_as(std::uint64_t count, T* values) {
    using Bytes = std::array<char, sizeof(Stored)>;
    std::vector<Bytes> piece(std::min<std::uint64_t>(count, 1 << 16));
    while (count > 0) {
      piece.resize(std::min<std::uint64_t>(count, piece.size()));
      if (!file_.read(piece.front().data(),
                      static_cast<std::streamsize>(piece.size() * sizeof(Bytes)))) {
        throw InputError("truncated in the {} block", name_);
      }
      for (Bytes& bytes : piece) {
        if (swapped_) std::ranges::reverse(bytes);
        *values++ = static_cast<T>(std::bit_cast<Stored>(bytes));
      }
      count -= piece.size();
    }
  }

 private:
  std::uint32_t start(const std::string& name) {
    name_ = name;
    if (at_end()) throw InputError("truncated: the {} block is missing", name);
    return stated_ = read<std::uint32_t>();
  }

  void fit(std::uint64_t bytes) {
    end_ = position() + bytes;
    if (end_ + sizeof stated_ > size_) {
      throw InputError("truncated: the {} block needs {} bytes, and {} are left", name_, bytes,
                       size_ - position());
    }
  }

  std::istream& file_;
  bool swapped_;
  std::uint64_t size_;
  std::string name_;
  std::uint32_t stated_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace parallax::io
