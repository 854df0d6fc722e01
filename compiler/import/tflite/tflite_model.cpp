#include "compiler/import/tflite/tflite_model.h"

#include "compiler/graph/shapes.h"
#include "compiler/import/front_ends.h"
#include "support/integer.h"
#include "support/text.h"

namespace takt {
namespace {

constexpr std::int64_t kMostDenseElements = 1 << 28;

template <typename T>
const T& tflite_item(const flatbuffers::Vector<flatbuffers::Offset<T>>* items, std::int64_t index,
                     const char* what) {
  if (index < 0 || index >= std::int64_t(flatbuffers::VectorLength(items))) {
    refuse("it refers to {} {}, which it lacks; the file is corrupt", what, index);
  }
  return *items->Get(index);
}

ElementType tflite_type(tfl::Type type) {
  switch (type) {
    case tfl::Type::FLOAT32: return ElementType::F32;
    case tfl::Type::FLOAT16: return ElementType::F16;
    case tfl::Type::BFLOAT16: return ElementType::BF16;
    case tfl::Type::UINT32: return ElementType::U32;
    case tfl::Type::FLOAT64: return ElementType::F64;
    case tfl::Type::INT4:
    case tfl::Type::INT8: return ElementType::I8;
    case tfl::Type::UINT8: return ElementType::U8;
    case tfl::Type::INT16: return ElementType::I16;
    case tfl::Type::UINT16: return ElementType::U16;
    case tfl::Type::INT32: return ElementType::I32;
    case tfl::Type::INT64: return ElementType::I64;
    case tfl::Type::BOOL: return ElementType::Bool;
    default:
      not_supported("tensors of type {} ({}) are not supported", EnumNameType(type), int(type));
  }
}

}  // namespace

TfliteModel::TfliteModel(const std::filesystem::path& file)
    : content_(std::make_shared<std::string>(read_small_file(file, kMostModelBytes))) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(content_->data());
  flatbuffers::Verifier verifier(bytes, content_->size());
  if (!tfl::VerifyModelBuffer(verifier)) {
    refuse("this is not a TFLite model, or it is truncated or corrupt; convert or copy it again");
  }
  model_ = tfl::GetModel(bytes);
  if (model_->version() != 3) refuse("its schema version is {}; only 3 is read", model_->version());
  subgraph_ = &tflite_item(model_->subgraphs(), 0, "subgraph");
}

TfliteModel TfliteModel::at_subgraph(std::int64_t index) const {
  TfliteModel other = *this;
  other.subgraph_ = &tflite_item(model_->subgraphs(), index, "subgraph");
  return other;
}

const tfl::Tensor& TfliteModel::tensor(std::int64_t index) const {
  return tflite_item(subgraph().tensors(), index, "tensor");
}

const tfl::Code& TfliteModel::code(const tfl::Operator& node) const {
  return tflite_item(model_->codes(), node.code(), "operator code");
}

std::string_view TfliteModel::data(const tfl::Tensor& tensor) const {
  if (tensor.buffer() == 0) return {};
  const tfl::Buffer& buffer = tflite_item(model_->buffers(), tensor.buffer(), "buffer");
  if (buffer.offset() > 1) {
    if (buffer.offset() > content_->size() || buffer.size() > content_->size() - buffer.offset()) {
      refuse("buffer {} lies past the end; the file is truncated", tensor.buffer());
    }
    return std::string_view(*content_).substr(buffer.offset(), buffer.size());
  }
  if (buffer.data() == nullptr) return {};
  return {reinterpret_cast<const char*>(buffer.data()->data()), buffer.data()->size()};
}

Tensor TfliteModel::constant(const tfl::Tensor& tensor) const {
  const ValueFormat encoding = tflite_encoding(tensor);
  const Shape shape = tflite_integers(tensor.shape());
  check_shape(flatbuffers::GetString(tensor.name()), shape);
  const std::string_view stored = data(tensor);
  const std::int64_t count = element_count(shape);
  const bool nibbles = tensor.type() == tfl::Type::INT4;
  const std::int64_t bytes = nibbles ? ceil_div(count, 2) : count * size_of(encoding.type);
  if (tensor.sparsity() != nullptr) {
    if (nibbles || count > kMostDenseElements) {
      not_supported("a sparse tensor has at most {} elements, of whole bytes", kMostDenseElements);
    }
  } else if (bytes > std::ssize(stored)) {
    refuse("its shape {} needs {} bytes, but it has {}; the file is corrupt", shape_text(shape),
           bytes, stored.size());
  }
  const auto make = [content = content_, sparsity = tensor.sparsity(), type = encoding.type, shape,
                     stored, nibbles, bytes] {
    Array values = Array::zeros(type, shape);
    if (sparsity != nullptr) {
      densify(*sparsity, stored, values);
    } else if (nibbles) {
      for (std::size_t i = 0; i < values.bytes.size(); ++i) {
        values.bytes[i] = static_cast<std::int8_t>(stored[i / 2] << (i % 2 == 0 ? 4 : 0)) >> 4;
      }
    } else {
      stored.copy(reinterpret_cast<char*>(values.bytes.data()), bytes);
    }
    return values;
  };
  Tensor result{"values", shape, encoding.type, encoding.quantisation, Constant(make)};
  if (nibbles && result.zero_point() == 0) result.constant.mark_four_bits(FourBitGroups{});
  return result;
}

ValueFormat tflite_encoding(const tfl::Tensor& tensor) {
  const ElementType type = tflite_type(tensor.type());
  const tfl::Quantization* stored = tensor.quantization();
  if (is_float(type) || stored == nullptr) return {type};
  if (stored->details_kind() != 0) not_supported("blockwise and custom quantisation are not read");
  if (flatbuffers::VectorLength(stored->scale()) == 0) return {type};

  Quantisation quantisation{{stored->scale()->begin(), stored->scale()->end()}};
  const bool per_axis = quantisation.scales.size() > 1;
  if (!per_axis && quantisation.scales[0] == 0) return {type};
  for (const float scale : quantisation.scales) {
    if (!(scale >= 0) || std::isinf(scale)) refuse("it has a scale of {}", scale);
  }
  // Files align these int64s to four bytes only.
  for (std::size_t i = 0; i < flatbuffers::VectorLength(stored->zero_point()); ++i) {
    std::int64_t zero = 0;
    std::memcpy(&zero, stored->zero_point()->Data() + i * sizeof zero, sizeof zero);
    if (zero < info(type).lowest || zero > info(type).highest) {
      refuse("its zero point {} is outside {}", zero, info(type).name);
    }
    quantisation.zero_points.push_back(static_cast<std::int32_t>(zero));
  }
  if (quantisation.zero_points.size() <= 1) {
    const std::int32_t shared = quantisation.zero_points.empty() ? 0 : quantisation.zero_points[0];
    quantisation.zero_points.assign(quantisation.scales.size(), shared);
  }
  // Some converters leave a depthwise filter's axis on its bias.
  if (per_axis && flatbuffers::VectorLength(tensor.shape()) > 1) quantisation.axis = stored->axis();
  return {type, quantisation};
}

}  // namespace takt
