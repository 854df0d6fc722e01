#include "isa/checks/footprint.h"

#include <algorithm>

#include "isa/instructions/custom_function.h"
#include "isa/instructions/packed_weights.h"
#include "support/error.h"

namespace takt::races {
namespace {

struct Repeat {
  std::int64_t count, stride;
};

int bytes_of(std::int32_t type) { return size_of(static_cast<ElementType>(type)); }

/// Far above what a scratchpad's worth of data takes, and still little memory.
void limit_spans(std::int64_t count) {
  constexpr std::int64_t kMostSpans = 1 << 23;
  if (count > kMostSpans) {
    refuse("an instruction touches over {} separate runs of bytes, too many to check", kMostSpans);
  }
}

std::vector<Span> joined(std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::begin);
  std::vector<Span> result;
  for (const Span& span : spans) {
    if (!result.empty() && span.begin <= result.back().end) {
      result.back().end = std::max(result.back().end, span.end);
    } else if (span.begin < span.end) {
      result.push_back(span);
    }
  }
  return result;
}

/// A run of bytes, repeated by each loop in turn.
std::vector<Span> repeated(std::int64_t first, std::int64_t bytes,
                           std::initializer_list<Repeat> loops) {
  std::vector<Span> spans{{first, first + bytes}};
  for (const auto [count, stride] : loops) {
    if (spans.size() == 1 && std::abs(stride) <= spans[0].end - spans[0].begin) {
      (stride < 0 ? spans[0].begin : spans[0].end) += (count - 1) * stride;
      continue;
    }
    if (stride != 0) limit_spans(count * std::ssize(spans));
    std::vector<Span> copies;
    for (std::int64_t i = 0; i < (stride == 0 ? 1 : count); ++i) {
      for (const Span& span : spans)
        copies.push_back({span.begin + i * stride, span.end + i * stride});
    }
    spans = joined(std::move(copies));
  }
  return spans;
}

std::vector<Access> transfer_accesses(Opcode opcode, const Transfer& t) {
  if (!carries_gaps(opcode, t)) {
    return {{t.memory, false,
             repeated(t.address, t.bytes, {{t.rows, t.row_stride}, {t.planes, t.plane_stride}})},
            {opcode == Opcode::Move ? t.far_memory : kDram, true,
             repeated(t.far_address, t.bytes,
                      {{t.rows, t.far_row_stride}, {t.planes, t.far_plane_stride}})}};
  }
  std::vector<Span> fars, nears;
  for (std::int64_t plane = 0; plane < t.planes; ++plane) {
    for (std::int64_t row = 0; row < t.rows; ++row) {
      const std::int64_t far = t.far_address + plane * t.far_plane_stride + row * t.far_row_stride;
      const std::int64_t near = t.address + plane * t.plane_stride + row * t.row_stride;
      if (fars.empty() || fars.back().end != far || nears.back().end != near) {
        limit_spans(std::ssize(fars));
        fars.push_back({far, far});
        nears.push_back({near, near});
      }
      fars.back().end += t.bytes;
      nears.back().end += t.bytes;
    }
  }
  if (opcode == Opcode::Move)
    return {{t.memory, false, std::move(nears)}, {t.far_memory, true, std::move(fars)}};
  return {{kDram, false, std::move(fars)}, {t.memory, true, std::move(nears)}};
}

std::vector<Span> dot_inputs(const Dot& d, bool per_lane) {
  const std::int64_t size = bytes_of(d.input_type);
  std::vector<Span> line, spans;
  if (per_lane) {
    for (const Span& xs : repeated(d.x_start, 1, {{d.runs, d.run_step}, {d.columns, d.x_step}})) {
      const std::int64_t x = std::max<std::int64_t>(xs.begin, 0);
      const std::int64_t end = std::min<std::int64_t>(xs.end, d.x_limit);
      if (x < end) line.push_back({x, end - 1 + d.channels * size});
    }
  } else {
    for (const Span& xs :
         repeated(d.x_start, d.run_length * size, {{d.runs, d.run_step}, {d.columns, d.x_step}})) {
      line.push_back(
          {std::max<std::int64_t>(xs.begin, 0), std::min<std::int64_t>(xs.end, d.x_limit)});
    }
  }
  line = joined(std::move(line));
  for (const Span& ys :
       repeated(d.y_start, 1, {{d.kernel_rows, d.kernel_row_step}, {d.rows, d.y_step}})) {
    for (auto y = std::max<std::int64_t>(ys.begin, 0); y < ys.end && y < d.y_limit; ++y) {
      limit_spans(std::ssize(spans));
      for (const Span& xs : line) spans.push_back({d.input + y + xs.begin, d.input + y + xs.end});
    }
  }
  return joined(std::move(spans));
}

std::vector<Access> dot_accesses(const Engine& engine, Unit unit, const Dot& d) {
  const auto in = [&](Role role) { return index(memory_of(unit, role)); };
  const std::int64_t channels = d.channels;
  std::vector<Access> accesses{{in(Role::Input), false, dot_inputs(d, engine.per_lane)}};
  if (d.reduction == code(Reduction::Weighted)) {
    const std::int64_t rows = weight_rows(engine, d);
    accesses.push_back(
        {in(Role::Weights), false,
         repeated(d.weights, channels * bytes_of(d.weight_type), {{rows, d.weight_stride}})});
  }
  if (d.load_table != 0) {
    accesses.push_back(
        {in(Role::Parameters), false,
         repeated(d.table, std::int64_t{table_entries(d.lookup)} * engine.parameter_bytes, {})});
  }
  if (d.hold != 0) return accesses;
  if (d.lookup == code(Lookup::Residual)) {
    accesses.push_back(
        {in(Role::Residual), false,
         repeated(d.residual, channels,
                  {{d.columns, d.output_column_stride}, {d.rows, d.output_row_stride}})});
  }
  if (d.reduction != code(Reduction::Maximum)) {
    accesses.push_back({in(Role::Parameters), false,
                        repeated(d.parameters, channels * engine.parameter_bytes, {})});
  }
  accesses.push_back(
      {in(Role::Output), true,
       repeated(d.output, channels * bytes_of(d.output_type),
                {{d.columns, d.output_column_stride}, {d.rows, d.output_row_stride}})});
  return accesses;
}

/// One of MAP's three operands: each row touches `bytes` from its address on.
struct MapSide {
  int memory;  // -1 for an immediate or a counter
  std::int64_t address, bytes, row_stride, plane_stride;
  bool every_step = false;  // reads all of its bytes, not just its own columns
  bool unknown = false;
};

std::array<MapSide, 3> sides_of(Opcode opcode, const Map& m) {
  const auto memory = [](std::int32_t source, Role role) {
    if (source == code(Source::Work)) role = Role::Work;
    return source <= code(Source::Work) ? index(memory_of(Unit::Vector, role)) : -1;
  };
  const auto row = [&](std::int32_t type, std::int32_t repeats) {
    return std::int64_t{bytes_of(type)} * (repeats != 0 ? 1 : m.columns);
  };
  MapSide a{memory(m.a_source, Role::Input),
            m.a,
            row(m.a_type, m.a_repeats),
            m.a_row_stride,
            m.a_plane_stride,
            m.a_repeats != 0};
  const MapSide b{memory(m.b_source, Role::Weights),
                  m.b,
                  row(m.b_type, m.b_repeats),
                  m.b_row_stride,
                  m.b_plane_stride,
                  m.b_repeats != 0};
  const MapSide y{memory(m.y_to_work, Role::Output), m.y, row(m.y_type, 0), m.y_row_stride,
                  m.y_plane_stride};
  if (opcode == Opcode::Gather) {
    const std::int64_t size = bytes_of(m.a_type);
    if (m.b_source == code(Source::Counter)) {
      a = {a.memory,
           m.a + m.b * size,
           row(m.a_type, m.b_repeats),
           m.a_row_stride + m.b_row_stride * size,
           m.a_plane_stride + m.b_plane_stride * size,
           m.b_repeats != 0};
    } else if (m.b_source == code(Source::Immediate)) {
      a = {a.memory, m.a + m.immediate * size, size, m.a_row_stride, m.a_plane_stride, true};
    } else if (bytes_of(m.b_type) == 1) {
      const ElementTypeInfo& range = info(static_cast<ElementType>(m.b_type));
      a = {a.memory, m.a + range.lowest * size, 256 * size, m.a_row_stride, m.a_plane_stride, true};
    } else {
      a.unknown = true;
    }
  }
  return {a, b, y};
}

/// From the first of an operand's bytes to the last.
Span hull_of(const Map& m, const MapSide& side) {
  Span hull{side.address, side.address + side.bytes};
  for (const std::int64_t reach :
       {(m.rows - 1) * side.row_stride, (m.planes - 1) * side.plane_stride}) {
    (reach < 0 ? hull.begin : hull.end) += reach;
  }
  return hull;
}

/// False for an operand that lies apart from the result, and for one that is replaced in place.
bool may_read_result(const Map& m, const MapSide& side, const MapSide& y) {
  if (side.memory != y.memory || side.unknown) return false;
  const Span read = hull_of(m, side), written = hull_of(m, y);
  if (read.end <= written.begin || written.end <= read.begin) return false;
  const std::int64_t plane_bytes = (m.rows - 1) * std::abs(y.row_stride) + y.bytes;
  const bool writes_once = (m.rows == 1 || std::abs(y.row_stride) >= y.bytes) &&
                           (m.planes == 1 || std::abs(y.plane_stride) >= plane_bytes);
  const bool in_place = !side.every_step && side.address == y.address &&
                        side.row_stride == y.row_stride && side.plane_stride == y.plane_stride;
  return !(in_place && writes_once);
}

std::vector<Access> map_accesses(const Hardware& hardware, Opcode opcode, const Map& m) {
  std::vector<Access> accesses;
  const std::array<MapSide, 3> sides = sides_of(opcode, m);
  for (const MapSide& side : sides) {
    if (side.memory < 0) continue;
    if (side.unknown) {
      const std::int64_t all = hardware.scratchpad(static_cast<Memory>(side.memory)).bytes;
      accesses.push_back({side.memory, false, {{0, all}}, true});
      continue;
    }
    accesses.push_back({side.memory, &side == &sides.back(),
                        repeated(side.address, side.bytes,
                                 {{m.rows, side.row_stride}, {m.planes, side.plane_stride}})});
  }
  return accesses;
}

std::vector<Access> row_accesses(const RowPass& r) {
  constexpr std::int64_t kWord = 4;
  std::vector<Access> accesses;
  const auto add = [&](Role role, bool writes, std::int64_t first, std::int64_t bytes,
                       std::int64_t stride) {
    accesses.push_back(
        {index(memory_of(Unit::Vector, role)), writes, repeated(first, bytes, {{r.rows, stride}})});
  };
  add(Role::Input, false, r.x, r.columns, r.x_row_stride);
  if (r.load_table != 0) add(Role::Input, false, r.table, kRowTableWords * kWord, 0);
  if (r.term == code(RowTerm::Product))
    add(Role::Weights, false, r.w, r.w_repeats != 0 ? 1 : r.columns, r.w_row_stride);
  if (r.per_row != 0) {
    for (const std::int32_t first : {r.a, r.b}) add(Role::Work, false, first, kWord, kWord);
  }
  if (r.result == code(RowResult::ByColumn))
    add(Role::Parameters, false, r.parameters, r.columns * std::int64_t{sizeof(ChannelParameters)},
        0);
  add(folds(r) ? Role::Work : Role::Output, true, r.y, folds(r) ? kWord : r.columns,
      r.y_row_stride);
  return accesses;
}

std::vector<Access> custom_accesses(const Hardware& hardware, const Custom& c) {
  const CustomConfig& custom = hardware.config.custom;
  const auto run = [&](Role role, std::int64_t first) {
    return Access{index(memory_of(Unit::Custom, role)), role == Role::Output,
                  repeated(first, std::int64_t{c.elements} * size_of(custom.data_type), {})};
  };
  if (c.function >= kFirstLayerFunction &&
      custom.layers[c.function - kFirstLayerFunction].inputs == 1) {
    return {run(Role::Input, c.x0), run(Role::Output, c.y)};
  }
  return {run(Role::Input, c.x0), run(Role::Weights, c.x1), run(Role::Output, c.y)};
}

}  // namespace

