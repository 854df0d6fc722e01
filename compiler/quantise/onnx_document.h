// An ONNX file while it is put together. Only its source file sees protobuf.
#pragma once

#include <memory>
#include <set>
#include <variant>

#include "support/array.h"

namespace takt {

class OnnxDocument {
 public:
  /// Its operators are of this opset: the first with scales per channel and with HardSwish.
  /// An initializer of 4 bits takes the file to opset 21.
  static constexpr int kOpset = 14;

  using Attribute = std::variant<std::int64_t, float, std::string, Shape, ElementType>;
  struct Node {
    std::string type, name;
    std::vector<std::string> inputs, outputs;
    std::vector<std::pair<std::string, Attribute>> attributes;
    std::string domain;  // empty for a standard operator
  };

  explicit OnnxDocument(const std::string& name);
  ~OnnxDocument();
  OnnxDocument(const OnnxDocument&) = delete;
  OnnxDocument& operator=(const OnnxDocument&) = delete;

  void add_input(const std::string& name, ElementType type, const Shape& shape);
  void add_output(const std::string& name, ElementType type, const Shape& shape);
  void add_initializer(const std::string& name, const Array& values);
  void add_node(const Node& node);

  /// Refuses a model past protobuf's 2 GiB.
  std::string serialised() const;

 private:
  struct Proto;
  std::unique_ptr<Proto> proto_;
};

/// Hands out names, each once.
class UniqueNames {
 public:
  /// `wish`, or `wish` with a number.
  std::string take(const std::string& wish) {
    std::string name = wish.empty() ? "unnamed" : wish;
    for (int number = 2; !taken_.insert(name).second; ++number)
      name = wish + "_" + std::to_string(number);
    return name;
  }

 private:
  std::set<std::string> taken_;
};

}  // namespace takt
