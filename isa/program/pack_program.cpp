#include "isa/config/config_file.h"
#include "isa/program/stored_program.h"
#include "program_generated.h"

namespace takt {
namespace {

class Packer {
  stored::Blob blob(const Bytes& bytes) {
    body_.blobs.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    blob_bytes_ += bytes.size();
    return {blob_bytes_ - bytes.size(), bytes.size()};
  }

  template <typename Item>
  auto list(const std::vector<Item>& items) {
    std::vector<decltype(table(items[0]))> tables;
    tables.reserve(items.size());
    for (const Item& item : items) tables.push_back(table(item));
    return builder_.CreateVector(tables);
  }

  flatbuffers::Offset<flatbuffers::String> table(const std::string& text) {
    return builder_.CreateString(text);
  }

  flatbuffers::Offset<stored::Field> table(const FieldFormat& field) {
    return stored::CreateField(builder_, table(field.name), field.bits, field.is_signed);
  }

  flatbuffers::Offset<stored::Opcode> table(const OpcodeFormat& opcode) {
    const auto name = table(opcode.name);
    return stored::CreateOpcode(builder_, name, list(opcode.fields));
  }

  flatbuffers::Offset<stored::CodeFormat> table(const CodeFormat& format) {
    const auto opcodes = list(format.opcodes);
    const auto units = list(format.units), types = list(format.types);
    const auto memories = list(format.memories), operations = list(format.operations);
    return stored::CreateCodeFormat(builder_, format.opcode_bits, format.unit_bits, opcodes, units,
                                    types, memories, operations);
  }

  flatbuffers::Offset<stored::NumberFormat> table(const NumberFormat& format) {
    return stored::CreateNumberFormat(builder_, code(format.type), format.scale, format.zero_point);
  }

  flatbuffers::Offset<stored::PictureRecipe> table(const PictureRecipe& recipe) {
    if (recipe == PictureRecipe{}) return 0;
    const auto resize = builder_.CreateVector(recipe.resize);
    const auto mean = builder_.CreateVector(recipe.mean);
    const auto missing_mean = table(recipe.missing_mean), refusal = table(recipe.refusal);
    return stored::CreatePictureRecipe(builder_, resize, recipe.crops, recipe.bgr, mean,
                                       recipe.scale, missing_mean, refusal);
  }

  flatbuffers::Offset<stored::OutputPart> table(const OutputPart& part) {
    return stored::CreateOutputPart(builder_, part.length, table(part.format));
  }

  flatbuffers::Offset<stored::Binding> table(const Binding& binding) {
    const auto name = table(binding.name);
    const auto shape = builder_.CreateVector(binding.shape);
    const auto strides = builder_.CreateVector(binding.strides);
    const auto in_dram = table(binding.stored), model = table(binding.model);
    const auto picture = table(binding.picture);
    const auto settled = builder_.CreateVector(binding.settled);
    const auto parts = list(binding.parts);
    return stored::CreateBinding(
        builder_, name, shape, binding.address, strides, in_dram, model, binding.host_softmax_axis,
        binding.host_softmax_beta, picture, binding.classes, binding.is_state, settled,
        static_cast<std::uint8_t>(binding.filler), binding.ties_to_even, binding.padded_axis,
        binding.count_address, binding.parts_axis, parts);
  }

  flatbuffers::Offset<stored::Layer> table(const Layer& layer) {
    const auto name = table(layer.name), kind = table(layer.kind), unit = table(layer.unit);
    return stored::CreateLayer(builder_, name, kind, unit, list(layer.fused), layer.macs);
  }

  flatbuffers::Offset<stored::Region> table(const Region& region) {
    const stored::Blob content = blob(region.content);
    return stored::CreateRegion(builder_, table(region.name), region.address, region.bytes,
                                &content, region.constant);
  }

  flatbuffers::FlatBufferBuilder builder_;
  ProgramBody body_;
  std::uint64_t blob_bytes_ = 0;

 public:
  ProgramBody pack(const Program& program) && {
    std::vector<std::uint32_t> run_layers, run_lengths;
    for (const std::uint32_t layer : program.layer_of_instruction) {
      if (run_layers.empty() || run_layers.back() != layer) {
        run_layers.push_back(layer);
        run_lengths.push_back(0);
      }
      ++run_lengths.back();
    }
    // One after another, so that the file's bytes do not depend on a compiler's order of arguments.
    const auto format = table(code_format(Hardware(program.config)));
    const auto config = table(config_to_json(program.config));
    const auto network = table(program.network);
    const stored::Blob code = blob(program.code);
    const auto regions = list(program.regions);
    const auto inputs = list(program.inputs), outputs = list(program.outputs);
    const auto layers = list(program.layers);
    const auto owners = builder_.CreateVector(run_layers);
    const auto lengths = builder_.CreateVector(run_lengths);
    builder_.FinishSizePrefixed(
        stored::CreateProgram(builder_, kIsaRevision, format, config, network, program.has_values,
                              program.frames, &code, program.code_address, program.dram_bytes,
                              regions, inputs, outputs, layers, owners, lengths, program.context));
    body_.index.assign(builder_.GetBufferPointer(),
                       builder_.GetBufferPointer() + builder_.GetSize());
    return std::move(body_);
  }
};

}  // namespace

ProgramBody pack_program(const Program& program) { return Packer().pack(program); }

}  // namespace takt
