#include <catch2/catch.hpp>
#include <random>

#include "compiler/session/session.h"
#include "hardware/emit/image.h"
#include "isa/dram_image.h"
#include "tests/common/processors.h"
#include "tests/hardware/driver/devices.h"
#include "tests/hardware/driver/two_networks.h"

namespace takt::test {
namespace {

constexpr std::size_t kDeviceBytes = 1 << 17;
constexpr std::uint32_t kLongEnough = 100'000;
constexpr const char* kOfPictures =
    "inputs: {x: [1, 3, 6, 6]}\nlayers:\n- flatten\n- fc: {outputs: 7}\n";
constexpr const char* kOfVectors =
    "inputs: {x: [1, 40]}\nlayers:\n- fc: {outputs: 24}\n- relu: {}\n- fc: {outputs: 5}\n";

struct Packed {
  Program program;
  std::string image;
  takt_network network{};

  Packed(const std::string& yaml, const Config& config) {
    const TemporaryDirectory folder;
    program = open_session({.network = folder.write("n.yaml", yaml), .seed = 1}, config).program;
    image = driver_image(program, simulate(program));
    REQUIRE(takt_open(&network, image.data(), image.size()) == TAKT_OK);
  }

  /// By the models alone, without the driver or the image.
  void expect(const Array& input, unsigned char* stored_input, unsigned char* stored_output) const {
    Bytes dram = make_dram_image(program, {input});
    std::ranges::copy(stored_tensor(program.inputs[0], dram), stored_input);
    simulate(program, dram);
    std::ranges::copy(stored_tensor(program.outputs[0], dram), stored_output);
  }
};

Array random_input(const Binding& binding, std::mt19937& random) {
  Array input = Array::zeros(binding.model.type, binding.shape);
  for (std::int64_t i = 0; i < input.size(); ++i)
    input.set(i, std::uniform_real_distribution(-1.0, 1.0)(random));
  return input;
}

void break_bus(void* device, int broken) { TestDevice::of(device).broken = broken != 0; }

/// Answers with a fingerprint, and is never busy.
struct IdleDevice : TestDevice {
  std::uint32_t fingerprint;
  IdleDevice(const takt_network& network, std::size_t bytes)
      : TestDevice(bytes), fingerprint(network.header->fingerprint) {}
  std::uint32_t read(Register name) override {
    return name == Register::Fingerprint ? fingerprint : 0;
  }
  void write(Register, std::uint32_t) override {}
  bool sleep(std::uint32_t) override { return false; }
};

TEST_CASE("One C program runs two networks in turn, on the TLM model and on the RTL alike") {
  const Config config = four_port_processor();
  const std::array<Packed, NETWORKS> packed{Packed(kOfPictures, config),
                                            Packed(kOfVectors, config)};
  std::vector<job> expected(NETWORKS);
  std::mt19937 random(1);
  for (int n = 0; n < NETWORKS; ++n) {
    expected[n] = {packed[n].image.data(), packed[n].image.size()};
    for (int frame = 0; frame < FRAMES; ++frame) {
      packed[n].expect(random_input(packed[n].program.inputs[0], random), expected[n].inputs[frame],
                       expected[n].outputs[frame]);
    }
    REQUIRE(!std::ranges::equal(expected[n].outputs[0], expected[n].outputs[1]));
  }
  std::vector<job> on_tlm = expected;
  for (job& work : on_tlm) std::memset(work.outputs, 0, sizeof work.outputs);
  std::vector<job> on_rtl = on_tlm;

  RtlDevice rtl(config, kDeviceBytes);
  CHECK(run_two_networks(&rtl.driver, on_rtl.data(), break_bus) == 0);
  TlmDevice tlm(config, kDeviceBytes);
  int line = -1;
  tlm.host.run([&] { line = run_two_networks(&tlm.driver, on_tlm.data(), break_bus); });
  CHECK(line == 0);

  CHECK(std::min(tlm.interrupts, rtl.interrupts) >= NETWORKS * FRAMES);
  CHECK(on_rtl[0].cycles[0] == packed[0].network.header->modelled_cycles);
  for (int n = 0; n < NETWORKS; ++n) {
    for (int frame = 0; frame < FRAMES; ++frame) {
      CAPTURE(n, frame);
      CHECK(std::ranges::equal(on_tlm[n].outputs[frame], expected[n].outputs[frame]));
      CHECK(std::ranges::equal(on_rtl[n].outputs[frame], expected[n].outputs[frame]));
      CHECK(on_tlm[n].cycles[frame] == on_rtl[n].cycles[frame]);
      CHECK(on_tlm[n].first_layer_ends[frame] == on_rtl[n].first_layer_ends[frame]);
    }
  }
}

TEST_CASE("A hung device is reported in bounded time, and works again after a reset") {
  const Packed packed(kOfVectors, four_port_processor());
  TlmDevice device(packed.program.config, kDeviceBytes);
  takt_device* driver = &device.driver;
  if (GENERATE(false, true)) driver->wait_for_interrupt = nullptr;
  std::vector<takt_result> results;
  REQUIRE(device.host.run([&] {
    device.hangs = true;
    results = {takt_load(driver, &packed.network),
               takt_start(driver, &packed.network),
               takt_wait(driver, 20),
               takt_abort(driver, 20),
               takt_reset(driver, 20),
               takt_start(driver, &packed.network),
               takt_wait(driver, kLongEnough)};
  }));
  CHECK(results ==
        std::vector{TAKT_OK, TAKT_OK, TAKT_TIMED_OUT, TAKT_HUNG, TAKT_OK, TAKT_OK, TAKT_OK});
}

TEST_CASE("The driver gives an output's true length, and the steps of each of its parts") {
  Program program = Packed(kOfVectors, four_port_processor()).program;
  Binding& output = program.outputs[0];
  output.padded_axis = 1;
  output.count_address = program.inputs[0].address;
  output.parts_axis = 1;
  output.parts = {{2, {ElementType::I8, 2.5F, -128}}, {3, {ElementType::I8, 0.25F, 7}}};
  const std::string image = driver_image(program, simulate(program));
  takt_network network{};
  REQUIRE(takt_open(&network, image.data(), image.size()) == TAKT_OK);
  CHECK(takt_steps_of(network.outputs, 1).scale == 2.5F);
  CHECK(takt_steps_of(network.outputs, 2).scale == 0.25F);
  CHECK(takt_steps_of(network.outputs, 4).zero_point == 7);
  CHECK(takt_steps_of(network.inputs, 9).scale == program.inputs[0].stored.scale);

  IdleDevice device(network, kDeviceBytes);
  takt_device* driver = &device.driver;
  std::vector<std::uint64_t> shape(2);
  CHECK(takt_output_shape(driver, network.outputs, shape.data()) == TAKT_NOT_LOADED);
  REQUIRE(takt_load(driver, &network) == TAKT_OK);
  for (const auto& [count, length] :
       {std::pair<std::int32_t, std::uint64_t>{3, 3}, {9, 5}, {-1, 0}}) {
    driver->write_memory(driver->context, output.count_address, &count, sizeof count);
    REQUIRE(takt_output_shape(driver, network.outputs, shape.data()) == TAKT_OK);
    CHECK(shape == std::vector<std::uint64_t>{1, length});
  }
}

TEST_CASE("Loading refuses what would overwrite memory, and reuses what was unloaded") {
  const Config config = four_port_processor();
  const Packed first(kOfVectors, config), second(kOfVectors, config);
  const std::uint64_t bytes = first.network.header->memory_bytes;
  IdleDevice device(first.network, bytes + 4096);
  takt_device* driver = &device.driver;
  CHECK(takt_start(driver, &first.network) == TAKT_NOT_LOADED);
  REQUIRE(takt_load(driver, &first.network) == TAKT_OK);
  CHECK(takt_load(driver, &first.network) == TAKT_OK);
  const int calls = device.memory_calls;
  CHECK(takt_load(driver, &second.network) == TAKT_BAD_MEMORY);
  CHECK(takt_write_input(driver, second.network.inputs, second.image.data()) == TAKT_NOT_LOADED);
  CHECK(takt_unload(driver, &first.network) == TAKT_OK);
  const std::uint64_t reach = std::uint64_t{1} << config.bus.address_bits;
  for (const std::uint64_t base :
       {std::uint64_t{0x10010}, reach - 4096, reach, ~std::uint64_t{4095}}) {
    driver->base_address = base;
    CHECK(takt_load(driver, &second.network) == TAKT_BAD_ADDRESS);
  }
  driver->base_address = 0;
  ++device.fingerprint;
  CHECK(takt_load(driver, &second.network) == TAKT_WRONG_PROCESSOR);
  --device.fingerprint;
  CHECK(device.memory_calls == calls);
  CHECK(takt_load(driver, &second.network) == TAKT_OK);
}

TEST_CASE("The driver copies a tensor of any layout, in few pieces, and leaves its gaps alone") {
  std::mt19937 random(GENERATE(range(0, 40)));
  static const Program compiled = Packed(kOfVectors, four_port_processor()).program;
  Program program = compiled;
  Binding& tensor = program.inputs.emplace_back();  // which no instruction reads
  tensor.stored.type = random() % 2 == 0 ? ElementType::I8 : ElementType::F32;
  const int size = size_of(tensor.stored.type);
  tensor.shape = {1 + static_cast<int>(random() % 3), 3, 17, 19};
  tensor.strides.resize(tensor.shape.size());
  tensor.address = program.dram_bytes + random() % 8;
  std::array order{0, 1, 2, 3};
  std::ranges::shuffle(order, random);
  std::int64_t extent = size;
  for (const int axis : order) {
    const bool reversed = random() % 4 == 0;
    tensor.strides[axis] = reversed ? -extent : extent;
    if (reversed) tensor.address += (tensor.shape[axis] - 1) * extent;
    extent *= tensor.shape[axis] + (random() % 4 == 0);
  }
  program.dram_bytes += extent + 8;

  const std::string image = driver_image(program, simulate(program));
  takt_network network;
  REQUIRE(takt_open(&network, image.data(), image.size()) == TAKT_OK);
  IdleDevice device(network, network.header->memory_bytes);
  REQUIRE(takt_load(&device.driver, &network) == TAKT_OK);

  Bytes values(element_count(tensor.shape) * size), read_back(values.size());
  std::ranges::generate(values, [&] { return random(); });
  Bytes expected = device.content;
  copy_strided(tensor.shape, size, values.data(), dense_strides(tensor.shape, size),
               expected.data() + tensor.address, tensor.strides);
  device.memory_calls = 0;
  REQUIRE(takt_write_input(&device.driver, &network.inputs[1], values.data()) == TAKT_OK);
  CHECK(device.memory_calls <= 2 + extent / 500);
  CHECK((device.content == expected));
  REQUIRE(takt_read_output(&device.driver, &network.inputs[1], read_back.data()) == TAKT_OK);
  CHECK((read_back == values));
}

TEST_CASE("State is cleared on loading, and both sets of buffers share it") {
  const TemporaryDirectory folder;
  NetworkRequest request{
      .network = folder.write(
          "n.yaml",
          "inputs: {x: [1, 4], h: [1, 4]}\nlayers:\n- add: {name: total, from: [x, h]}\n"),
      .seed = 1};
  request.import.state = {{"total", "h"}};
  const Program program = open_session(request, load_config(rtl_processor("fp32"))).program;
  const std::string image = driver_image(program, simulate(program));
  takt_network network;
  REQUIRE(takt_open(&network, image.data(), image.size()) == TAKT_OK);
  TlmDevice device(program.config, kDeviceBytes);
  takt_device* driver = &device.driver;
  std::vector<takt_result> results;
  std::array<float, 4> total{}, cleared{9};
  REQUIRE(device.host.run([&] {
    results.push_back(takt_load(driver, &network));
    for (std::uint32_t step = 0; step < 3; ++step) {
      const std::array<float, 4> x{1, 2, 3, static_cast<float>(step)};
      results.insert(results.end(), {takt_use_buffers(&network, step % 2),
                                     takt_write_input(driver, network.inputs, x.data()),
                                     takt_start(driver, &network), takt_wait(driver, kLongEnough)});
    }
    results.insert(results.end(), {takt_read_output(driver, network.outputs, total.data()),
                                   takt_clear_state(driver, &network),
                                   takt_read_output(driver, network.outputs, cleared.data())});
  }));
  CHECK(results == std::vector(results.size(), TAKT_OK));
  CHECK(total == std::array<float, 4>{3, 6, 9, 3});
  CHECK(cleared == std::array<float, 4>{});
}

TEST_CASE("A damaged image is refused, or stays within its memory") {
  const Packed packed(kOfPictures, four_port_processor());
  const std::size_t tables =
      reinterpret_cast<const char*>(packed.network.layers) - packed.image.data();
  int refused = 0;
  for (std::size_t at = 0; at < tables; ++at) {
    std::string image = packed.image;
    image[at] = static_cast<char>(image[at] ^ 1 << at % 8);
    takt_network network;
    IdleDevice device(packed.network, packed.network.header->memory_bytes);
    if (takt_open(&network, image.data(), image.size()) != TAKT_OK ||
        takt_load(&device.driver, &network) != TAKT_OK) {
      ++refused;
      continue;
    }
    for (const takt_tensor* tensor = network.inputs;
         tensor != network.outputs + network.header->outputs; ++tensor) {
      Bytes values(tensor->elements * tensor->element_bytes);
      REQUIRE_NOTHROW(takt_read_output(&device.driver, tensor, values.data()));
    }
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace takt::test
