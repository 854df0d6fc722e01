#include "tests/system/vector_cases.h"

#include <catch2/catch.hpp>

#include "compiler/reference/interpreter.h"
#include "isa/config/config_file.h"
#include "tests/system/checked_run.h"

namespace takt::test {

Format int8(float scale, std::int32_t zero_point) {
  return {ElementType::I8, Quantisation{{scale}, {zero_point}}};
}

TensorId VectorCase::input(const Shape& shape, const Format& format, double lowest,
                           double highest) {
  if (size_of(format.type) == 1) {
    lowest = static_cast<double>(info(format.type).lowest);
    highest = static_cast<double>(info(format.type).highest);
  }
  Array values = Array::zeros(format.type, shape);
  for (std::int64_t i = 0; i < values.size(); ++i) {
    values.set(i, lowest + (highest - lowest) * std::ldexp(random_(), -32));
  }
  return input(std::move(values), format);
}

TensorId VectorCase::input(Array values, const Format& format) {
  inputs_.push_back(std::move(values));
  return builder.input("x" + std::to_string(inputs_.size()), inputs_.back().shape, format.type,
                       format.quantisation);
}

TensorId VectorCase::add(Operation operation, std::vector<TensorId> inputs,
                         const std::optional<Format>& format) {
  const std::string name = kind_name(operation);
  return format ? builder.add(name, std::move(operation), std::move(inputs), format->type,
                              format->quantisation)
                : builder.add(name, std::move(operation), std::move(inputs));
}

std::vector<Array> VectorCase::check(std::vector<TensorId> outputs, double integer_slack) {
  static const std::vector<Config> kProcessors{
      load_config("full_fp32"),
      load_config("full_int8", {"vector.lanes=64", "vector.input_memory=300000",
                                "vector.output_memory=300000", "vector.work_memory=300000"}),
      load_config("full_int8",
                  {"vector.lanes=4", "vector.input_memory=1024", "vector.weight_memory=256",
                   "vector.output_memory=200", "vector.work_memory=96", "bus.bits=32"}),
      load_config("kv260", {"vector.fp32=true", "conv.lrn=true", "conv.segmentation=true"}),
      load_config("full_int8",
                  {"vector.rows=true", "vector.narrow_results=true", "vector.lanes=5",
                   "vector.requantisers=3", "vector.input_memory=4096", "vector.output_memory=500",
                   "vector.parameter_memory=21", "vector.work_memory=96"})};
  const Graph graph = std::move(builder).finish("case", std::move(outputs));
  const std::vector<Array> expected = interpret(graph, inputs_);
  std::vector<Array> first;
  for (const Config& config : kProcessors) {
    CAPTURE(config.vector.work_memory);
    const std::vector<Array> got = checked_run(graph, config, inputs_).outputs;
    require_close(got, expected, integer_slack);
    if (first.empty()) first = got;
    if (!is_float(got[0].type)) REQUIRE((got == first));
  }
  *this = {};
  return first;
}

Array VectorCase::run(TensorId output, const Config& config) {
  Array result =
      checked_run(std::move(builder).finish("case", {output}), config, inputs_).outputs[0];
  *this = {};
  return result;
}

}  // namespace takt::test
