// VNNI multiplies unsigned by signed bytes, so inputs u and weights s have their top bits flipped
// as needed. Then sum((u - uz)(s - sz)) = sum(u s) - uz sum(s) - sz sum(u - uz), modulo 2^32.
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "models/datapath/engine/byte_products.h"
#include "models/datapath/simd_targets.h"
#include "support/integer.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TAKT_VNNI gnu::target("avx512f,avx512bw,avx512vl,avx512vnni")

// NOLINTBEGIN(portability-simd-intrinsics)
namespace takt {
namespace {

constexpr std::int64_t kVectorBytes = 64, kLanes = 16, kTaps = 4;
static_assert(kSumPadding % kLanes == 0);
/// A block's sums stay in 24 of the 32 registers, and its weights in the first-level cache.
constexpr int kBlockPixels = 6, kBlockVectors = 4;
constexpr std::int64_t kBlockDepth = 384;

std::int32_t input_flip(const Dot& dot) {
  return dot.input_type == code(ElementType::I8) ? 128 : 0;
}
std::int32_t weight_flip(const Dot& dot) {
  return dot.weight_type == code(ElementType::U8) ? 128 : 0;
}

/// Lays each pixel's inputs in a row, in the order of the weights.
[[TAKT_VNNI]] void gather_inputs(const Dot dot, const ByteOperands& operands, std::uint8_t* rows,
                                 std::int64_t row_bytes) {
  const __m512i flip = _mm512_set1_epi8(static_cast<char>(input_flip(dot)));
  const __m512i padding =
      _mm512_set1_epi8(static_cast<char>(operands.padding + dot.input_zero + input_flip(dot)));
  const std::int64_t length = dot.run_length;
  for (const Pixel pixel : operands.pixels) {
    std::uint8_t* run = std::exchange(rows, rows + row_bytes);
    for (std::int64_t i = 0; i < dot.kernel_rows; ++i) {
      const std::int64_t y = dot.y_start + pixel.row * dot.y_step + i * dot.kernel_row_step;
      for (std::int64_t j = 0; j < dot.runs; ++j, run += length) {
        const std::int64_t x = dot.x_start + pixel.column * dot.x_step + j * dot.run_step;
        const std::int64_t begin = std::clamp<std::int64_t>(-x, 0, length);
        const std::int64_t end =
            y >= 0 && y < dot.y_limit ? std::clamp(dot.x_limit - x, begin, length) : begin;
        // Each store may reach into what follows, which is written later.
        for (std::int64_t e = 0; e < begin; e += kVectorBytes)
          _mm512_storeu_si512(run + e, padding);
        for (std::int64_t e = begin; e < end; e += kVectorBytes) {
          const __m512i inputs = _mm512_loadu_si512(operands.input + (y + x + e));
          _mm512_storeu_si512(run + e, _mm512_xor_si512(inputs, flip));
        }
        for (std::int64_t e = end; e < length; e += kVectorBytes)
          _mm512_storeu_si512(run + e, padding);
      }
    }
  }
}

/// Up to kBlockDepth taps of up to kBlockVectors vectors of channels.
struct WeightBlock {
  alignas(kVectorBytes)
      __m512i weights[kBlockDepth / kTaps][kBlockVectors];  // a lane has four taps of a channel
  __m512i offsets[kBlockVectors];                           // -uz sum(s)
  std::int64_t steps;
};

[[TAKT_VNNI]] void interleave(const Dot& dot, const std::uint8_t* weights, std::int64_t depth,
                              int vectors, WeightBlock& block) {
  const __m512i flip = _mm512_set1_epi8(static_cast<char>(weight_flip(dot)));
  const __m512i words = _mm512_set_epi32(15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0);
  const __m512i bytes = _mm512_set4_epi32(0x0f0b0703, 0x0e0a0602, 0x0d090501, 0x0c080400);
  const std::int64_t stride = dot.weight_stride;
  block.steps = ceil_div(depth, kTaps);
  for (int v = 0; v < vectors; ++v) {
    __m512i sum = _mm512_setzero_si512();
    const std::uint8_t* row = weights + v * kLanes;
    for (std::int64_t step = 0; step < block.steps; ++step) {
      const std::int64_t left = depth - step * kTaps;
      const auto tap = [&](std::int64_t t) {
        return reinterpret_cast<const __m128i*>(row + (step * kTaps + (t < left ? t : 0)) * stride);
      };
      __m512i taps = _mm512_zextsi128_si512(_mm_loadu_si128(tap(0)));
      taps = _mm512_inserti32x4(taps, _mm_loadu_si128(tap(1)), 1);
      taps = _mm512_inserti32x4(taps, _mm_loadu_si128(tap(2)), 2);
      taps = _mm512_inserti32x4(taps, _mm_loadu_si128(tap(3)), 3);
      const auto present = static_cast<__mmask16>((1U << 4 * std::min(left, kTaps)) - 1);
      taps = _mm512_maskz_xor_epi32(present, taps, flip);
      taps = _mm512_shuffle_epi8(_mm512_maskz_permutexvar_epi32(0xffff, words, taps), bytes);
      block.weights[step][v] = taps;
      sum = _mm512_dpbusd_epi32(sum, _mm512_set1_epi8(1), taps);
    }
    block.offsets[v] =
        _mm512_mullo_epi32(sum, _mm512_set1_epi32(-dot.input_zero - input_flip(dot)));
  }
}

template <int kPixels, int kVectors>
[[TAKT_VNNI]] void add_block(const WeightBlock& block, const std::uint8_t* rows,
                             std::int64_t row_bytes, std::int32_t* sums, std::int64_t stride) {
  __m512i totals[kPixels * kVectors];
#pragma GCC unroll 24
  for (int i = 0; i < kPixels * kVectors; ++i) totals[i] = block.offsets[i % kVectors];
  for (std::int64_t step = 0; step < block.steps; ++step) {
#pragma GCC unroll 6
    for (int p = 0; p < kPixels; ++p) {
      std::int32_t taps = 0;
      std::memcpy(&taps, rows + p * row_bytes + step * kTaps, sizeof taps);
      const __m512i inputs = _mm512_set1_epi32(taps);
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) {
        totals[p * kVectors + v] =
            _mm512_dpbusd_epi32(totals[p * kVectors + v], inputs, block.weights[step][v]);
      }
    }
  }
#pragma GCC unroll 24
  for (int i = 0; i < kPixels * kVectors; ++i) {
    std::int32_t* sum = sums + i / kVectors * stride + i % kVectors * kLanes;
    _mm512_storeu_si512(sum, _mm512_add_epi32(_mm512_loadu_si512(sum), totals[i]));
  }
}

template <int... kShapes>
constexpr auto block_kernels(std::integer_sequence<int, kShapes...>) {
  return std::array{&add_block<1 + kShapes / kBlockVectors, 1 + kShapes % kBlockVectors>...};
}

/// Adds -sz sum(u - uz).
void correct_for_weight_zero(const Dot& dot, const std::uint8_t* row, std::int64_t depth,
                             std::span<std::int32_t> sums) {
  const std::int64_t centred = std::accumulate(row, row + depth, std::int64_t{0}) -
                               depth * (dot.input_zero + input_flip(dot));
  for (std::int32_t& sum : sums) {
    sum = static_cast<std::int32_t>(sum - centred * (dot.weight_zero - weight_flip(dot)));
  }
}

}  // namespace

