/* One file, so that a project needs to add only one. */
#include "takt.h"

#include "takt_registers.h"

#define PAGE_BYTES 4096u
/* Of the stack, for a tensor whose order in memory is not the model's. */
#define WINDOW_BYTES 1024u
/* No register is read in under 10 ns, so this many reads take a microsecond at least. */
#define READS_PER_MICROSECOND 100u

static uint32_t get(const takt_device* device, uint32_t offset) {
  return device->read_register(device->context, offset);
}

static void set(const takt_device* device, uint32_t offset, uint64_t value) {
  device->write_register(device->context, offset, (uint32_t)value);
}

static int is_busy(const takt_device* device, uint32_t status_register) {
  return (get(device, status_register) & TAKT_STATUS_BUSY) != 0;
}

const char* takt_explain(takt_result result) {
  switch (result) {
    case TAKT_OK: return "done";
    case TAKT_BUSY: return "the processor is running; wait for it, or abort the run";
    case TAKT_BAD_IMAGE:
      return "the image is cut off, misaligned, of another version or not one; write it with "
             "`takt pack`";
    case TAKT_WRONG_PROCESSOR:
      return "the image is for another processor; pack it with this project's config.json";
    case TAKT_BAD_MEMORY:
      return "the free memory is too small for the network; reserve more, or unload another";
    case TAKT_FAILED: return "the processor reports an error; its ERROR register says which";
    case TAKT_BAD_ADDRESS:
      return "the memory's address is no multiple of 4096, or lies beyond bus.address_bits";
    case TAKT_TOO_MANY_NETWORKS: return "the most networks are loaded already; unload one";
    case TAKT_NOT_LOADED: return "the network is not loaded on this device; load it first";
    case TAKT_NO_SUCH_BUFFERS: return "the network has no such set of input buffers";
    case TAKT_NOT_STARTED: return "no run has been started since the processor's last reset";
    case TAKT_BUS_ERROR: return "the memory answered with an error; check its address and size";
    case TAKT_BAD_INDEX: return "an index in the data, such as a token, lies outside its table";
    case TAKT_ABORTED: return "the run was aborted";
    case TAKT_TIMED_OUT: return "the time has passed, and the processor has not finished";
    case TAKT_HUNG: return "the memory does not answer; reset the processor and its bus";
    case TAKT_SHORT_FRAME: return "the stream's frame ended early; take the next one";
    case TAKT_LONG_FRAME: return "the stream's frame was too long; take the next one";
  }
  return "not a result of this driver";
}

/* Images */

static int lies_within(uint64_t first, uint64_t bytes, uint64_t limit) {
  return first <= limit && bytes <= limit - first;
}

static uint64_t magnitude(int64_t stride) {
  return stride < 0 ? 0 - (uint64_t)stride : (uint64_t)stride;
}

/* Whether every element lies in the network's memory. */
static int is_sound(const takt_tensor* tensor, uint64_t memory_bytes) {
  if (tensor->axes > TAKT_MOST_AXES || tensor->name[TAKT_NAME_BYTES - 1] != 0 ||
      tensor->type[sizeof tensor->type - 1] != 0 || tensor->element_bytes - 1 >= sizeof(uint64_t) ||
      !lies_within(tensor->address, tensor->bytes, memory_bytes)) {
    return 0;
  }
  if (tensor->parts > TAKT_MOST_PARTS ||
      (tensor->parts > 0 && tensor->parts_axis >= tensor->axes) ||
      tensor->padded_axis >= (int32_t)tensor->axes ||
      (tensor->padded_axis >= 0 &&
       !lies_within(tensor->count_address, sizeof(int32_t), memory_bytes))) {
    return 0;
  }
  if (tensor->elements == 0) return 1;
  uint64_t elements = 1, below = 0, above = tensor->element_bytes;
  for (uint32_t axis = 0; axis < tensor->axes; ++axis) {
    const uint64_t length = tensor->shape[axis], step = magnitude(tensor->strides[axis]);
    if (length == 0 || length > UINT32_MAX / elements) return 0;
    if (length > 1 && step > memory_bytes / (length - 1)) return 0;
    elements *= length;
    *(tensor->strides[axis] < 0 ? &below : &above) += (length - 1) * step;
  }
  return elements == tensor->elements && below <= tensor->address && above == tensor->bytes;
}

