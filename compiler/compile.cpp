#include "compiler/compile.h"

#include <algorithm>
#include <utility>

#include "compiler/backend/attention.h"
#include "compiler/backend/custom_module.h"
#include "compiler/backend/data_movement.h"
#include "compiler/backend/edges.h"
#include "compiler/backend/engine/layers.h"
#include "compiler/backend/lowering.h"
#include "compiler/backend/state.h"
#include "compiler/graph/steps.h"
#include "compiler/merged_steps.h"
#include "isa/instructions/map_operation.h"
#include "support/error.h"
#include "support/progress.h"

namespace takt {
namespace {

void lower_or_refuse_on_alu(Context& context, const Node& node) {
  const std::string refusal = alu_refusal(context.graph, node, context.hardware);
  if (!refusal.empty()) throw InputError(refusal);
  lower_on_alu(context, node);
}

void lower(Context& context, const Node& node) {
  const Operation& operation = node.operation;
  if (suits_no_engine(context.graph, node, context.hardware))
    return lower_or_refuse_on_alu(context, node);
  if (const auto* o = std::get_if<op::Convolution>(&operation))
    return lower_convolution(context, node, *o);
  if (const auto* o = std::get_if<op::Deconvolution>(&operation))
    return lower_deconvolution(context, node, *o);
  if (const auto* o = std::get_if<op::MatMul>(&operation)) return lower_matmul(context, node, *o);
  if (const auto* o = std::get_if<op::Pool>(&operation)) return lower_pool(context, node, *o);
  if (const auto* o = std::get_if<op::Reduce>(&operation);
      o != nullptr && lower_spatial_mean(context, node, *o))
    return;
  if (only_moves_data(node)) return lower_data_movement(context, node);
  if (lower_bytes_on_engine(context, node)) return;
  if (is_for_custom_module(context.graph, node, context.hardware.config))
    return lower_on_custom_module(context, node);
  lower_or_refuse_on_alu(context, node);
}

/// A hybrid layer has vector instructions too, but belongs to the engine that multiplies.
std::string unit_name(unsigned units) {
  for (int unit = index(Unit::Conv); unit < kUnitCount; ++unit) {
    const auto candidate = static_cast<Unit>(unit);
    const bool streams = (units & bit(Unit::Custom)) != 0 && candidate == Unit::Vector;
    if ((units & bit(candidate)) != 0 && !streams) return std::string(name_of(candidate));
  }
  return std::string((units & bit(Unit::Store)) != 0 ? name_of(Unit::Store) : "none");
}

/// Lowers every node that it can, and notes why it cannot lower the others.
class Compilation {
 public:
  Compilation(const Graph& graph, const Config& config, const CompileOptions& options,
              Emitter::Mode mode)
      : hardware_(config), context_(graph, hardware_, options.with_values), mode_(mode) {
    context_.emitter.set_mode(mode);
    context_.emitter.set_alike_layers(first_alike_in_steps(graph));
    if (mode != Emitter::Mode::Foresee) {
      context_.emitter.on_long_program = [&] {
        Compilation ahead(graph, config, {.with_values = false, .strict = options.strict},
                          Emitter::Mode::Foresee);
        if (ahead.refused_) throw RefusalForeseen{std::move(ahead.placements)};
      };
    }
    try {
      place_all(options);
    } catch (RefusalForeseen& foreseen) {
      placements = std::move(foreseen.placements);
    }
    context_.emitter.on_long_program = nullptr;
  }

  Program finish() && {
    const Graph& graph = context_.graph;
    for (Placement& placement : placements) program_.layers.push_back(std::move(placement.layer));
    program_.regions = input_regions(graph.usage, program_, inputs_end_);
    program_.regions.push_back(
        {"activations and outputs", inputs_end_, context_.dram_bytes() - inputs_end_});
    describe_usage(graph.usage, program_);
    for (const auto& [output, padding] : graph.usage.padded) {
      program_.outputs[output].padded_axis = padding.axis;
      program_.outputs[output].count_address = program_.outputs[padding.count].address;
    }
    program_.outputs.resize(program_.outputs.size() - graph.usage.padded.size());
    std::move(context_.emitter).finish(context_.dram_bytes(), program_);
    for (std::uint32_t& layer : program_.layer_of_instruction) {
      if (layer < merged_index_.size()) layer = merged_index_[layer];
    }
    return std::move(program_);
  }

  std::vector<Placement> placements;

 private:
  struct RefusalForeseen {
    std::vector<Placement> placements;
  };

  void place_all(const CompileOptions& options) {
    const Graph& graph = context_.graph;
    program_ = {
        .config = hardware_.config, .network = graph.name, .has_values = options.with_values};
    on_host_ = options.strict ? std::vector<bool>(graph.nodes.size()) : host_nodes(context_);
    program_.inputs = bind_inputs(context_, on_host_);
    inputs_end_ = context_.dram_bytes();
    add_nodes();
    for (const TensorId output : graph.outputs) add_output(output);
    for (const StatePair& state : graph.usage.states) add_state_update(state);
    for (std::size_t n = 0; n < placements.size(); ++n) {
      std::string& unit = placements[n].layer.unit;
      if (unit.empty()) unit = unit_name(context_.emitter.units_of(n));
    }
    for (const Unsupported& node : graph.unsupported)
      placements.push_back({{node.name, node.kind, "none"}, node.reason});
    merged_index_ = merge_steps(placements);
  }

