#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "support/array.h"

namespace takt {
namespace {

template <std::size_t kBytes>
void copy_row(std::int64_t count, const std::uint8_t* from, std::int64_t from_step,
              std::uint8_t* to, std::int64_t to_step) {
  if (from_step == kBytes && to_step == kBytes) {
    std::memcpy(to, from, count * kBytes);
    return;
  }
  for (std::int64_t i = 0; i < count; ++i) {
    std::memcpy(to + i * to_step, from + i * from_step, kBytes);
  }
}

constexpr std::int64_t kSquareBytes = 16, kCacheLineBytes = 64;
using SquareRow = std::uint8_t __attribute__((vector_size(kSquareBytes)));

/// The elements of one half of `a` and of `b`, in turn.
template <int kBytes, int kHalf, int... kAt>
SquareRow interleaved(SquareRow a, SquareRow b, std::integer_sequence<int, kAt...>) {
  return __builtin_shufflevector(a, b,
                                 (kAt / kBytes % 2 * kSquareBytes + kHalf * kSquareBytes / 2 +
                                  kAt / (2 * kBytes) * kBytes + kAt % kBytes)...);
}

/// Column i of the square at `from` becomes the row at `to + offsets[i]`.
template <int kBytes>
void transpose_square(const std::uint8_t* from, std::int64_t from_step, std::uint8_t* to,
                      const std::int64_t* offsets) {
  constexpr int kSide = kSquareBytes / kBytes;
  constexpr auto kPlaces = std::make_integer_sequence<int, kSquareBytes>();
  SquareRow rows[kSide], next[kSide];
#pragma GCC unroll 16
  for (int i = 0; i < kSide; ++i) std::memcpy(&rows[i], from + i * from_step, kSquareBytes);
#pragma GCC unroll 4
  for (int done = 1; done < kSide; done *= 2) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kSide / 2; ++i) {
      next[2 * i] = interleaved<kBytes, 0>(rows[i], rows[i + kSide / 2], kPlaces);
      next[2 * i + 1] = interleaved<kBytes, 1>(rows[i], rows[i + kSide / 2], kPlaces);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kSide; ++i) rows[i] = next[i];
  }
#pragma GCC unroll 16
  for (int i = 0; i < kSide; ++i) std::memcpy(to + offsets[i], &rows[i], kSquareBytes);
}

/// Column i of a matrix of at least one square becomes the row at `to + offsets[i]`.
template <int kBytes>
void transpose_matrix(std::int64_t rows, const std::uint8_t* from, std::int64_t from_step,
                      std::uint8_t* to, const std::vector<std::int64_t>& offsets) {
  constexpr std::int64_t kSide = kSquareBytes / kBytes, kStrip = kCacheLineBytes / kBytes;
  const std::int64_t columns = std::ssize(offsets);
  // The last square along each side overlaps the one before it.
  for (std::int64_t strip = 0; strip < rows; strip += kStrip) {
    for (std::int64_t c = 0; c < columns; c += kSide) {
      const std::int64_t column = std::min(c, columns - kSide);
      for (std::int64_t r = strip; r < std::min(rows, strip + kStrip); r += kSide) {
        const std::int64_t row = std::min(r, rows - kSide);
        transpose_square<kBytes>(from + row * from_step + column * kBytes, from_step,
                                 to + row * kBytes, &offsets[column]);
      }
    }
  }
}

/// The common case of weights: the last axis is dense in the target, and the others together are
/// in the source. False for any other.
bool copy_transposed(const Shape& shape, int bytes, const std::uint8_t* from,
                     const Shape& from_strides, std::uint8_t* to, const Shape& to_strides) {
  const std::int64_t side = kSquareBytes / bytes, columns = element_count(shape) / shape.back();
  if ((bytes != 1 && bytes != 4) || to_strides.back() != bytes || shape.back() < side ||
      columns < side) {
    return false;
  }
  std::vector<std::int64_t> offsets{0};
  while (std::ssize(offsets) < columns) {
    const std::int64_t inner = std::ssize(offsets);
    std::size_t axis = 0;
    while (axis + 1 < shape.size() && (shape[axis] == 1 || from_strides[axis] != inner * bytes))
      ++axis;
    if (axis + 1 == shape.size()) return false;
    offsets.resize(inner * shape[axis]);
    for (std::size_t i = inner; i < offsets.size(); ++i)
      offsets[i] = offsets[i - inner] + to_strides[axis];
  }
  (bytes == 1 ? transpose_matrix<1> : transpose_matrix<4>)(shape.back(), from, from_strides.back(),
                                                           to, offsets);
  return true;
}

}  // namespace

void copy_strided(const Shape& shape, int element_bytes, const std::uint8_t* from,
                  const Shape& from_strides, std::uint8_t* to, const Shape& to_strides) {
  if (element_count(shape) == 0) return;
  if (shape.empty()) {
    std::memcpy(to, from, element_bytes);
    return;
  }
  if (copy_transposed(shape, element_bytes, from, from_strides, to, to_strides)) return;
  const auto row = element_bytes == 1   ? copy_row<1>
                   : element_bytes == 2 ? copy_row<2>
                   : element_bytes == 4 ? copy_row<4>
                                        : copy_row<8>;
  // A transposing copy goes in strips, so that the lines that it reads stay in the cache.
  constexpr std::int64_t kStripElements = 32;
  const bool transposes = shape.size() > 1 && std::abs(from_strides.back()) > 64;
  const std::int64_t strip = transposes ? kStripElements : shape.back();
  std::int64_t count = 0;
  const auto walk = [&](const auto& self, std::size_t axis, const std::uint8_t* source,
                        std::uint8_t* target) -> void {
    if (axis + 1 == shape.size()) {
      return row(count, source, from_strides[axis], target, to_strides[axis]);
    }
    for (std::int64_t i = 0; i < shape[axis]; ++i) {
      self(self, axis + 1, source + i * from_strides[axis], target + i * to_strides[axis]);
    }
  };
  for (std::int64_t first = 0; first < shape.back(); first += strip) {
    count = std::min(strip, shape.back() - first);
    walk(walk, 0, from + first * from_strides.back(), to + first * to_strides.back());
  }
}

}  // namespace takt