static uint64_t tensor_count(const takt_header* header) {
  return (uint64_t)header->inputs * header->buffer_sets + header->outputs;
}

static uint64_t table_bytes(const takt_header* header) {
  return sizeof *header + (uint64_t)header->segments * sizeof(takt_segment) +
         tensor_count(header) * sizeof(takt_tensor) + (uint64_t)header->layers * sizeof(takt_layer);
}

static const takt_tensor* inputs_of(const takt_header* header, uint32_t buffers) {
  const takt_segment* segments = (const takt_segment*)(header + 1);
  return (const takt_tensor*)(segments + header->segments) + (size_t)buffers * header->inputs;
}

takt_result takt_open(takt_network* network, const void* image, size_t bytes) {
  const takt_header* header = (const takt_header*)image;
  if (bytes < sizeof *header || (uintptr_t)image % sizeof(uint64_t) != 0) return TAKT_BAD_IMAGE;
  for (size_t i = 0; i < sizeof header->magic; ++i) {
    if (header->magic[i] != TAKT_IMAGE_MAGIC[i]) return TAKT_BAD_IMAGE;
  }
  if (header->buffer_sets - 1 >= TAKT_MOST_BUFFER_SETS || header->beat_bytes == 0 ||
      header->address_bits > TAKT_MOST_ADDRESS_BITS ||
      header->memory_bytes > (uint64_t)1 << header->address_bits || table_bytes(header) > bytes) {
    return TAKT_BAD_IMAGE;
  }
  const takt_segment* segments = (const takt_segment*)(header + 1);
  for (uint32_t i = 0; i < header->segments; ++i) {
    if (!lies_within(segments[i].image_offset, segments[i].bytes, bytes) ||
        !lies_within(segments[i].address, segments[i].bytes, header->memory_bytes) ||
        !lies_within(segments[i].address, segments[i].state_bytes, header->memory_bytes)) {
      return TAKT_BAD_IMAGE;
    }
  }
  for (uint64_t i = 0; i < tensor_count(header); ++i) {
    if (!is_sound(inputs_of(header, 0) + i, header->memory_bytes)) return TAKT_BAD_IMAGE;
  }
  network->header = header;
  network->segments = segments;
  network->outputs = inputs_of(header, header->buffer_sets);
  network->layers = (const takt_layer*)(network->outputs + header->outputs);
  return takt_use_buffers(network, 0);
}

takt_result takt_use_buffers(takt_network* network, uint32_t set) {
  if (set >= network->header->buffer_sets) return TAKT_NO_SUCH_BUFFERS;
  network->buffers = set;
  network->inputs = inputs_of(network->header, set);
  return TAKT_OK;
}

/* Resident networks */

/* The loaded network whose image holds `record`, or null. */
static const takt_resident* resident_of(const takt_device* device, const void* record) {
  for (int i = 0; i < TAKT_MOST_NETWORKS; ++i) {
    const takt_resident* resident = &device->residents[i];
    if (resident->header && (uintptr_t)record - (uintptr_t)resident->header < resident->table_bytes)
      return resident;
  }
  return NULL;
}

static int is_running(const takt_device* device, const takt_resident* resident) {
  return is_busy(device, TAKT_STATUS) &&
         ((uint64_t)get(device, TAKT_BASE_HIGH) << 32 | get(device, TAKT_BASE_LOW)) ==
             device->base_address + resident->offset;
}

/* Two images share an address only if they are one, or if the older has been freed. */
static int stays_beside(const takt_resident* old, const takt_resident* new_one) {
  const uintptr_t old_at = (uintptr_t)old->header, new_at = (uintptr_t)new_one->header;
  return old->header &&
         (old_at + old->table_bytes <= new_at || new_at + new_one->table_bytes <= old_at);
}

