#include <algorithm>

#include "isa/config/config_file.h"
#include "isa/program/stored_program.h"
#include "program_generated.h"
#include "support/error.h"
#include "support/large_buffer.h"

namespace takt {
namespace {

class Unpacker {
  /// Items may share their bytes, so a small file could otherwise unpack into any size.
  void spend(std::uint64_t bytes) {
    if (bytes > unspent_) refuse("its parts overlap");
    unspent_ -= bytes;
  }

  template <typename Table>
  auto list(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables) {
    std::vector<decltype(item(tables->Get(0)))> items;
    spend(std::uint64_t{tables->size()} * sizeof(flatbuffers::uoffset_t));
    items.reserve(tables->size());
    for (const Table* table : *tables) items.push_back(item(table));
    return items;
  }

  std::string item(const flatbuffers::String* text) {
    spend(text->size());
    return text->str();
  }

  template <typename Number>
  std::vector<Number> item(const flatbuffers::Vector<Number>* stored) {
    if (stored == nullptr) return {};
    spend(std::uint64_t{stored->size()} * sizeof(Number));
    std::vector<Number> numbers(stored->size());
    std::copy_n(stored->Data(), std::span(numbers).size_bytes(),
                reinterpret_cast<std::uint8_t*>(numbers.data()));
    return numbers;
  }

  Bytes item(const stored::Blob* place) {
    stored::Blob blob;
    std::memcpy(static_cast<void*>(&blob), static_cast<const void*>(place), sizeof blob);
    if (blob.offset() > blobs_.size() || blob.bytes() > blobs_.size() - blob.offset()) {
      refuse("its code or its constants run past the end of the file");
    }
    spend(blob.bytes());
    Bytes bytes;
    // With room, `take_dram_image` can make the image in place.
    resize_large(bytes, blob.bytes(), 2 * blob.bytes());
    std::copy_n(blobs_.data() + blob.offset(), blob.bytes(), reinterpret_cast<char*>(bytes.data()));
    return bytes;
  }

  FieldFormat item(const stored::Field* field) {
    return {item(field->name()), field->bits(), field->is_signed()};
  }

  OpcodeFormat item(const stored::Opcode* opcode) {
    return {item(opcode->name()), list(opcode->fields())};
  }

  CodeFormat item(const stored::CodeFormat* format) {
    return {format->opcode_bits(),     format->unit_bits(),   list(format->opcodes()),
            list(format->units()),     list(format->types()), list(format->memories()),
            list(format->operations())};
  }

  static NumberFormat item(const stored::NumberFormat* format) {
    return {ElementType(format->type()), format->scale(), format->zero_point()};
  }

  PictureRecipe item(const stored::PictureRecipe* recipe) {
    if (recipe == nullptr) return {};
    return {item(recipe->resize()), recipe->crops(), recipe->bgr(),
            item(recipe->mean()),   recipe->scale(), item(recipe->missing_mean()),
            item(recipe->refusal())};
  }

  static OutputPart item(const stored::OutputPart* part) {
    return {part->length(), item(part->format())};
  }

  Binding item(const stored::Binding* binding) {
    return {
        .name = item(binding->name()),
        .shape = item(binding->shape()),
        .address = binding->address(),
        .strides = item(binding->strides()),
        .stored = item(binding->stored()),
        .model = item(binding->model()),
        .host_softmax_axis = binding->host_softmax_axis(),
        .host_softmax_beta = binding->host_softmax_beta(),
        .picture = item(binding->picture()),
        .classes = binding->classes(),
        .is_state = binding->is_state(),
        .settled = item(binding->settled()),
        .filler = Filler(binding->filler()),
        .ties_to_even = binding->ties_to_even(),
        .padded_axis = binding->padded_axis(),
        .count_address = binding->count_address(),
        .parts_axis = binding->parts_axis(),
        .parts = binding->parts() != nullptr ? list(binding->parts()) : std::vector<OutputPart>{}};
  }

  Layer item(const stored::Layer* layer) {
    return {.name = item(layer->name()),
            .kind = item(layer->kind()),
            .unit = item(layer->unit()),
            .fused = list(layer->fused()),
            .macs = layer->macs()};
  }

  Region item(const stored::Region* region) {
    return {.name = item(region->name()),
            .address = region->address(),
            .bytes = region->bytes(),
            .content = item(region->content()),
            .constant = region->constant()};
  }

  static std::vector<std::uint32_t> layer_of_instruction(const stored::Program& root,
                                                         std::size_t most) {
    std::vector<std::uint32_t> layers;
    const auto &owners = *root.run_layers(), &lengths = *root.run_lengths();
    for (flatbuffers::uoffset_t run = 0; run < std::min(owners.size(), lengths.size()); ++run) {
      if (lengths[run] > most - layers.size()) refuse("its layers do not match its instructions");
      layers.insert(layers.end(), lengths[run], owners[run]);
    }
    return layers;
  }

  std::string_view blobs_;
  std::uint64_t unspent_;

 public:
  Unpacker(std::string_view body, std::size_t index_bytes)
      : blobs_(body.substr(index_bytes)), unspent_(body.size()) {}

  StoredProgram unpack(const stored::Program& root, const Config* own) {
    Program program{.config = config_from_json(item(root.config_json()), own),
                    .network = item(root.network()),
                    .has_values = root.has_values(),
                    .frames = root.frames(),
                    .code = item(root.code()),
                    .code_address = root.code_address(),
                    .dram_bytes = root.dram_bytes(),
                    .regions = list(root.regions()),
                    .inputs = list(root.inputs()),
                    .outputs = list(root.outputs()),
                    .layers = list(root.layers()),
                    .context = root.context()};
    program.layer_of_instruction = layer_of_instruction(
        root, program.config.fetch.loop_memory > 0 ? kMostInstructions : program.code.size());
    return {std::move(program), item(root.code_format())};
  }
};

}  // namespace

StoredProgram unpack_program(std::string_view body, const Config* own) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(body.data());
  constexpr std::size_t kPrefix = sizeof(flatbuffers::uoffset_t);
  const std::size_t index_bytes =
      body.size() < kPrefix ? kPrefix : kPrefix + flatbuffers::GetPrefixedSize(bytes);
  if (index_bytes > body.size() || index_bytes >= FLATBUFFERS_MAX_BUFFER_SIZE) {
    refuse("its index runs past the end of the file");
  }
  flatbuffers::Verifier verifier(bytes, index_bytes);
  if (!stored::VerifySizePrefixedProgramBuffer(verifier)) refuse("its index is malformed");
  const stored::Program& root = *stored::GetSizePrefixedProgram(bytes);
  if (root.isa_revision() > kIsaRevision) {
    refuse(
        "it is for revision {} of the instruction set, and this Takt has {}, so it needs a newer "
        "Takt",
        root.isa_revision(), kIsaRevision);
  }
  return Unpacker(body, index_bytes).unpack(root, own);
}

}  // namespace takt
