/* Runs networks on a Takt processor: on a board, in the RTL or in the TLM model. C99, with no
 * library, allocation or operating system. A device is for one thread at a time.
 *
 *   takt_open(&network, image, size);
 *   takt_load(&device, &network);
 *   takt_write_input(&device, &network.inputs[0], pixels);
 *   takt_start(&device, &network);
 *   result = takt_wait(&device, 1000000);
 *   takt_read_output(&device, &network.outputs[0], scores);
 */
#ifndef TAKT_H
#define TAKT_H

#include <stddef.h>

#include "takt_image.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  TAKT_OK,
  TAKT_BUSY,
  TAKT_BAD_IMAGE,
  TAKT_WRONG_PROCESSOR,
  TAKT_BAD_MEMORY, /* too little is free */
  TAKT_FAILED,
  TAKT_BAD_ADDRESS,
  TAKT_TOO_MANY_NETWORKS,
  TAKT_NOT_LOADED,
  TAKT_NO_SUCH_BUFFERS,
  TAKT_NOT_STARTED,
  TAKT_BUS_ERROR,
  TAKT_BAD_INDEX,
  TAKT_ABORTED,
  TAKT_TIMED_OUT,
  TAKT_HUNG,
  TAKT_SHORT_FRAME,
  TAKT_LONG_FRAME
} takt_result;

/* The cause and the remedy, in words. */
const char* takt_explain(takt_result result);

#define TAKT_MOST_NETWORKS 16

/* Where a loaded network lies. */
typedef struct {
  const takt_header* header; /* null in a free entry */
  size_t table_bytes;        /* of the image, from its header on */
  uint64_t offset, bytes;
} takt_resident;

/* What the platform supplies; every other member starts at zero. Memory offsets count from
 * `base_address`. The two memory functions do any cache maintenance, and the two register functions
 * keep their access in order with those to memory. takt_mapped.h and takt_linux.h fill it in. */
typedef struct {
  void* context;
  uint32_t (*read_register)(void* context, uint32_t offset);
  void (*write_register)(void* context, uint32_t offset, uint32_t value);
  void (*read_memory)(void* context, uint64_t offset, void* data, size_t bytes);
  void (*write_memory)(void* context, uint64_t offset, const void* data, size_t bytes);
  uint64_t base_address; /* as the processor sees the memory; a multiple of 4096 */
  uint64_t memory_bytes;

  /* Optional: a steady clock. Without it, a time-out counts register reads, and may end late. */
  uint64_t (*microseconds)(void* context);
  /* Optional: sleeps until the interrupt is high or the time has passed. Without it, a wait polls.
   */
  void (*wait_for_interrupt)(void* context, uint32_t timeout_us);
  /* Optional: pulses the reset of the processor and of the bus between it and memory. */
  void (*reset)(void* context);

  takt_resident residents[TAKT_MOST_NETWORKS]; /* the driver's own */
} takt_device;

/* Points into an image, which must outlive it. */
typedef struct {
  const takt_header* header;
  const takt_segment* segments;
  const takt_tensor *inputs, *outputs;
  const takt_layer* layers;
  uint32_t buffers; /* the set of input buffers in use */
} takt_network;

/* Checks an image, which must be aligned to 8 bytes. */
takt_result takt_open(takt_network* network, const void* image, size_t bytes);

/* Finds room beside the networks that are loaded, and copies code, weights and the first
 * values of any state there: once, for any number of runs. Loading an image again replaces its
 * earlier copy. */
takt_result takt_load(takt_device* device, const takt_network* network);
takt_result takt_unload(takt_device* device, const takt_network* network);

/* Chooses set 0 or 1 of the input buffers, for `network->inputs` and for the runs started from now
 * on. While a run reads one set, the next frame can be written to the other. */
takt_result takt_use_buffers(takt_network* network, uint32_t set);

/* `data` is dense and row-major in the model's own shape, and of the tensor's stored type. These
 * give TAKT_BUSY, and copy nothing, while a run is using the tensor. */
takt_result takt_write_input(const takt_device* device, const takt_tensor* input, const void* data);
takt_result takt_read_output(const takt_device* device, const takt_tensor* output, void* data);
/* The shape of what counts in an output, for each of its axes. That is less than `output->shape` if
 * its length depends on the data, as after non-maximum suppression: what was read is then padded at
 * the end of `output->padded_axis`. */
takt_result takt_output_shape(const takt_device* device, const takt_tensor* output,
                              uint64_t* shape);
/* The scale and zero point of an element, counted in the dense order of takt_read_output. */
takt_part takt_steps_of(const takt_tensor* tensor, uint64_t element);
/* Gives all that carries over from run to run its first values again, as for a new sequence. */
takt_result takt_clear_state(const takt_device* device, const takt_network* network);

/* Sets up a run and its layer counters, for the `start` port to begin. */
takt_result takt_prepare(const takt_device* device, const takt_network* network);
/* Prepares a run and begins it. The error of an earlier run is cleared. */
takt_result takt_start(const takt_device* device, const takt_network* network);
/* TAKT_BUSY, TAKT_OK or TAKT_FAILED. */
takt_result takt_poll(const takt_device* device);
/* How the last run ended: TAKT_OK, TAKT_BUS_ERROR, TAKT_BAD_INDEX, TAKT_ABORTED or TAKT_FAILED.
 * After TAKT_TIMED_OUT the run goes on; wait again, or abort it. */
takt_result takt_wait(const takt_device* device, uint32_t timeout_us);
/* While it is enabled, the interrupt is high from the end of a run to the next start. takt_wait
 * enables it for as long as it sleeps; a handler of your own disables it. */
void takt_enable_interrupt(const takt_device* device, int enabled);

/* Ends any run, once the memory has answered the bursts under way. TAKT_HUNG if it does not. */
takt_result takt_abort(const takt_device* device, uint32_t timeout_us);
/* Aborts the run and the streams, and then calls the platform's `reset` if it has one. Networks
 * stay loaded. TAKT_HUNG if the processor is still busy. */
takt_result takt_reset(const takt_device* device, uint32_t timeout_us);

/* These describe the last run. */
uint64_t takt_cycles(const takt_device* device);
/* How many of the first layers have counters. */
uint32_t takt_counted_layers(const takt_device* device);
/* The low 32 bits of the cycle at which the profiler saw the layer's end. */
uint32_t takt_layer_end(const takt_device* device, uint32_t layer);

/* For a stream under register control: moves a tensor's extent, in whole beats, from the input
 * stream to memory, or from memory to the output stream. */
typedef enum { TAKT_INPUT_STREAM, TAKT_OUTPUT_STREAM } takt_stream;
takt_result takt_start_stream(const takt_device* device, takt_stream stream,
                              const takt_tensor* tensor);
/* TAKT_BUSY, TAKT_OK or TAKT_FAILED. */
takt_result takt_poll_stream(const takt_device* device, takt_stream stream);
/* Polls. TAKT_OK, TAKT_BUS_ERROR, TAKT_SHORT_FRAME, TAKT_LONG_FRAME or TAKT_TIMED_OUT. */
takt_result takt_wait_stream(const takt_device* device, takt_stream stream, uint32_t timeout_us);
takt_result takt_abort_stream(const takt_device* device, takt_stream stream, uint32_t timeout_us);

#ifdef __cplusplus
}
#endif
#endif