  void add_state_update(const StatePair& state) {
    if (program_.outputs.size() < context_.graph.outputs.size()) return;  // one was refused
    placements.push_back({{program_.inputs[state.input].name, "State"}});
    attempt(placements.size() - 1, [&] { update_state(context_, state, program_); });
  }

  void refuse_layer(std::size_t layer, const std::string& reason) {
    placements[layer].refusal = reason;
    refused_ = true;
    if (mode_ == Emitter::Mode::Assemble) context_.emitter.set_mode(Emitter::Mode::Count);
  }

  template <typename Step>
  void attempt(std::size_t layer, const Step& step) {
    check_cancelled();
    context_.emitter.set_layer(layer);
    try {
      context_.emitter.expect_dram(context_.dram_bytes());
      step();
    } catch (const LayerForeseen&) {
      placements[layer].is_long = true;
    } catch (const TooManyInstructions& error) {
      refuse_layer(std::min<std::size_t>(error.layer, layer), error.what());
    } catch (const InputError& error) {
      // Once the DRAM is too large, it is so for every later layer too.
      const bool too_large = context_.dram_bytes() > std::int64_t{1}
                                                         << hardware_.config.bus.address_bits;
      if (!too_large || !std::exchange(blamed_for_dram_, true)) refuse_layer(layer, error.what());
    }
  }

  /// The layers of an attention wait for the last of them, when all that they read is there.
  void add_nodes() {
    const Graph& graph = context_.graph;
    const std::vector<Attention> attentions = find_attention(context_);
    std::vector<const Attention*> part_of(graph.nodes.size());
    for (const Attention& attention : attentions) {
      for (const int n : attention.nodes) part_of[n] = &attention;
      context_.leave_room(attention.nodes.front(), attention.nodes.back(),
                          room_for_blocks(context_, attention));
    }
    for (int n = 0; n < std::ssize(graph.nodes); ++n) {
      const Node& node = graph.nodes[n];
      placements.push_back({{node.name, kind_name(node.operation), on_host_[n] ? "host" : "",
                             node.fused, mac_count(graph, node)}});
      if (part_of[n] == nullptr) {
        add_node(n);
      } else if (n == part_of[n]->nodes.back()) {
        add_attention(*part_of[n]);
      }
    }
  }

  void add_attention(const Attention& attention) {
    try {
      lower_in_blocks(context_, attention, [&](const Node& node) { lower(context_, node); });
      for (const int n : attention.nodes) context_.set_computed(context_.graph.nodes[n].outputs[0]);
    } catch (const LayerForeseen&) {
      placements[attention.nodes.back()].is_long = true;
    } catch (const TooManyInstructions& error) {
      refuse_layer(error.layer, error.what());
    } catch (const InputError&) {
      context_.end_part();  // whole layers then give their own reasons, each under its name
    }
    for (const int n : attention.nodes) add_node(n);
  }

  void add_node(int n) {
    const Graph& graph = context_.graph;
    const Node& node = graph.nodes[n];
    const TensorId output = node.outputs[0];
    // An input's conversion, and an addition fused into the layer before it, are already computed.
    if (!context_.computed(output) && element_count(graph[output].shape) > 0) {
      attempt(n, [&] {
        if (!on_host_[n]) return lower(context_, node);
        context_.alias(output, node.inputs[0], context_.view(node.inputs[0]));
      });
    }
    context_.end_node(node);
  }

  void add_output(TensorId output) {
    const Node* producer = context_.producer(output);
    if (producer == nullptr) placements.push_back({{context_.graph[output].name, "Copy"}});
    attempt(
        producer == nullptr ? placements.size() - 1 : producer - context_.graph.nodes.data(),
        [&] { program_.outputs.push_back(bind_output(context_, output, on_host_, inputs_end_)); });
  }

  Hardware hardware_;
  Context context_;
  Emitter::Mode mode_;
  bool refused_ = false, blamed_for_dram_ = false;
  Program program_;
  std::vector<bool> on_host_;
  std::vector<std::uint32_t> merged_index_;  // of each layer that the emitter knows
  std::int64_t inputs_end_ = 0;
};

}  // namespace

PrepareOptions prepare_options_for(const Config& config) {
  const bool int8_engine =
      config.conv.enabled ? !is_float(config.conv.data_type) : !is_float(config.fc.data_type);
  return {.data_type = config.data_type,
          .int8_weights = is_float(config.data_type) && int8_engine,
          .float_lanes = config.vector.fp32 || is_float(config.vector.data_type),
          .tables = missing_key(Hardware(config), AluBlock::Tables).empty()};
}

Program compile(const Graph& graph, const Config& config, const CompileOptions& options) {
  if (options.with_values) {
    // Missing weights are the model's fault, so say it once and not for every layer.
    for (const Node& node : graph.nodes) {
      for (const TensorId input : node.inputs) {
        if (graph[input].constant && graph[input].constant.missing())
          graph[input].constant.values();
      }
    }
  }
  Compilation compilation(graph, config, options, Emitter::Mode::Assemble);
  std::string refusals;
  for (const auto& [layer, refusal, is_long] : compilation.placements) {
    if (!refusal.empty())
      refusals += fmt::format("\n  {} ({}): {}", layer.name, layer.kind, refusal);
  }
  if (!refusals.empty())
    refuse("{} has layers that this processor cannot run:{}", graph.name, refusals);
  return std::move(compilation).finish();
}

std::vector<Placement> place_layers(const Graph& graph, const Config& config,
                                    const CompileOptions& options) {
  return Compilation(graph, config, {.with_values = false, .strict = options.strict},
                     Emitter::Mode::Foresee)
      .placements;
}

}  // namespace takt
