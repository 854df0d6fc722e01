#include "isa/instructions/loop_folder.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "isa/instructions/latency.h"

namespace takt {
namespace {

/// Work must outlast its dispatch by this much, since neither is spread evenly over a turn.
constexpr std::int64_t kDispatchMargin = 2;

/// SplitMix64's step and finaliser.
constexpr std::uint64_t scrambled(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

constexpr std::uint64_t hash_of_pair(std::uint64_t first, std::uint64_t second) {
  return scrambled(scrambled(first) + second);
}

constexpr bool may_advance(FieldKind kind) {
  return is_signed(kind) || kind == FieldKind::Address || kind == FieldKind::DramAddress;
}

/// An item's shape and value. Flattened, so that each field's factor is a constant.
[[gnu::flatten]] std::pair<std::uint64_t, std::uint64_t> hashes_of_fields(
    const Instruction& instruction) {
  std::uint64_t factor = 1, shape = 0, linear = 0;
  // A field that changes its sign would borrow from its neighbour, so signs are part of the shape.
  const auto take = [&](std::int64_t value, bool advances) {
    factor *= scrambled(0) | 1;
    shape += factor * (advances ? value < 0 : value);
    linear += factor * value;
  };
  for (const Wait& wait : instruction.waits) {
    take(index(wait.unit), false);
    take(wait.count, true);
  }
  for_each_field(instruction.operands, [&](const FieldInfo& field, std::int64_t value) {
    take(value, may_advance(field.kind));
  });
  return {shape, linear};
}

}  // namespace

void LoopFolder::add(const Instruction& instruction, int group) {
  starts_.push_back(static_cast<std::uint32_t>(plain_.size()));
  groups_.push_back(group);
  encoding_.append(instruction, plain_);
  if (!has_loops(hardware_)) return;

  const int bytes = encoding_.bytes(instruction.opcode);
  Item item{.shape = hash_of_pair(group, code(instruction.opcode) << 8 | index(instruction.unit)),
            .first = static_cast<std::int32_t>(items_.size()),
            .stored_bytes = bytes,
            .own_bytes = bytes};
  const auto [shape, value] = hashes_of_fields(instruction);
  item.shape += shape;
  item.value = value;

  if (const auto* t = std::get_if<Transfer>(&instruction.operands)) {
    item.work.transfer =
        std::int64_t{t->planes} * t->rows * ceil_div(t->bytes, hardware_.bus_bytes);
  } else {
    item.work.compute = latency(hardware_, instruction);
  }
  item.work.dispatch =
      LoopCycles::kToFirstBeat +
      encoding_.beats(instruction.opcode) * (LoopCycles(hardware_.bus_bytes).play_beat + 1);
  items_.push_back(item);
}

/// Finds the loop that saves the most bytes among those that start at an item.
class LoopFolder::Search {
 public:
  explicit Search(const LoopFolder& folder)
      : folder_(folder), items_(folder.items_), next_alike_(items_.size()), sums_(1) {
    std::unordered_map<std::uint64_t, std::size_t> latest;
    for (std::size_t i = items_.size(); i-- > 0;) {
      next_alike_[i] =
          std::exchange(latest.try_emplace(items_[i].shape, items_.size()).first->second, i);
    }
    sums_.reserve(items_.size() + 1);
    for (const Item& item : items_) {
      const Sums& last = sums_.back();
      sums_.push_back({last.stored + item.stored_bytes, last.own + item.own_bytes});
    }
  }

  Candidate best_at(std::size_t first) const {
    const Framing& framing = folder_.encoding_.framing();
    Candidate best;
    std::size_t reached = 0;
    for (std::size_t second = next_alike_[first]; second < items_.size();
         second = next_alike_[second]) {
      const std::size_t period = second - first;
      const std::int64_t turn_bytes = sums_[second].stored - sums_[first].stored;
      const std::int64_t loop_bytes =
          framing.header_bytes() + turn_bytes + sums_[second].own - sums_[first].own;
      if (loop_bytes > framing.loop_memory) break;
      // A longer body must reach further to be better.
      if (reached > second && !continues(reached, first, period)) continue;
      std::size_t end = second;
      while (end < first + period * kMostLoopTurns && continues(end, first, period)) ++end;
      const auto turns = static_cast<std::int64_t>((end - first) / period);
      const std::int64_t saving = turns * turn_bytes - loop_bytes;
      if (saving <= best.saving || !may_loop(first, second)) continue;
      best = {period, turns, saving};
      reached = end;
    }
    return best;
  }

 private:
  struct Sums {
    std::int64_t stored = 0, own = 0;
  };

  /// Whether item `at` follows from the turns before it.
  bool continues(std::size_t at, std::size_t first, std::size_t period) const {
    if (at >= items_.size() || items_[at].shape != items_[at - period].shape) return false;
    return at < first + 2 * period ||
           items_[at].value + items_[at - 2 * period].value == 2 * items_[at - period].value;
  }

  bool may_loop(std::size_t first, std::size_t end) const {
    Work work;
    for (const Item& item : std::span(items_).subspan(first, end - first)) {
      if (item.depth == kMostLoopDepth) return false;
      work = {work.compute + item.work.compute, work.transfer + item.work.transfer,
              work.dispatch + item.work.dispatch};
    }
    const std::int64_t margin = code_is_scarce(folder_.hardware_) ? 1 : kDispatchMargin;
    return folder_.always_ || std::max(work.compute, work.transfer) >= margin * work.dispatch;
  }

