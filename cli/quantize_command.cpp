#include "api/quantize.h"
#include "cli/network_options.h"
#include "cli/terminal.h"

namespace takt {
namespace {

void quantize_network(const Arguments& arguments) {
  const QuantizeRequest request{.model = network_from(arguments),
                                .calibration = inputs_from(arguments, "--calibration"),
                                .output = arguments.text("--output"),
                                .method = arguments.text("--method"),
                                .percentile = arguments.number("--percentile"),
                                .processor = processor_from(arguments)};
  print_result(arguments, quantize(request, terminal()));
}

}  // namespace

Command quantize_command() {
  return {
      "quantize",
      "Quantise a float network to int8, as QDQ ONNX; print each layer's error",
      {"takt quantize model.onnx --calibration frames.npy -o int8.onnx",
       "takt quantize model.tflite --calibration photos --mean 127.5 --scale 1/127.5 "
       "--method percentile -o int8.onnx",
       "takt quantize decoder.onnx --calibration tokens.npy --context 256 --weight-bits 4 -o "
       "int4.onnx"},
      import_options() +
          Options{
              {"--calibration", "[NAME=]FILE",
               "A .npy of frames, or a folder of pictures; one for each input", Occurs::OnceOrMore},
              {"-o,--output", "FILE", "The ONNX file", Occurs::Once},
              {"--method", "minmax|percentile", "How ranges are chosen (default: minmax)"},
              {"--percentile", "P",
               fmt::format("Where each end is cut (default: {})", kDefaultPercentile)},
              {"--weight-bits", "4|8", "Of the weights (default: 8, or 4 where they came so)"},
              {"--context", "N", "The tokens that a decoder's cache will hold"},
              resize_option()} +
          pixel_options() + config_options() + Options{json_option()},
      quantize_network};
}

}  // namespace takt
