/* A network as `takt pack` writes it for the driver: a header, then its segments, its inputs
 * for each set of buffers, its outputs and its layers, then the segments' bytes. Numbers are
 * little-endian, and no record has padding. */
#ifndef TAKT_IMAGE_H
#define TAKT_IMAGE_H

#include <stdint.h>

#define TAKT_IMAGE_MAGIC "TAKTIMG3"
#define TAKT_NAME_BYTES 64 /* with the closing zero; a longer name is cut */
#define TAKT_MOST_AXES 8
#define TAKT_MOST_PARTS 8
#define TAKT_MOST_BUFFER_SETS 2
#define TAKT_MOST_ADDRESS_BITS 40

typedef struct {
  char magic[8];
  uint64_t memory_bytes;             /* every address lies below it */
  uint64_t modelled_cycles;          /* of a run against the modelled DRAM */
  uint32_t fingerprint;              /* of the processor that it was compiled for */
  uint32_t address_bits, beat_bytes; /* of that processor's bus */
  uint32_t buffer_sets;              /* of inputs; each has a copy of the code that reads it */
  uint32_t code_address[TAKT_MOST_BUFFER_SETS], code_bytes[TAKT_MOST_BUFFER_SETS];
  uint32_t segments, inputs, outputs, layers;
} takt_header;

/* Bytes to copy to memory before the first run: code, weights, tables and the first values of
 * state. */
typedef struct {
  uint64_t address, bytes, image_offset;
  uint64_t state_bytes; /* 0 unless it is state, which has this size and is zero past `bytes` */
} takt_segment;

/* A stretch of an output that has steps of its own, as a detector's scores do beside its boxes. */
typedef struct {
  uint32_t length;
  float scale;
  int32_t zero_point;
} takt_part;

typedef struct {
  char name[TAKT_NAME_BYTES];
  char type[8];            /* as stored: "int8", "fp32" and so on */
  uint64_t address, bytes; /* its extent in memory, gaps included */
  uint64_t elements;
  uint64_t shape[TAKT_MOST_AXES];  /* the model's own */
  int64_t strides[TAKT_MOST_AXES]; /* in bytes */
  uint32_t axes, element_bytes;
  float scale; /* real = (stored - zero_point) * scale; NaN if the tensor has parts */
  int32_t zero_point;
  int32_t softmax_axis; /* unless -1, the model ends in a softmax that is left to the caller */
  float softmax_beta;
  uint32_t is_state; /* an input and an output at one address, which carries over to the next run */
  int32_t padded_axis; /* unless -1, takt_output_shape says how much of this axis counts */
  uint64_t count_address;
  uint32_t parts, parts_axis; /* if there are any, they follow each other along that axis */
  takt_part part[TAKT_MOST_PARTS];
} takt_tensor;

/* In the order in which the layers end. */
typedef struct {
  char name[TAKT_NAME_BYTES];
  uint64_t modelled_end;
  uint32_t mark; /* for the profiler: the layer's last instruction */
  uint32_t reserved;
} takt_layer;

#endif
