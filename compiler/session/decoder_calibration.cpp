#include "compiler/session/decoder_calibration.h"

#include <algorithm>
#include <memory>
#include <span>

#include "compiler/import/growing_cache.h"
#include "compiler/reference/interpreter.h"
#include "support/error.h"
#include "support/progress.h"

namespace takt {
namespace {

bool is_cache(const std::string& input) { return input.starts_with(kCacheInputPrefix); }

std::int64_t tokens_in_a_row(Shape shape) {
  std::erase(shape, 1);
  return shape.empty() ? 1 : shape.back();
}

/// The only calibration data, as [sequences, tokens]. Axes of one element do not count.
Array token_rows(const NamedInput& data) {
  Array rows = data.values;
  std::erase(rows.shape, 1);
  if (rows.shape.size() > 2) {
    refuse("{} should hold token ids: integers of [tokens], or of [sequences, tokens]", data.file);
  }
  while (rows.shape.size() < 2) rows.shape.insert(rows.shape.begin(), 1);
  return rows;
}

/// As `run --steps` would import it. Any other model takes the data as its frames.
Graph imported_for_steps(NetworkRequest request, const Config& config) {
  Shape shape = request.inputs[0].values.shape;
  request.import.in_steps = true;
  request.import.sequence_length = tokens_in_a_row(shape);
  shape.insert(shape.begin(), 1);
  request.inputs[0].values.shape = shape;
  return import_request(request, config);
}

/// A cache that is an input and an output. It holds the past tokens along one axis.
struct Cache {
  int input, output;
  std::int64_t slot_bytes;
  bool slides;  // the output drops the oldest token, and so the newest lie last
};

class DecoderSteps {
 public:
  DecoderSteps(const Graph& graph, const NamedInput& data)
      : graph_(graph), tokens_(token_rows(data)) {
    for (int i = 0; i < std::ssize(graph.inputs); ++i) {
      const Tensor& input = graph[graph.inputs[i]];
      if (input.name == kMaskInput) {
        mask_ = i;
      } else if (input.name == kPositionInput) {
        position_ = i;
      } else if (!is_cache(input.name)) {
        if (token_ >= 0 || element_count(input.shape) != 1 || is_float(input.type))
          refuse_input(input.name);
        token_ = i;
      }
    }
    if (std::min({token_, mask_, position_}) < 0) {
      refuse("to be calibrated step by step, a decoder must take a token, {} and {}", kMaskInput,
             kPositionInput);
    }
    if (!data.name.empty() && data.name != graph[graph.inputs[token_]].name) {
      refuse("{}: a decoder's calibration data is its '{}'", data.file,
             graph[graph.inputs[token_]].name);
    }
    capacity_ = element_count(graph[graph.inputs[mask_]].shape) - 1;
    for (int i = 0; i < std::ssize(graph.inputs); ++i) {
      if (is_cache(graph[graph.inputs[i]].name)) caches_.push_back(cache_of(i));
    }
  }

  std::int64_t count() const { return tokens_.size(); }

  /// Steps are cheapest in order. A sequence that outgrows the cache starts afresh.
  std::vector<Array> inputs(std::int64_t step) {
    const std::int64_t length = capacity_ + (caches_[0].slides ? 1 : 0);
    const std::int64_t position = step % tokens_.shape[1] % std::max<std::int64_t>(length, 1);
    if (step - position != start_ || position < position_now_) restart(step - position);
    while (position_now_ < position) advance();
    return now_;
  }

 private:
  void advance() {
    check_cancelled();
    const std::vector<Array> outputs = interpret(graph_, now_);
    for (const Cache& cache : caches_) {
      const Bytes& present = outputs[cache.output].bytes;
      Bytes& past = now_[cache.input].bytes;
      if (cache.slides) past = present;
      const std::int64_t size = cache.slot_bytes;
      for (std::int64_t row = 0; !cache.slides && row * capacity_ * size < std::ssize(past);
           ++row) {
        std::copy_n(&present[(row * (capacity_ + 1) + capacity_) * size], size,
                    &past[(row * capacity_ + position_now_) * size]);
      }
    }
    now_[mask_].set(caches_[0].slides ? capacity_ - 1 - position_now_ : position_now_, 1);
    set_position(position_now_ + 1);
  }

  [[noreturn]] static void refuse_input(const std::string& name) {
    refuse("'{}' is no token, mask, position or cache; give every input its own {}", name,
           option("calibration", "NAME=FILE.npy"));
  }

  Cache cache_of(int input) const {
    const Tensor& past = graph_[graph_.inputs[input]];
    const auto output = std::ranges::find(graph_.outputs, cache_output_name(past.name),
                                          [&](TensorId id) { return graph_[id].name; });
    if (output == graph_.outputs.end()) refuse_input(past.name);
    const Shape& present = graph_[*output].shape;
    Cache cache{input, static_cast<int>(output - graph_.outputs.begin()), 0, present == past.shape};
    if (cache.slides) return cache;
    const int axis = growing_axis(past.shape, present);
    if (axis < 0 || past.shape[axis] != capacity_) refuse_input(past.name);
    cache.slot_bytes = dense_strides(past.shape, size_of(past.type))[axis];
    return cache;
  }

  void restart(std::int64_t step) {
    start_ = step;
    now_.clear();
    for (const TensorId id : graph_.inputs)
      now_.push_back(Array::zeros(graph_[id].type, graph_[id].shape));
    now_[mask_].set(capacity_, 1);
    set_position(0);
  }

  void set_position(std::int64_t position) {
    position_now_ = position;
    now_[position_].set(0, static_cast<double>(position));
    now_[token_].set(0, tokens_.get(start_ + position));
  }

  const Graph& graph_;
  Array tokens_;
  std::vector<Cache> caches_;
  int token_ = -1, mask_ = -1, position_ = -1;
  std::int64_t capacity_ = 0, start_ = -1, position_now_ = 0;
  std::vector<Array> now_;
};

}  // namespace

bool settle_caches(NetworkRequest& request, const Config& config) {
  const bool has_only_tokens = request.inputs.size() == 1 &&
                               !request.inputs[0].values.bytes.empty() &&
                               !is_float(request.inputs[0].values.type);
  const Graph graph = has_only_tokens ? imported_for_steps(request, config) : Graph();
  if (std::ranges::none_of(graph.inputs, [&](TensorId id) { return is_cache(graph[id].name); })) {
    if (!request.import.context) return false;
    refuse("{} is for a decoder whose only {} is its token ids; leave it out", option("context"),
           option("calibration"));
  }
  // A graph whose cache grows has a count of steps too, and leaves the new token out of its mask.
  const bool grows = graph.usage.context > 0;
  request.import.context.reset();
  request.import.input_shapes.clear();
  for (const TensorId id : std::span(graph.inputs).first(graph.inputs.size() - (grows ? 1 : 0))) {
    Shape shape = graph[id].shape;
    if (grows && graph[id].name == kMaskInput) ++shape.back();
    request.import.input_shapes.push_back({graph[id].name, shape});
    // Its next step needs them, whichever others are asked for.
    std::vector<std::string>& outputs = request.import.outputs;
    if (!is_cache(graph[id].name) || outputs.empty()) continue;
    const std::string present = cache_output_name(graph[id].name);
    if (std::ranges::count(outputs, present) == 0) outputs.push_back(present);
  }
  return true;
}

Samples decoder_samples(const Graph& graph, const NetworkRequest& request) {
  const auto steps = std::make_shared<DecoderSteps>(graph, request.inputs[0]);
  return {steps->count(), [steps](std::int64_t step) { return steps->inputs(step); }};
}

}  // namespace takt