std::vector<Access> accesses_of(const Hardware& hardware, const Instruction& instruction) {
  const auto& [opcode, unit, operands, waits] = instruction;
  if (const auto* transfer = std::get_if<Transfer>(&operands))
    return transfer_accesses(opcode, *transfer);
  if (const auto* dot = std::get_if<Dot>(&operands))
    return dot_accesses(hardware.engine(unit), unit, *dot);
  if (const auto* map = std::get_if<Map>(&operands)) return map_accesses(hardware, opcode, *map);
  if (const auto* rows = std::get_if<RowPass>(&operands)) return row_accesses(*rows);
  if (const auto* custom = std::get_if<Custom>(&operands))
    return custom_accesses(hardware, *custom);
  if (const auto* lookup = std::get_if<Index>(&operands))
    return {{kDram, false, repeated(lookup->far_address, kIndexBytes, {})}};
  return {};
}

std::vector<Span> indexed_spans(const Transfer& t, const Index& index) {
  return repeated(
      t.far_address, t.bytes,
      {{t.rows, t.far_row_stride}, {t.planes, t.far_plane_stride}, {index.count, index.stride}});
}

bool reads_own_result(const Hardware& hardware, const Instruction& instruction) {
  const Map* m = std::get_if<Map>(&instruction.operands);
  if (m == nullptr || m->y_to_work == 0) return false;
  const auto [a, b, y] = sides_of(instruction.opcode, *m);
  if (!may_read_result(*m, a, y) && !may_read_result(*m, b, y)) return false;
  const std::int64_t lanes = instruction.opcode == Opcode::Gather ? 1 : hardware.alu_lanes;
  constexpr int kWord = 4;
  std::vector<bool> written(hardware.capacity(Unit::Vector, Role::Work) / kWord);
  for (std::int64_t plane = 0; plane < m->planes; ++plane) {
    for (std::int64_t row = 0; row < m->rows; ++row) {
      const auto words = [&](const MapSide& side) {
        return written.begin() +
               (side.address + plane * side.plane_stride + row * side.row_stride) / kWord;
      };
      for (std::int64_t column = 0; column < m->columns; column += lanes) {
        const std::int64_t count = std::min(lanes, m->columns - column);
        for (const MapSide& side : {a, b}) {
          if (side.memory != y.memory || side.unknown) continue;
          const auto first = words(side) + (side.every_step ? 0 : column);
          const auto last = first + (side.every_step ? side.bytes / kWord : count);
          if (std::find(first, last, true) != last) return true;
        }
        std::fill_n(words(y) + column, count, true);
      }
    }
  }
  return false;
}

}  // namespace takt::races
