// Compiled with each Verilated design. ports.inc lists the design's ports.
#include <cstring>
#include <stdexcept>
#include <string>

#include "Vtop.h"
#include "model_interface.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

// A design's $fatal must not end the program that loaded it. An assertion prints its text, and stops.
void vl_fatal(const char* file, int line, const char*, const char* message) {
  if (std::strcmp(message, "Verilog $stop") == 0) message = "an assertion of the RTL failed";
  throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + message);
}

namespace {

thread_local takt::LoadedModel* evaluating = nullptr;

/// Before the first reset, a probe may name any counter.
[[maybe_unused]] void takt_count(unsigned counter, unsigned amount) {
  evaluating->counters[counter % evaluating->counters.size()] += amount;
}

struct Context : VerilatedContext {
  explicit Context(int seed) {
    threads(1);
    randReset(seed == 0 ? 0 : 2);
    randSeed(seed);
    traceEverOn(VM_TRACE);
  }
};

class Model : public takt::LoadedModel {
 public:
  Model(int seed, [[maybe_unused]] const char* waveform) : context_(seed), top_(&context_) {
#if VM_TRACE
    top_.trace(&waveform_, 99);
    waveform_.open(waveform);
    if (!waveform_.isOpen()) throw std::runtime_error(std::string(waveform) + ": cannot write");
#endif
  }

  ~Model() override { Verilated::threadContextp(&context_); }

  Storage port(const char* name) override {
#define TAKT_PORT(port, bits) \
  if (std::strcmp(name, #port) == 0) return {&top_.port, sizeof top_.port, bits};
#include "ports.inc"
    return {};
  }

  void evaluate() override {
    evaluating = this;
    top_.eval();
#if VM_TRACE
    waveform_.dump(context_.time());
    context_.timeInc(1);
#endif
  }

 private:
  Context context_;
  Vtop top_;
#if VM_TRACE
  VerilatedVcdC waveform_;
#endif
};

}  // namespace

extern "C" [[gnu::visibility("default")]] takt::LoadedModel* takt_make_model(int seed,
                                                                             const char* waveform) {
  return new Model(seed, waveform);
}
