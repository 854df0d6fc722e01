#include <algorithm>

#include <optional>
#include "compiler/backend/lowering.h"
#include "compiler/backend/vector/integer_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/graph/traits.h"
#include "isa/config/config_keys.h"
#include "support/error.h"
#include "support/text.h"

namespace takt {
namespace {

template <typename Kind>
concept RunsOnAlu = requires(const alu::Site& site, const Kind& kind) {
  alu::needs(site, kind);
};

/// Throws InputError for a layer that no key would help.
std::string_view first_missing_key(const Graph& graph, const Node& node, const Hardware& hardware) {
  const alu::Site site(graph, node, hardware);
  const auto blocks_of = [&]<typename Kind>(const Kind& kind) -> alu::Needs {
    if constexpr (RunsOnAlu<Kind>) return alu::needs(site, kind);
    refuse("the vector ALU has no way to run it");
  };
  for (const AluBlock block : std::visit(blocks_of, node.operation)) {
    if (!site.has(block)) return missing_key(hardware, block);
  }
  return "";
}

}  // namespace

void alu::refuse_wide_integers(const Site& site) {
  for (const auto* ids : {&site.node.inputs, &site.node.outputs}) {
    for (const TensorId id : *ids) {
      const Tensor& tensor = site.graph[id];
      if (is_wide(tensor.type)) {
        refuse("it does not take {}; cast '{}' to int32 or to floats in the model",
               info(tensor.type).name, tensor.name);
      }
    }
  }
}

bool suits_no_engine(const Graph& graph, const Node& node, const Hardware& hardware) {
  const Tensor &x = graph[node.inputs[0]], &y = graph[node.outputs[0]];
  const auto takes = [&](Unit unit) {
    return hardware.has(unit) && hardware.engine(unit).format.input == x.type;
  };
  if (is_one_of<op::Pool>(node.operation))
    return hardware.has(Unit::Vector) && (!takes(Unit::Vector) || y.type != x.type);
  if (!is_one_of<op::Convolution, op::MatMul>(node.operation) ||
      *hybrid_mode(node.operation) != op::Hybrid::No) {
    return false;
  }
  if (x.is_plain_integer()) return true;
  constexpr std::array kArrays{Unit::Conv, Unit::Fc, Unit::Mma};
  if (std::ranges::any_of(kArrays, takes)) {
    // A narrow drain gives only bytes.
    return y.type == ElementType::I32 && std::ranges::none_of(kArrays, [&](Unit unit) {
             return takes(unit) && !hardware.engine(unit).narrow;
           });
  }
  // A model may leave a layer in floats, or need sums that floats cannot hold.
  if (!is_float(x.type)) return y.type == ElementType::I32 && is_float(hardware.config.data_type);
  return !is_float(hardware.config.data_type) || !graph[node.inputs[1]].constant;
}

std::string alu_refusal(const Graph& graph, const Node& node, const Hardware& hardware) {
  std::vector<std::string> keys;
  try {
    // One key may hide the need for another, so each is tried, and the user hears of all at once.
    std::optional<Hardware> wished;
    for (std::string_view key = first_missing_key(graph, node, hardware); !key.empty();
         key = first_missing_key(graph, node, *wished)) {
      keys.emplace_back(key);
      Config config = (wished ? *wished : hardware).config;
      find_config_key(key)->store(config, true);
      wished.emplace(std::move(config));
    }
  } catch (const InputError& reason) {
    return reason.what();
  }
  if (keys.empty()) return "";
  return "the processor lacks the hardware for it; switch on " + join(keys, " and ");
}

void lower_on_alu(Context& context, const Node& node) {
  const alu::Site site(context.graph, node, context.hardware);
  for (const TensorId output : node.outputs) context.view(output);
  if (element_count(site.y.shape) == 0) return;
  alu::Machine machine(context);
  std::visit(
      [&]<typename Kind>(const Kind& kind) {
        if constexpr (RunsOnAlu<Kind>) alu::lower(machine, site, kind);
      },
      node.operation);
}

}  // namespace takt