static uint64_t first_room_for(const takt_device* device, const takt_resident* wanted) {
  uint64_t offset = 0;
  for (int i = 0; i < TAKT_MOST_NETWORKS; ++i) {
    const takt_resident* other = &device->residents[i];
    const uint64_t end = other->offset + other->bytes;
    if (stays_beside(other, wanted) && offset < end && other->offset < offset + wanted->bytes) {
      offset = (end + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
      i = -1; /* the entries are in no order */
    }
  }
  return offset;
}

static void write_segment(const takt_device* device, const takt_resident* resident,
                          const takt_segment* segment) {
  static const uint8_t zeros[WINDOW_BYTES];
  const uint64_t first = resident->offset + segment->address;
  if (segment->bytes > 0) {
    device->write_memory(device->context, first,
                         (const char*)resident->header + segment->image_offset,
                         (size_t)segment->bytes);
  }
  for (uint64_t done = segment->bytes; done < segment->state_bytes; done += sizeof zeros) {
    const uint64_t left = segment->state_bytes - done;
    device->write_memory(device->context, first + done, zeros,
                         left < sizeof zeros ? (size_t)left : sizeof zeros);
  }
}

takt_result takt_load(takt_device* device, const takt_network* network) {
  const takt_header* header = network->header;
  if (get(device, TAKT_FINGERPRINT) != header->fingerprint) return TAKT_WRONG_PROCESSOR;
  takt_resident placed = {header, (size_t)table_bytes(header), 0, header->memory_bytes};
  placed.offset = first_room_for(device, &placed);
  if (!lies_within(placed.offset, placed.bytes, device->memory_bytes)) return TAKT_BAD_MEMORY;
  if (device->base_address % PAGE_BYTES != 0 ||
      !lies_within(device->base_address, placed.offset + placed.bytes,
                   (uint64_t)1 << header->address_bits)) {
    return TAKT_BAD_ADDRESS;
  }
  if (is_busy(device, TAKT_STATUS)) return TAKT_BUSY;

  takt_resident* entry = NULL;
  for (int i = 0; i < TAKT_MOST_NETWORKS; ++i) {
    if (stays_beside(&device->residents[i], &placed)) continue;
    entry = &device->residents[i];
    entry->header = NULL;
  }
  if (!entry) return TAKT_TOO_MANY_NETWORKS;
  *entry = placed;
  for (uint32_t i = 0; i < header->segments; ++i)
    write_segment(device, entry, &network->segments[i]);
  return TAKT_OK;
}

takt_result takt_unload(takt_device* device, const takt_network* network) {
  const takt_resident* resident = resident_of(device, network->header);
  if (!resident) return TAKT_NOT_LOADED;
  if (is_running(device, resident)) return TAKT_BUSY;
  device->residents[resident - device->residents].header = NULL;
  return TAKT_OK;
}

/* Tensors */

/* A tensor's elements in the order of their addresses, the innermost axis first. */
typedef struct {
  uint32_t axes;
  uint64_t length[TAKT_MOST_AXES], step[TAKT_MOST_AXES], index[TAKT_MOST_AXES];
  int64_t host_step[TAKT_MOST_AXES];
  uint64_t address; /* of the present element */
  int64_t host;     /* its offset in the caller's dense array */
  int is_dense;     /* both orders are the same, with no gaps */
} walk;

static void begin_walk(walk* w, const takt_tensor* tensor) {
  int64_t host_step = tensor->element_bytes;
  w->axes = 0;
  w->address = tensor->address;
  w->host = 0;
  w->is_dense = 1;
  for (uint32_t axis = tensor->axes; axis-- > 0; host_step *= (int64_t)tensor->shape[axis]) {
    const uint64_t length = tensor->shape[axis], step = magnitude(tensor->strides[axis]);
    if (length == 1) continue;
    if (tensor->strides[axis] != host_step) w->is_dense = 0;
    w->index[w->axes] = 0;
    uint32_t place = w->axes++;
    for (; place > 0 && w->step[place - 1] > step; --place) {
      w->length[place] = w->length[place - 1];
      w->step[place] = w->step[place - 1];
      w->host_step[place] = w->host_step[place - 1];
    }
    w->length[place] = length;
    w->step[place] = step;
    w->host_step[place] = host_step;
    if (tensor->strides[axis] < 0) {
      w->address -= (length - 1) * step;
      w->host += (int64_t)(length - 1) * host_step;
      w->host_step[place] = -host_step;
    }
  }
}

static void advance(walk* w) {
  for (uint32_t axis = 0; axis < w->axes; w->index[axis++] = 0) {
    w->address += w->step[axis];
    w->host += w->host_step[axis];
    if (++w->index[axis] < w->length[axis]) return;
    w->address -= w->length[axis] * w->step[axis];
    w->host -= (int64_t)w->length[axis] * w->host_step[axis];
  }
}

/* Copies from memory to `target` if there is one; else from `source` to memory. Uncached
 * memory is slow by the byte, so elements are gathered in a window that moves as a whole. */
static void copy_tensor(const takt_device* device, uint64_t offset, const takt_tensor* tensor,
                        const uint8_t* source, uint8_t* target) {
  if (tensor->elements == 0) return;
  const uint32_t size = tensor->element_bytes;
  walk w;
  begin_walk(&w, tensor);
  if (w.is_dense) {
    if (source) device->write_memory(device->context, offset + w.address, source, tensor->bytes);
    if (target) device->read_memory(device->context, offset + w.address, target, tensor->bytes);
    return;
  }
  const uint64_t end = tensor->address + tensor->bytes;
  const int has_gaps = end - w.address != tensor->elements * size; /* which may hold another's */
  uint8_t window[WINDOW_BYTES];
  for (uint64_t left = tensor->elements; left > 0;) {
    const uint64_t first = w.address;
    const size_t room = end - first < WINDOW_BYTES ? (size_t)(end - first) : WINDOW_BYTES;
    if (target || has_gaps) device->read_memory(device->context, offset + first, window, room);
    size_t used = 0;
    for (; left > 0 && lies_within(w.address - first, size, room); --left, advance(&w)) {
      const size_t at = (size_t)(w.address - first);
      for (uint32_t i = 0; i < size; ++i) {
        if (target) {
          target[w.host + i] = window[at + i];
        } else {
          window[at + i] = source[w.host + i];
        }
      }
      if (at + size > used) used = at + size;
    }
    if (!target) device->write_memory(device->context, offset + first, window, used);
  }
}

/* Only the inputs of a set that the present run does not read are free during it. */
static int is_in_use(const takt_device* device, const takt_resident* resident,
                     const takt_tensor* tensor) {
  if (!is_running(device, resident)) return 0;
  const takt_header* header = resident->header;
  if (tensor->is_state || tensor >= inputs_of(header, header->buffer_sets)) return 1;
  const uint32_t buffers = tensor >= inputs_of(header, 1);
  return get(device, TAKT_CODE_ADDRESS) == header->code_address[buffers];
}

static takt_result copy_if_free(const takt_device* device, const takt_tensor* tensor,
                                const void* source, void* target) {
  const takt_resident* resident = resident_of(device, tensor);
  if (!resident) return TAKT_NOT_LOADED;
  if (is_in_use(device, resident, tensor)) return TAKT_BUSY;
  copy_tensor(device, resident->offset, tensor, (const uint8_t*)source, (uint8_t*)target);
  return TAKT_OK;
}

takt_result takt_write_input(const takt_device* device, const takt_tensor* input,
                             const void* data) {
  return copy_if_free(device, input, data, NULL);
}

takt_result takt_read_output(const takt_device* device, const takt_tensor* output, void* data) {
  return copy_if_free(device, output, NULL, data);
}

takt_result takt_output_shape(const takt_device* device, const takt_tensor* output,
                              uint64_t* shape) {
  const takt_resident* resident = resident_of(device, output);
  if (!resident) return TAKT_NOT_LOADED;
  if (is_in_use(device, resident, output)) return TAKT_BUSY;
  for (uint32_t axis = 0; axis < output->axes; ++axis) shape[axis] = output->shape[axis];
  if (output->padded_axis < 0) return TAKT_OK;
  int32_t count = 0;
  device->read_memory(device->context, resident->offset + output->count_address, &count,
                      sizeof count);
  if (count < 0) count = 0;
  if ((uint64_t)count < shape[output->padded_axis]) shape[output->padded_axis] = (uint64_t)count;
  return TAKT_OK;
}

takt_part takt_steps_of(const takt_tensor* tensor, uint64_t element) {
  const takt_part whole = {0, tensor->scale, tensor->zero_point};
  if (tensor->parts == 0 || element >= tensor->elements) return whole;
  for (uint32_t axis = tensor->axes - 1; axis > tensor->parts_axis; --axis)
    element /= tensor->shape[axis];
  uint64_t index = element % tensor->shape[tensor->parts_axis];
  uint32_t part = 0;
  while (part + 1 < tensor->parts && index >= tensor->part[part].length)
    index -= tensor->part[part++].length;
  return tensor->part[part];
}

takt_result takt_clear_state(const takt_device* device, const takt_network* network) {
  const takt_resident* resident = resident_of(device, network->header);
  if (!resident) return TAKT_NOT_LOADED;
  if (is_running(device, resident)) return TAKT_BUSY;
  for (uint32_t i = 0; i < network->header->segments; ++i) {
    if (network->segments[i].state_bytes > 0)
      write_segment(device, resident, &network->segments[i]);
  }
  return TAKT_OK;
}

/* Runs */

takt_result takt_prepare(const takt_device* device, const takt_network* network) {
  const takt_header* header = network->header;
  const takt_resident* resident = resident_of(device, header);
  if (!resident) return TAKT_NOT_LOADED;
  if (is_busy(device, TAKT_STATUS)) return TAKT_BUSY;
  const uint64_t base = device->base_address + resident->offset;
  set(device, TAKT_BASE_LOW, base);
  set(device, TAKT_BASE_HIGH, base >> 32);
  set(device, TAKT_CODE_ADDRESS, header->code_address[network->buffers]);
  set(device, TAKT_CODE_BYTES, header->code_bytes[network->buffers]);
  set(device, TAKT_MARK_COUNT, header->layers);
  const uint32_t counted = takt_counted_layers(device);
  for (uint32_t i = 0; i < counted && i < header->layers; ++i) {
    set(device, TAKT_MARKS + 4 * i, network->layers[i].mark);
  }
  return TAKT_OK;
}

takt_result takt_start(const takt_device* device, const takt_network* network) {
  const takt_result result = takt_prepare(device, network);
  if (result == TAKT_OK) set(device, TAKT_CONTROL, TAKT_CONTROL_START);
  return result;
}

static takt_result result_of(uint32_t status) {
  if (status & TAKT_STATUS_BUSY) return TAKT_BUSY;
  return status & TAKT_STATUS_ERROR ? TAKT_FAILED : TAKT_OK;
}

takt_result takt_poll(const takt_device* device) { return result_of(get(device, TAKT_STATUS)); }

/* The status once it is no longer busy, or when the time has passed. */
static uint32_t await_end(const takt_device* device, uint32_t status_register, uint32_t timeout_us,
                          int sleeps) {
  const uint64_t start = device->microseconds ? device->microseconds(device->context) : 0;
  for (uint64_t reads = 0;; ++reads) {
    const uint64_t passed = device->microseconds ? device->microseconds(device->context) - start
                            : sleeps             ? reads * timeout_us
                                                 : reads / READS_PER_MICROSECOND;
    const uint32_t status = get(device, status_register);
    if (!(status & TAKT_STATUS_BUSY) || passed >= timeout_us) return status;
    if (sleeps) device->wait_for_interrupt(device->context, (uint32_t)(timeout_us - passed));
  }
}

void takt_enable_interrupt(const takt_device* device, int enabled) {
  set(device, TAKT_INTERRUPT_ENABLE, enabled != 0);
}

takt_result takt_wait(const takt_device* device, uint32_t timeout_us) {
  const int sleeps = device->wait_for_interrupt != NULL;
  if (sleeps) takt_enable_interrupt(device, 1);
  const uint32_t status = await_end(device, TAKT_STATUS, timeout_us, sleeps);
  if (sleeps) takt_enable_interrupt(device, 0);
  if (status & TAKT_STATUS_BUSY) return TAKT_TIMED_OUT;
  if (!(status & TAKT_STATUS_ERROR)) return status & TAKT_STATUS_DONE ? TAKT_OK : TAKT_NOT_STARTED;
  const uint32_t fault = get(device, TAKT_ERROR) & TAKT_FAULT_MASK;
  if (fault == TAKT_FAULT_READ || fault == TAKT_FAULT_WRITE) return TAKT_BUS_ERROR;
  if (fault == TAKT_FAULT_INDEX) return TAKT_BAD_INDEX;
  return fault == TAKT_FAULT_ABORTED ? TAKT_ABORTED : TAKT_FAILED;
}

static takt_result abort_at(const takt_device* device, uint32_t control_register,
                            uint32_t status_register, uint32_t timeout_us) {
  set(device, control_register, TAKT_CONTROL_ABORT);
  return await_end(device, status_register, timeout_us, 0) & TAKT_STATUS_BUSY ? TAKT_HUNG : TAKT_OK;
}

takt_result takt_abort(const takt_device* device, uint32_t timeout_us) {
  return abort_at(device, TAKT_CONTROL, TAKT_STATUS, timeout_us);
}

takt_result takt_reset(const takt_device* device, uint32_t timeout_us) {
  takt_abort(device, timeout_us);
  takt_abort_stream(device, TAKT_INPUT_STREAM, timeout_us);
  takt_abort_stream(device, TAKT_OUTPUT_STREAM, timeout_us);
  if (device->reset) device->reset(device->context);
  return is_busy(device, TAKT_STATUS) || is_busy(device, TAKT_INPUT_STREAM_CONTROL) ||
                 is_busy(device, TAKT_OUTPUT_STREAM_CONTROL)
             ? TAKT_HUNG
             : TAKT_OK;
}

uint64_t takt_cycles(const takt_device* device) {
  return (uint64_t)get(device, TAKT_CYCLES_HIGH) << 32 | get(device, TAKT_CYCLES_LOW);
}

uint32_t takt_counted_layers(const takt_device* device) { return get(device, TAKT_MARK_COUNT); }

uint32_t takt_layer_end(const takt_device* device, uint32_t layer) {
  return get(device, TAKT_MARKS + 4 * layer);
}

/* Streams */

static uint32_t control_of(takt_stream stream) {
  return stream == TAKT_INPUT_STREAM ? TAKT_INPUT_STREAM_CONTROL : TAKT_OUTPUT_STREAM_CONTROL;
}

takt_result takt_start_stream(const takt_device* device, takt_stream stream,
                              const takt_tensor* tensor) {
  const uint32_t control = control_of(stream);
  const takt_resident* resident = resident_of(device, tensor);
  if (!resident) return TAKT_NOT_LOADED;
  if (is_busy(device, control) || is_in_use(device, resident, tensor)) return TAKT_BUSY;
  const uint64_t address = device->base_address + resident->offset + tensor->address;
  set(device, control + TAKT_STREAM_ADDRESS_LOW, address);
  set(device, control + TAKT_STREAM_ADDRESS_HIGH, address >> 32);
  set(device, control + TAKT_STREAM_BYTES, address % resident->header->beat_bytes + tensor->bytes);
  set(device, control, TAKT_CONTROL_START);
  return TAKT_OK;
}

takt_result takt_poll_stream(const takt_device* device, takt_stream stream) {
  return result_of(get(device, control_of(stream)));
}

takt_result takt_wait_stream(const takt_device* device, takt_stream stream, uint32_t timeout_us) {
  const uint32_t status = await_end(device, control_of(stream), timeout_us, 0);
  if (status & TAKT_STATUS_BUSY) return TAKT_TIMED_OUT;
  if (status & TAKT_STATUS_SHORT_FRAME) return TAKT_SHORT_FRAME;
  if (status & TAKT_STATUS_LONG_FRAME) return TAKT_LONG_FRAME;
  return status & TAKT_STATUS_ERROR ? TAKT_BUS_ERROR : TAKT_OK;
}

takt_result takt_abort_stream(const takt_device* device, takt_stream stream, uint32_t timeout_us) {
  return abort_at(device, control_of(stream), control_of(stream), timeout_us);
}
