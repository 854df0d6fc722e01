#include "compiler/backend/history.h"

#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <random>

namespace takt {

TEST_CASE("A history awaits what a record of every byte would") {
  constexpr int kBytes = 2000, kStreams = 6;
  struct Byte {
    int writer = -1;
    std::vector<int> readers;
  };
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<Byte> bytes(kBytes);
  std::vector<int> streams;
  History history;
  for (int self = 0; self < 3000; ++self) {
    history.begin_instruction(streams.emplace_back(below(kStreams)));
    std::map<int, int> latest;
    const auto await = [&](int other) {
      if (other < 0 || streams[other] == streams[self]) return;
      latest[streams[other]] = std::max(latest[streams[other]], other);
    };
    for (int accesses = 1 + below(2); accesses > 0; --accesses) {
      const int begin = below(kBytes);
      const int end = std::min(kBytes, begin + below(below(40) == 0 ? kBytes : 12));
      const bool writes = below(4) == 0;
      history.record({kDramSpace, begin, end, writes});
      for (Byte& byte : std::span(bytes).subspan(begin, end - begin)) {
        await(byte.writer);
        byte.readers.push_back(self);
        if (!writes) continue;
        std::ranges::for_each(byte.readers, await);
        byte = {self};
      }
    }
    std::vector<int> awaited, expected;
    history.end_instruction(awaited);
    expected.reserve(latest.size());
    for (const auto& [stream, other] : latest) expected.push_back(other);
    CAPTURE(self);
    REQUIRE(std::ranges::is_permutation(awaited, expected));
  }
}

}  // namespace takt