  const LoopFolder& folder_;
  const std::vector<Item>& items_;
  std::vector<std::size_t> next_alike_;
  std::vector<Sums> sums_;  // of the items before each
};

LoopFolder::Item LoopFolder::loop_at(std::size_t first, const Candidate& loop) {
  Item whole{.shape = scrambled(loop.turns),
             .first = items_[first].first,
             .count = 0,
             .stored_bytes = encoding_.framing().header_bytes(),
             .turns = static_cast<std::int32_t>(loop.turns),
             .body = static_cast<std::int32_t>(bodies_.size()),
             .body_items = static_cast<std::int32_t>(loop.period)};
  for (std::size_t i = 0; i < loop.period; ++i) {
    const Item& item = bodies_.emplace_back(items_[first + i]);
    const std::uint64_t step = items_[first + loop.period + i].value - item.value;
    whole.shape = hash_of_pair(hash_of_pair(whole.shape, item.shape), step);
    whole.value += (hash_of_pair(item.depth, i) | 1) * item.value;
    whole.count += whole.turns * item.count;
    whole.stored_bytes += item.stored_bytes + item.own_bytes;
    whole.own_bytes += item.own_bytes;
    whole.depth = std::max(whole.depth, item.depth + 1);
    whole.work.compute += loop.turns * item.work.compute;
    whole.work.transfer += loop.turns * item.work.transfer;
    whole.work.dispatch += loop.turns * item.work.dispatch;
  }
  return whole;
}

bool LoopFolder::fold_once() {
  const Search search(*this);
  std::size_t kept = 0;
  // The search only looks ahead, so the items can be replaced behind it.
  for (std::size_t at = 0; at < items_.size();) {
    const Candidate loop = search.best_at(at);
    items_[kept++] = loop.saving > 0 ? loop_at(at, loop) : items_[at];
    at += std::max<std::size_t>(loop.period * loop.turns, 1);
  }
  const bool folded = kept < items_.size();
  items_.resize(kept);
  return folded;
}

class LoopFolder::Writer {
 public:
  Writer(const LoopFolder& folder, Bytes& code, const std::function<void(int, std::size_t)>& placed)
      : folder_(folder), code_(code), placed_(placed) {}

  void write(const Item& item) {
    if (item.turns == 0) return write_instruction(item);
    const Framing& framing = folder_.encoding_.framing();
    const std::size_t header_at = code_.size(), body_at = header_at + framing.header_bytes();
    code_.resize(body_at);
    around_.push_back(&item);
    for (const Item& inner : std::span(folder_.bodies_).subspan(item.body, item.body_items)) {
      write(inner);
    }
    around_.pop_back();
    const LoopHeader header{framing.loop_tag(), static_cast<std::uint16_t>(item.turns),
                            static_cast<std::uint32_t>(code_.size() - body_at)};
    std::memcpy(&code_[header_at], &header, sizeof header);
  }

 private:
  const std::uint8_t* plain(std::int32_t instruction) const {
    return &folder_.plain_[folder_.starts_[instruction]];
  }

  void write_instruction(const Item& item) {
    if (const int group = folder_.groups_[item.first]; group != 0) placed_(group, code_.size());
    code_.insert(code_.end(), plain(item.first), plain(item.first) + item.own_bytes);
    // A step leads from the last turn of the loops inside to the first of its own loop's next turn.
    std::int32_t last = item.first;
    for (auto loop = around_.rbegin(); loop != around_.rend(); ++loop) {
      const std::int32_t stride = (*loop)->count / (*loop)->turns;
      const std::uint8_t *from = plain(last), *to = plain(item.first + stride);
      for (int i = 0, difference = 0; i < item.own_bytes; ++i, difference >>= 8) {
        difference += to[i] - from[i];
        code_.push_back(static_cast<std::uint8_t>(difference));
      }
      last += (*loop)->count - stride;
    }
  }

  const LoopFolder& folder_;
  Bytes& code_;
  const std::function<void(int, std::size_t)>& placed_;
  std::vector<const Item*> around_;
};

void LoopFolder::flush(Bytes& code, const std::function<void(int, std::size_t)>& placed) {
  const std::size_t start = code.size();
  if (!has_loops(hardware_)) {
    code.insert(code.end(), plain_.begin(), plain_.end());
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      if (groups_[i] != 0) placed(groups_[i], start + starts_[i]);
    }
  } else {
    for (int pass = 0; pass < kMostLoopDepth && fold_once();) ++pass;
    Writer writer(*this, code, placed);
    for (const Item& item : items_) writer.write(item);

    // The search went by hashes.
    CodeReader reader(encoding_.framing(), std::span(code).subspan(start));
    for (const std::uint32_t at : starts_) {
      const std::span<const std::uint8_t> bytes = reader.next();
      if (bytes.empty() || at + bytes.size() > plain_.size() ||
          std::memcmp(bytes.data(), &plain_[at], bytes.size()) != 0) {
        throw std::logic_error("a loop does not unroll into the instructions that it replaces");
      }
    }
  }
  plain_.clear();
  starts_.clear();
  groups_.clear();
  items_.clear();
  bodies_.clear();
}

}  // namespace takt
