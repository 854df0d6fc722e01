// Comes before any Highway header. Each target compiles every kernel again, so we keep few.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <type_traits>

#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

/// In place of HWY_DYNAMIC_DISPATCH, which needs libhwy: Debian's build of that times the CPU's
/// clock as it is loaded, for a fifth of a short run.
#define TAKT_DISPATCH(kernel)       \
  ::takt::widest_kernel(            \
      &HWY_STATIC_DISPATCH(kernel), \
      {HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), HWY_CHOOSE_AVX3(kernel)})

namespace takt {

inline constexpr int kVnniLevel = 4;

/// How many of SSE4, AVX2, AVX-512 and its VNNI the host has.
inline int host_simd_level() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("aes")) return 0;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma")) {
    return 1;
  }
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512vl")) {
    return 2;
  }
  return __builtin_cpu_supports("avx512vnni") ? kVnniLevel : 3;
#else
  return 0;
#endif
}

/// How many of them the kernels use. Tests lower it, and benchmarks do with TAKT_SIMD_LEVEL.
inline int& simd_level() {
  static int level = [] {
    const char* most = std::getenv("TAKT_SIMD_LEVEL");
    return std::clamp(most != nullptr ? std::atoi(most) : kVnniLevel, 0, host_simd_level());
  }();
  return level;
}

/// A level that was not compiled is null.
template <typename Kernel>
Kernel widest_kernel(Kernel baseline, const std::array<std::type_identity_t<Kernel>, 3>& by_level) {
  for (int level = std::min(simd_level(), 3); level > 0; --level) {
    if (by_level[level - 1] != nullptr) return by_level[level - 1];
  }
  return baseline;
}

}  // namespace takt