bool add_byte_products(const Dot& dot, const ByteOperands& operands,
                       const SumTile<std::int32_t>& tile, Bytes& workspace) {
  constexpr std::int64_t kMostWorkspaceBytes = 16 << 20;
  const std::int64_t depth = std::int64_t{dot.kernel_rows} * dot.runs * dot.run_length;
  if (simd_level() < kVnniLevel || depth > kMostWorkspaceBytes / tile.pixels) return false;
  // An odd number of cache lines keeps the rows from crowding a few of its sets.
  const std::int64_t row_bytes = (ceil_div(depth, kVectorBytes) | 1) * kVectorBytes;
  workspace.resize(std::max<std::size_t>(workspace.size(), tile.pixels * row_bytes + kVectorBytes));
  gather_inputs(dot, operands, workspace.data(), row_bytes);

  static constexpr auto kKernels =
      block_kernels(std::make_integer_sequence<int, kBlockPixels * kBlockVectors>());
  WeightBlock block;
  for (std::int64_t n = 0; n < tile.channels; n += kBlockVectors * kLanes) {
    const int vectors =
        std::min(kBlockVectors, static_cast<int>(ceil_div(tile.channels - n, kLanes)));
    for (std::int64_t k = 0; k < depth; k += kBlockDepth) {
      interleave(dot, operands.weights + k * dot.weight_stride + n,
                 std::min(kBlockDepth, depth - k), vectors, block);
      for (int p = 0; p < tile.pixels; p += kBlockPixels) {
        const int pixels = std::min(kBlockPixels, tile.pixels - p);
        kKernels[(pixels - 1) * kBlockVectors + vectors - 1](
            block, &workspace[p * row_bytes + k], row_bytes, tile.sums + p * tile.stride + n,
            tile.stride);
      }
    }
  }
  for (int p = 0; p < tile.pixels && dot.weight_zero != weight_flip(dot); ++p) {
    correct_for_weight_zero(dot, &workspace[p * row_bytes], depth,
                            std::span(tile.sums + p * tile.stride, tile.channels));
  }
  return true;
}

}  // namespace takt
// NOLINTEND(portability-simd-intrinsics)

#else

bool takt::add_byte_products(const Dot&, const ByteOperands&, const SumTile<std::int32_t>&,
                             Bytes&) {
  return false;
}

#endif
