#include <algorithm>
#include <cstddef>

#include "explorer/resources/terms.h"
#include "hardware/generate/ram_plan.h"
#include "support/integer.h"

namespace takt {
namespace {

/// An integer engine reads no further than the lowest byte of the shift.
constexpr std::int64_t kUsedParameterBytes =
    offsetof(ChannelParameters, scale) + offsetof(Scale, shift) + 1;
constexpr std::int64_t kColumnBits = 64;

/// takt_scratchpad. Only `kept_banks` of its RAMs survive synthesis.
void add_banks(ResourceTally& tally, const Scratchpad& pad, std::int64_t write_port,
               std::int64_t read_port, std::int64_t read_alignment, std::int64_t kept_banks) {
  const std::int64_t word = 8 * std::int64_t{pad.granule}, banks = pad.banks;
  const std::int64_t rows = std::max<std::int64_t>(ceil_div(pad.bytes, banks * pad.granule), 2);
  const std::int64_t write_slots = next_power_of_two(ceil_div(write_port, pad.granule));
  const std::int64_t read_slots = next_power_of_two(ceil_div(read_port, pad.granule));
  const std::int64_t read_stages = std::max<std::int64_t>(
      index_bits(read_slots) - index_bits(ceil_div(read_alignment, pad.granule)), 0);
  tally.rams("takt_scratchpad", kept_banks, {rows, word});
  tally.logic("takt_scratchpad.row_bits", index_bits(rows));
  tally.luts("takt_scratchpad.bank_rows", (banks - 1) * index_bits(rows));
  tally.luts("takt_scratchpad.enables", banks * index_bits(banks));
  tally.luts("takt_scratchpad.write_rotator", word * write_slots * index_bits(write_slots));
  tally.luts("takt_scratchpad.read_rotator", 8 * read_port * read_stages);
  tally.luts("takt_scratchpad.read_choices", word * (banks - read_slots));
  tally.flip_flops("takt_scratchpad.port_bits", 8 * read_port + word * write_slots + banks);
}

/// takt_wide_scratchpad, and the rotators of the ports that face a unit.
void add_words(ResourceTally& tally, Memory memory, std::int64_t write_port,
               std::int64_t read_port) {
  const Scratchpad& pad = tally.hardware.scratchpad(memory);
  const std::int64_t ultra = ultra_rams(tally.hardware, tally.board.resources.uram)[index(memory)];
  RamColumns columns = ram_columns(pad);
  // An even stack of UltraRAMs is built as twice the banks.
  if (ultra > 0 && ultra / columns.count % 2 == 0)
    columns = {2 * columns.count, ceil_div(columns.rows, 2)};
  const std::int64_t written = next_power_of_two(write_port), read = next_power_of_two(read_port);
  const std::int64_t line = columns.count * kColumnBits / 8, chunks = line / read;
  const Ram column{.depth = columns.rows, .width = kColumnBits, .has_byte_enables = true};
  if (ultra == 0) {
    tally.rams("takt_ram", columns.count, column);
  } else {
    tally.count("takt_ram", {.uram = 1}, ultra);
    tally.choose_among_rams("takt_ram", columns.count, column, ultra / columns.count);
  }
  tally.flip_flops("takt_ram.output_bits", columns.count * kColumnBits);
  tally.logic("takt_wide_scratchpad.row_bits", index_bits(columns.rows));
  tally.logic("takt_wide_scratchpad.line_bytes", line);
  tally.flip_flops("takt_wide_scratchpad.written_bytes", written);
  tally.luts("takt_wide_scratchpad.read_choices", 8 * read * choice_luts(chunks));
  // Yosys maps a choice among many chunks, and the enables of a narrow write, far from compactly.
  tally.luts("takt_wide_scratchpad.deep_choices",
             line * std::max<std::int64_t>(index_bits(chunks) - 2, 0));
  tally.luts("takt_wide_scratchpad.write_chunks", line / written);
  const bool is_aligned = pad.read_alignment >= read;
  if (!is_aligned) tally.logic("takt_wide_scratchpad.chunk_bits", read * index_bits(chunks));
  if (role_of(memory) == Role::Output) {
    for (const int lane_bits : {8, 1}) add_rotator(tally, written, lane_bits);
  }
  if (store_unit_reads(memory)) return;
  if (!is_aligned) add_rotator(tally, read, 8);
  tally.flip_flops("takt_memory.read_bytes", read_port);
}

void add_records(ResourceTally& tally, Unit unit) {
  const Hardware& hardware = tally.hardware;
  const Engine& engine = hardware.engine(unit);
  const std::int64_t bits = is_float(engine.format.input) ? 32 : kUsedRecordBits;
  const std::int64_t writes = hardware.bus_bytes / engine.parameter_bytes;
  const std::int64_t lanes = engine.requantisers, slots = std::max(writes, lanes);
  const std::int64_t records = hardware.capacity(unit, Role::Parameters) / engine.parameter_bytes;
  tally.rams("takt_record_memory", slots,
             {std::max<std::int64_t>(ceil_div(records, slots), 2), bits});
  tally.logic("takt_record_memory.slots", slots);
  tally.luts("takt_record_memory.read_choices", lanes * bits * choice_luts(slots / lanes));
  tally.flip_flops("takt_record_memory.port_bits", (writes + lanes) * bits);
}

}  // namespace

void add_rotator(ResourceTally& tally, std::int64_t lanes, std::int64_t lane_bits) {
  // A stage chooses among four.
  tally.luts("takt_rotator.stage_bits", lanes * lane_bits * ceil_div(index_bits(lanes), 2));
}

void add_memory(ResourceTally& tally, Memory memory, std::int64_t write_port,
                std::int64_t read_port) {
  const Scratchpad& pad = tally.hardware.scratchpad(memory);
  if (pad.bytes == 0) return;
  if (pad.word_bytes > 0) return add_words(tally, memory, write_port, read_port);
  add_banks(tally, pad, write_port, read_port, pad.granule, pad.banks);
}

void add_parameters(ResourceTally& tally, Unit unit) {
  const Hardware& hardware = tally.hardware;
  const Engine& engine = hardware.engine(unit);
  const Scratchpad& pad = hardware.scratchpad(memory_of(unit, Role::Parameters));
  if (pad.bytes == 0) return;
  if (hardware.config.wide_memories) return add_records(tally, unit);
  // Synthesis that keeps the hierarchy cannot see which banks the drain ignores.
  std::int64_t banks = pad.banks;
  if (tally.family.flattens && !is_float(engine.format.input))
    banks = banks * round_up(kUsedParameterBytes, pad.granule) / engine.parameter_bytes;
  add_banks(tally, pad, hardware.bus_bytes,
            std::int64_t{engine.requantisers} * engine.parameter_bytes, engine.parameter_bytes,
            banks);
}

}  // namespace takt
