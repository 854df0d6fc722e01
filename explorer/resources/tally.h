// Collects a Structure. A term is named "MODULE.WHAT", after the module of the RTL that it is in.
#pragma once

#include "explorer/resources/structure.h"
#include "hardware/generate/family.h"

namespace takt {

/// Of an index into `count` things.
std::int64_t index_bits(std::int64_t count);
/// The six-input LUTs that choose one bit among `count`: each takes four, and leaves one.
std::int64_t choice_luts(std::int64_t count);

struct ResourceTally {
  ResourceTally(const Hardware& of, const Board& on)
      : hardware(of), board(on), family(family_named(on.family)) {}

  const Hardware& hardware;
  const Board& board;
  const Family& family;
  Structure structure;

  /// Names must outlive the structure, as literals do.
  void luts(std::string_view term, std::int64_t amount) { add(term, amount, 0); }
  void flip_flops(std::string_view term, std::int64_t amount) { add(term, 0, amount); }
  void logic(std::string_view term, std::int64_t amount) { add(term, amount, amount); }

  void count(std::string_view part, const Area& area, std::int64_t times = 1);
  void products(std::string_view part, std::int64_t copies, const Product& product);
  /// With the register of the word read.
  void rams(std::string_view part, std::int64_t copies, const Ram& ram);
  /// The logic around a RAM that is `rows` primitives deep.
  void choose_among_rams(std::string_view part, std::int64_t copies, const Ram& ram,
                         std::int64_t rows);

 private:
  void add(std::string_view term, std::int64_t for_luts, std::int64_t for_flip_flops);
};

}  // namespace takt
