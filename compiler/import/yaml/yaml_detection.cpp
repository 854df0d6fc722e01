// The YAML layers of SSD's head.
#include <algorithm>

#include "compiler/import/common/indexing.h"
#include "compiler/import/common/prior_box.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/import/common/spatial.h"
#include "compiler/import/yaml/yaml_layer.h"

namespace takt::yaml_layers {

Tensors prior_box(YamlLayer& layer) {
  YamlKeys& keys = layer.keys;
  const float step = keys.number("step", 0);
  return {prior_boxes(layer.builder, {image_shape(layer.builder, layer.input(), layer.layout).size,
                                      keys.pair("image_size", 1),
                                      keys.numbers("min_size"),
                                      keys.numbers("max_size"),
                                      keys.numbers("aspect_ratio"),
                                      keys.numbers("variance"),
                                      {step, step},
                                      keys.number("offset", 0.5F),
                                      keys.flag("flip", true),
                                      keys.flag("clip", false)})};
}

Tensors detection_output(YamlLayer& layer) {
  YamlKeys& keys = layer.keys;
  using Code = op::DetectionOutput::Code;
  constexpr Code kCodes[] = {Code::CentreSize, Code::Corner, Code::CornerSize};
  const op::DetectionOutput head{
      kCodes[keys.choice("code", {"centre_size", "corner", "corner_size"})],
      keys.integer("classes", 1),
      keys.integer("background", -1, 0),
      keys.integer("top_k", 1, 100),
      keys.integer("keep_top_k", 1, 100),
      keys.number("score_threshold", 0.01F),
      keys.number("iou_threshold", 0.45F)};
  return {layer.builder.add(head, {layer.input(0), layer.input(1), layer.input(2)})};
}

Tensors detection_postprocess(YamlLayer& layer) {
  YamlKeys& keys = layer.keys;
  op::DetectionPostProcess head{keys.integer("classes", 1),
                                keys.integer("max_detections", 1, 10),
                                1,
                                keys.integer("detections_per_class", 1, 100),
                                keys.flag("regular_nms", false),
                                keys.number("score_threshold", 0.01F),
                                keys.number("iou_threshold", 0.6F),
                                {10, 10, 5, 5}};
  if (const std::vector<float> scales = keys.numbers("scales"); !scales.empty()) {
    if (scales.size() != head.scales.size())
      keys.at("scales").fail("expected [y, x, height, width]");
    std::ranges::copy(scales, head.scales.begin());
  }
  const TensorId anchors = layer.weights("anchors", {layer.builder.shape(layer.input(), 3)[1], 4});
  const TensorId boxes = layer.builder.add(head, {layer.input(0), layer.input(1), anchors});
  return {boxes, boxes + 1, boxes + 2, boxes + 3};
}

Tensors distribution_boxes(YamlLayer& layer) {
  constexpr std::int64_t kSides = 4;  // left, top, right and bottom
  LayerBuilder& builder = layer.builder;
  const Tensors maps = layer.all_inputs();
  const Shape strides = layer.keys.integers("strides", 1);
  if (strides.size() != maps.size())
    layer.keys.at("strides").fail("give one for each of the {} layers in 'from'", maps.size());
  if (layer.channels() % kSides != 0)
    refuse("its {} channels are not the bins of four sides", layer.channels());

  Tensors levels;
  std::vector<op::Pair> sizes;
  for (const TensorId map : maps) {
    const ImageShape image = image_shape(builder, map, layer.layout);
    sizes.push_back(image.size);
    levels.push_back(
        reshaped(builder, in_layout(builder, map, layer.layout, op::Layout::Nhwc),
                 {image.batch, image.size[0] * image.size[1], kSides, image.channels / kSides}));
  }
  const TensorId joined = builder.add_part(op::Concat{1}, levels);
  const Shape shape = builder.shape(joined);
  const std::int64_t places = shape[1], bins = shape[3];
  const Formula steps = positions_along(builder, {bins, 1}, 0).as(ElementType::F32);
  const TensorId expected =
      builder.add(op::MatMul{}, {builder.add_part(op::Softmax{3}, {joined}), steps.id});
  const TensorId distances =
      transposed(builder, reshaped(builder, expected, {shape[0], places, kSides}), {0, 2, 1});
  const Tensors corners = split_evenly(builder, distances, 1, 2);

  // [2, places]: the values of each place's column and row, in pixels.
  const auto by_place = [&](const char* role, double (*value)(double index, double stride)) {
    const Constant values([=] {
      Array table = Array::zeros(ElementType::F32, {2, places});
      for (std::int64_t level = 0, place = 0; level < std::ssize(sizes); ++level) {
        const auto [rows, columns] = sizes[level];
        const auto stride = static_cast<double>(strides[level]);
        for (std::int64_t row = 0; row < rows; ++row) {
          for (std::int64_t column = 0; column < columns; ++column, ++place) {
            table.set(place, value(static_cast<double>(column), stride));
            table.set(places + place, value(static_cast<double>(row), stride));
          }
        }
      }
      return table;
    });
    return Formula{&builder, builder.constant({role, {2, places}, ElementType::F32, {}, values})};
  };
  const Formula anchors = by_place("anchors", [](double i, double s) { return (i + 0.5) * s; });
  const Formula stride = by_place("strides", [](double, double s) { return s; });
  const Formula near{&builder, corners[0]}, far{&builder, corners[1]};
  const Formula half = stride * 0.5;
  const Formula centres = (far - near) * half + anchors;
  const Formula extents = (far + near) * stride;
  return {builder.add(op::Concat{1}, {centres.id, extents.id})};
}

}  // namespace takt::yaml_layers
