// Turns operations on Values into instructions, and manages the vector unit's memories for them.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "compiler/backend/context.h"
#include "compiler/backend/vector/map_loops.h"
#include "compiler/backend/vector/value.h"

namespace takt::alu {

/// A ROW along the last axis of `x`, whose bytes are consecutive. `pass` has the settings, and a
/// and b unless the Values have one for each row.
struct RowWork {
  RowPass pass;
  Value x, w, a, b;
  std::optional<View> table, records;  // constants
};

class Machine {
 public:
  explicit Machine(Context& owner) : context(owner) {}
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  Context& context;

  /// A left operand is loaded into vector.input and a right one into vector.weights, when first
  /// used and again if it has been overwritten, so `from` must not change while the value lives.
  Value load(const View& from);
  /// The same for ROW, which has one stride between rows, so gaps come along only between those.
  Value load_rows(const View& from);
  /// Broadcasts, and saturates to the view's type.
  void store(Value value, const View& to);
  /// Each element's position along `axis`, which is no longer than a tile.
  Value positions(const Shape& shape, int axis);

  Value compute(Opcode opcode, MapOperation operation, const Value& a, const Value& b,
                ElementType type);
  /// operation(a, b) at `where`, which is cut from the `layout` of the whole.
  struct Piece {
    Value a;
    View where;
    MapOperation operation = MapOperation::Copy;
    Value b;
  };
  /// A value made of pieces. Later ones overwrite earlier ones.
  Value assemble(const Shape& shape, const std::vector<Piece>& pieces);
  static View layout(const Shape& shape);

  /// A word for each row.
  Value fold_rows(const RowWork& work);
  /// A byte for each element. The last axis of `to` is consecutive too.
  void store_rows(const RowWork& work, const View& to);

  /// Runs `work` without emitting anything, and returns the largest share that it needs of any
  /// memory. Operands and results get half a scratchpad, so that DMA overlaps arithmetic.
  double rehearse(const std::function<void()>& work);
  /// Makes a rehearsal fail if `count` exceeds `most`, so that tiles shrink.
  void limit(std::int64_t count, std::int64_t most);
  /// A rehearsal has already failed, so long loops may stop.
  bool overflowed() const { return rehearsing_ && demand_ > 1; }

 private:
  friend struct Buffer;
  struct Step {
    Opcode opcode;
    MapOperation operation;
    Value a, b;
    View y;
  };

  Value staged(const View& from, std::int64_t largest_gap);
  Value defer(const Shape& shape, ElementType type, std::vector<Step> steps);
  void settle();
  std::int64_t place(Buffer& result);
  std::int64_t free_words(std::int64_t bytes);
  Slot claim(Role role, std::int64_t bytes);
  Operand fetch(const Value& value, Role role, const Shape& shape);
  void rehearse_step(const Value& a, const Value& b);
  void run(const Step& step, Source target);
  void run_rows(const RowWork& work, const View& y);

  /// The newest result waits for the next operation: if that stores it, it goes straight to
  /// vector.output, and otherwise it may take the place of an operand that has died meanwhile.
  std::weak_ptr<Buffer> newest_;
  std::map<std::int64_t, std::int64_t> used_;  // of vector.work: address, bytes
  bool rehearsing_ = false;
  double demand_ = 0;
  double rehearsed_steps_ = 0;
};

}  // namespace takt::alu
