#include "isa/instructions/loops.h"

#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

/// Enough for an opcode and a unit.
unsigned leading_bits(std::span<const std::uint8_t> code, int beat_bytes) {
  return code[0] | (beat_bytes > 1 ? code[1] << 8 : 0);
}

template <typename Digit>
void add_little_endian(std::uint8_t* value, const std::uint8_t* step, std::int64_t bytes) {
  std::uint64_t sum = 0;
  for (std::int64_t i = 0; i < bytes; i += sizeof(Digit), sum >>= 8 * sizeof(Digit)) {
    Digit a = 0, b = 0;
    std::memcpy(&a, value + i, sizeof a);
    std::memcpy(&b, step + i, sizeof b);
    sum += std::uint64_t{a} + b;
    a = static_cast<Digit>(sum);
    std::memcpy(value + i, &a, sizeof a);
  }
}

}  // namespace

bool Framing::starts_loop(std::span<const std::uint8_t> code) const {
  return loop_memory > 0 && std::ssize(code) >= beat_bytes &&
         leading_bits(code, beat_bytes) % (1U << (opcode_bits + unit_bits)) == loop_tag();
}

int Framing::instruction_bytes(std::span<const std::uint8_t> code) const {
  if (std::ssize(code) < beat_bytes) return 0;
  const unsigned opcode = leading_bits(code, beat_bytes) % (1U << opcode_bits);
  return opcode < opcode_bytes.size() ? opcode_bytes[opcode] : 0;
}

int Framing::header_bytes() const {
  return static_cast<int>(round_up(sizeof(LoopHeader), beat_bytes));
}

LoopCycles::LoopCycles(int beat_bytes)
    : fill_beat(static_cast<int>(ceil_div(beat_bytes, kMostWordBytes))),
      play_beat(2 * fill_beat + 1),
      enter(5 + static_cast<int>(ceil_div(sizeof(LoopHeader), beat_bytes))) {}

void LoopMemory::open() {
  memory_.clear();
  position_ = depth_ = 0;
  open_ = true;
}

LoopMemory::Step LoopMemory::next() const {
  if (depth_ > 0 && position_ == levels_[depth_ - 1].end) return Step::Turn;
  if (position_ == filled()) return Step::Fill;
  return framing_.starts_loop(rest()) ? Step::Enter : Step::Play;
}

void LoopMemory::turn() {
  Level& level = levels_[depth_ - 1];
  if (--level.turns_left > 0) {
    position_ = level.begin;
  } else {
    open_ = --depth_ > 0;
  }
}

int LoopMemory::bytes_to_fill(std::span<const std::uint8_t> beat) const {
  const int bytes = framing_.starts_loop(beat) ? framing_.header_bytes()
                                               : framing_.instruction_bytes(beat) * (1 + depth_);
  if (bytes == 0) refuse("a loop holds an illegal instruction");
  if (filled() + bytes > framing_.loop_memory) refuse("a loop does not fit fetch.loop_memory");
  return bytes;
}

void LoopMemory::fill(std::span<const std::uint8_t> code) {
  memory_.insert(memory_.end(), code.begin(), code.end());
}

LoopHeader LoopMemory::enter() {
  if (position_ + framing_.header_bytes() > filled()) refuse("a loop's steps change an opcode");
  LoopHeader header{};
  std::memcpy(&header, rest().data(), sizeof header);
  position_ += framing_.header_bytes();
  if (header.turns == 0 || header.body_bytes == 0) refuse("a loop is empty");
  if (header.body_bytes % framing_.beat_bytes != 0) refuse("a loop ends inside a beat");
  if (position_ + header.body_bytes > framing_.loop_memory) {
    refuse("a loop does not fit fetch.loop_memory");
  }
  if (depth_ == kMostLoopDepth) refuse("loops nest more than {} deep", kMostLoopDepth);
  levels_[depth_++] = {position_, position_ + header.body_bytes, header.turns};
  return header;
}

std::span<const std::uint8_t> LoopMemory::instruction() const {
  const std::int64_t bytes = framing_.instruction_bytes(rest());
  if (bytes == 0 || position_ + bytes * (1 + depth_) > filled()) {
    refuse("a loop's steps change an opcode");
  }
  return rest().first(bytes);
}

void LoopMemory::advance() {
  const std::int64_t bytes = std::ssize(instruction());
  int finishing = 0;
  while (finishing < depth_ && levels_[depth_ - 1 - finishing].turns_left == 1) ++finishing;
  if (finishing < depth_) {
    std::uint8_t* value = &memory_[position_];
    const std::uint8_t* step = value + bytes * (1 + finishing);
    if (bytes % sizeof(std::uint32_t) == 0) {
      add_little_endian<std::uint32_t>(value, step, bytes);
    } else {
      add_little_endian<std::uint8_t>(value, step, bytes);
    }
  }
  position_ += bytes * (1 + depth_);
}

std::span<const std::uint8_t> CodeReader::take(int bytes) {
  if (bytes == 0 || taken_ + bytes > std::ssize(code_)) refuse("illegal or cut-off instruction");
  taken_ += bytes;
  return code_.subspan(taken_ - bytes, bytes);
}

std::span<const std::uint8_t> CodeReader::next() {
  entered_.clear();
  if (std::exchange(playing_, false)) loops_.advance();
  while (true) {
    const std::span<const std::uint8_t> rest = code_.subspan(taken_);
    if (!loops_.is_open()) {
      offset_ = taken_;
      if (rest.empty()) return rest;
      if (!framing_.starts_loop(rest)) return take(framing_.instruction_bytes(rest));
      loops_.open();
    }
    switch (loops_.next()) {
      case LoopMemory::Step::Turn: loops_.turn(); break;
      case LoopMemory::Step::Fill:
        loops_.fill(take(rest.empty() ? 0 : loops_.bytes_to_fill(rest)));
        break;
      case LoopMemory::Step::Enter: entered_.push_back(loops_.enter()); break;
      case LoopMemory::Step::Play:
        playing_ = true;
        offset_ = taken_ - loops_.filled() + loops_.position();
        return loops_.instruction();
    }
  }
}

}  // namespace takt
