#pragma once

#include <array>
#include <vector>

#include "compiler/backend/dependencies.h"
#include "compiler/backend/footprint.h"

namespace takt {

/// Who last wrote each range of each address space, and who has read it since. Instructions are
/// numbered in the order of `begin_instruction`.
class History {
 public:
  History();

  void begin_instruction(int stream);
  void record(const Access& access);
  /// Appends the latest instruction of each other stream that the recorded accesses must follow.
  void end_instruction(std::vector<int>& awaited);

 private:
  static constexpr int kNone = -1;

  /// It ends where the next begins. Each stream is among its readers at most once.
  struct Range {
    std::int64_t begin;
    int writer = kNone, reader = kNone;  // the latest
    int earlier_readers = kNone;         // a list in `readers_`, which no other range shares
  };
  struct Reader {
    int instruction, next;
  };
  /// Ranges in order. A page is short, so that inserting into it is quicker than into a tree.
  struct Page {
    std::int64_t begin;
    std::vector<Range> ranges;
  };

  /// Returns the index of the range that begins at `address`, which lies in range `holder`.
  std::size_t split(std::vector<Range>& ranges, std::size_t holder, std::int64_t address);
  /// For the bytes from `begin` to `end` of a page that ends at `page_end`.
  void record_in(std::vector<Range>& ranges, std::int64_t begin, std::int64_t end,
                 std::int64_t page_end, bool writes);
  void add_reader(Range& range);
  void await(int instruction);

  std::array<std::vector<Page>, kIndexSpace + 1> spaces_;
  std::vector<Reader> readers_;
  std::vector<int> streams_;  // of each instruction
  int present_ = kNone;
  std::array<int, kStreamCount> latest_awaited_{};  // by stream
  std::vector<int> awaited_streams_;
};

}  // namespace takt
