#include "explorer/resources/tally.h"

#include "support/integer.h"

namespace takt {
namespace {

/// A product without a DSP takes a gate and an adder for each pair of bits.
constexpr double kLutsOfBitProduct = 2;

}  // namespace

std::int64_t index_bits(std::int64_t count) { return bits_for(count - 1); }

std::int64_t choice_luts(std::int64_t count) { return ceil_div(count - 1, 3); }

void ResourceTally::add(std::string_view term, std::int64_t for_luts, std::int64_t for_flip_flops) {
  // A fit must not take an absent term for a free one.
  if (for_luts == 0 && for_flip_flops == 0) return;
  structure.terms.push_back({term.substr(0, term.find('.')),
                             term,
                             {static_cast<double>(for_luts), static_cast<double>(for_flip_flops)}});
}

void ResourceTally::count(std::string_view part, const Area& area, std::int64_t times) {
  structure.counted.emplace_back(part, Area{}).second.add(area, static_cast<double>(times));
}

void ResourceTally::products(std::string_view part, std::int64_t copies, const Product& product) {
  const auto blocks = static_cast<double>(dsp_blocks(family, product));
  count(
      part,
      {.lut = blocks == 0 ? kLutsOfBitProduct * product.a_bits * product.b_bits : 0, .dsp = blocks},
      copies);
}

void ResourceTally::rams(std::string_view part, std::int64_t copies, const Ram& ram) {
  const RamMapping mapping = map_ram(family, ram);
  count(part, {.lut = mapping.luts, .ff = mapping.flip_flops, .bram = mapping.blocks}, copies);
  choose_among_rams(part, copies, ram, mapping.rows);
}

void ResourceTally::choose_among_rams(std::string_view part, std::int64_t copies, const Ram& ram,
                                      std::int64_t rows) {
  if (rows == 1) return;
  const auto add_shared = [&](std::string_view name, std::int64_t amount) {
    structure.terms.push_back({part, name, {static_cast<double>(copies * amount), 0}});
  };
  add_shared("ram.read_choices", ram.width * choice_luts(rows));
  add_shared("ram.read_inputs", ram.width * rows);
  add_shared("ram.write_enables", rows * (ram.has_byte_enables ? ram.width / 8 : 1));
}

}  // namespace takt
