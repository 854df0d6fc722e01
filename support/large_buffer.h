#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

namespace takt {

/// Resizes a string or vector. A large one asks for huge pages first: faulting in a network's
/// weights 4 KiB at a time costs more than computing with them. Room that stays unused is free,
/// so a buffer that will go on growing may ask for `room`.
template <typename Buffer>
void resize_large(Buffer& buffer, std::size_t count, std::size_t room = 0) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (count > buffer.capacity()) {
    Buffer larger;
    larger.reserve(std::max({count, room, 8 * buffer.size()}));
    const std::size_t size = larger.capacity() * sizeof buffer[0];
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(larger.data()) % kHugePage;
    if (size >= lead + kHugePage) {
      madvise(reinterpret_cast<char*>(larger.data()) + lead, (size - lead) / kHugePage * kHugePage,
              MADV_HUGEPAGE);
    }
    larger.assign(buffer.begin(), buffer.end());
    buffer.swap(larger);
  }
  buffer.resize(count);
}

}  // namespace takt
