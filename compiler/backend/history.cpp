#include "compiler/backend/history.h"

#include <algorithm>
#include <utility>

namespace takt {
namespace {

constexpr std::size_t kMostRangesInPage = 32;

/// The index of the last that begins no later than `address`; the first does. It has no branch on
/// the data, which a processor could not predict.
template <typename Sorted>
std::size_t holder_of(const Sorted& sorted, std::int64_t address) {
  std::size_t first = 0;
  for (std::size_t count = sorted.size(); count > 1; count -= count / 2) {
    const std::size_t middle = first + count / 2;
    first = sorted[middle].begin <= address ? middle : first;
  }
  return first;
}

}  // namespace

History::History() { latest_awaited_.fill(kNone); }

void History::begin_instruction(int stream) {
  streams_.push_back(stream);
  latest_awaited_[stream] = ++present_;
}

void History::end_instruction(std::vector<int>& awaited) {
  for (const int stream : awaited_streams_) {
    awaited.push_back(std::exchange(latest_awaited_[stream], kNone));
  }
  awaited_streams_.clear();
  latest_awaited_[streams_.back()] = kNone;
}

inline void History::await(int instruction) {
  if (instruction == kNone) return;
  int& latest = latest_awaited_[streams_[instruction]];
  if (latest == kNone) awaited_streams_.push_back(streams_[instruction]);
  latest = std::max(latest, instruction);
}

inline void History::add_reader(Range& range) {
  const int before = std::exchange(range.reader, present_), stream = streams_.back();
  if (before == kNone || streams_[before] == stream) return;
  for (int r = range.earlier_readers; r != kNone; r = readers_[r].next) {
    if (streams_[readers_[r].instruction] != stream) continue;
    readers_[r].instruction = before;
    return;
  }
  readers_.push_back({before, range.earlier_readers});
  range.earlier_readers = static_cast<int>(readers_.size()) - 1;
}

std::size_t History::split(std::vector<Range>& ranges, std::size_t holder, std::int64_t address) {
  Range rest{address, ranges[holder].writer, ranges[holder].reader};
  for (int r = ranges[holder].earlier_readers; r != kNone; r = readers_[r].next) {
    readers_.push_back({readers_[r].instruction, rest.earlier_readers});
    rest.earlier_readers = static_cast<int>(readers_.size()) - 1;
  }
  ranges.insert(ranges.begin() + static_cast<std::ptrdiff_t>(holder + 1), rest);
  return holder + 1;
}

inline void History::record_in(std::vector<Range>& ranges, std::int64_t begin, std::int64_t end,
                               std::int64_t page_end, bool writes) {
  std::size_t first = holder_of(ranges, begin);
  if (ranges[first].begin != begin) first = split(ranges, first, begin);
  std::size_t at = first;
  for (std::int64_t reached = begin; reached < end; ++at) {
    reached = at + 1 < ranges.size() ? ranges[at + 1].begin : page_end;
    if (reached > end) split(ranges, at, end);
    Range& range = ranges[at];
    await(range.writer);
    if (!writes) {
      add_reader(range);
      continue;
    }
    await(range.reader);
    for (int r = range.earlier_readers; r != kNone; r = readers_[r].next) {
      await(readers_[r].instruction);
    }
  }
  if (!writes) return;
  ranges[first] = {begin, present_};
  ranges.erase(ranges.begin() + static_cast<std::ptrdiff_t>(first + 1),
               ranges.begin() + static_cast<std::ptrdiff_t>(at));
}

[[gnu::flatten]] void History::record(const Access& access) {
  std::vector<Page>& pages = spaces_[access.space];
  if (pages.empty()) pages.push_back({INT64_MIN, {{INT64_MIN}}});
  std::size_t page = holder_of(pages, access.begin);
  for (std::int64_t begin = access.begin; begin < access.end; ++page) {
    const std::int64_t page_end = page + 1 < pages.size() ? pages[page + 1].begin : INT64_MAX;
    std::vector<Range>& ranges = pages[page].ranges;
    record_in(ranges, begin, std::min(access.end, page_end), page_end, access.writes);
    begin = page_end;
    if (ranges.size() <= kMostRangesInPage) continue;
    const auto half = ranges.begin() + kMostRangesInPage / 2;
    Page upper{half->begin, {half, ranges.end()}};
    ranges.erase(half, ranges.end());
    pages.insert(pages.begin() + static_cast<std::ptrdiff_t>(++page), std::move(upper));
  }
}

}  // namespace takt
