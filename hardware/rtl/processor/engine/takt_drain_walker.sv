// After block_i, names a block's results: pixels, groups, then slices of Requantisers lanes. A slice
// of int32 results takes several passes. For the slice of cycle t, the walker asks for its
// parameters and sums in t + 1, and says where its results go in t + 2.
`default_nettype none

module takt_drain_walker #(
    parameter int Threads = 4,
    parameter int Requantisers = 1,
    parameter int Accumulators = 8,
    parameter int ElementBytes = 1,
    parameter int ParameterBytes = 16,
    parameter bit Wide = 0,
    parameter int IndexBits = 3,
    parameter int SliceBits = 2,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                               clk_i,
    input  wire                               rst_i,
    input  wire                               start_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire takt_pkg::dot_t               dot_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire                               wide_i,
    input  wire  [                       1:0] pass_shift_i,
    input  wire                               block_i,
    output logic                              parameters_read_o,
    output wire  [           AddressBits-1:0] parameters_address_o,
    output logic                              bank_o,
    output logic [             IndexBits-1:0] index_o,
    output logic [             SliceBits-1:0] slice_o,
    output logic                              valid_o,
    output logic                              last_o,
    output logic [                       1:0] pass_o,
    output logic [           AddressBits-1:0] address_o,
    output logic [$clog2(Requantisers+1)-1:0] elements_o  // to be written
);
  localparam int CountBits = takt_pkg::CountBits;
  localparam int LaneBits = CountBits + (Wide ? 1 : 0);
  localparam int BlockBits = $clog2(Accumulators + 1);
  localparam int GroupBits = $clog2(Threads + 1);
  localparam int SizeBits = $clog2(Requantisers + 1);
  localparam int WideBits = SizeBits + 2;

  logic busy_q, bank_q;
  logic [1:0] pass_q;
  logic [SliceBits-1:0] slice_q;
  logic [GroupBits-1:0] slice_lane_q;
  logic [IndexBits-1:0] index_q, pixel_index_q;
  wire last_column, last_row, block_full, last_channels, groups_full;
  wire [AddressBits-1:0] column_address, row_address, group_lane;
  wire [GroupBits-1:0] group_size;

  wire [GroupBits-1:0] lanes_left = group_size - slice_lane_q;
  wire last_slice = Threads == Requantisers || 32'(lanes_left) <= Requantisers;
  wire slice_end = busy_q && pass_q == ~(2'b11 << pass_shift_i);
  wire group_end = slice_end && last_slice;
  wire pixel_end = group_end && (groups_full || last_channels);
  wire image_end = pixel_end && last_column && last_row;
  wire block_end = image_end || (pixel_end && block_full);
  wire [IndexBits-1:0] next_pixel_index = pixel_index_q + IndexBits'(dot_i.block_groups);

  always_ff @(posedge clk_i) begin
    busy_q <= !rst_i && (block_i || (busy_q && !block_end));
    if (start_i || slice_end) pass_q <= '0;
    else if (busy_q) pass_q <= pass_q + 1'b1;
    if (start_i || group_end) begin
      {slice_q, slice_lane_q} <= '0;
    end else if (slice_end) begin
      slice_q <= slice_q + 1'b1;
      slice_lane_q <= slice_lane_q + GroupBits'(Requantisers);
    end
    if (start_i || block_end) {index_q, pixel_index_q} <= '0;
    else if (pixel_end) {index_q, pixel_index_q} <= {2{next_pixel_index}};
    else if (group_end) index_q <= index_q + 1'b1;
    bank_q <= !start_i && (bank_q ^ block_end);
  end

  /* verilator lint_off PINCONNECTEMPTY */
  takt_loop #(.CountBits(LaneBits), .Step(Threads), .Bits(AddressBits)) u_channels (
      .clk_i, .start_i, .step_i(group_end), .mark_i(image_end), .back_i(pixel_end && !image_end),
      .count_i(LaneBits'(dot_i.channels) << wide_i), .first_i(AddressBits'(0)),
      .stride_i(AddressBits'(Threads)),
      .position_o(group_lane), .size_o(group_size), .last_o(last_channels)
  );
  takt_loop #(.CountBits(CountBits), .Bits(AddressBits)) u_columns (
      .clk_i, .start_i, .step_i(pixel_end), .mark_i(1'b0), .back_i(1'b0),
      .count_i(dot_i.columns), .first_i(AddressBits'(0)), .stride_i(dot_i.output_column_stride),
      .position_o(column_address), .size_o(), .last_o(last_column)
  );
  takt_loop #(.CountBits(CountBits), .Bits(AddressBits)) u_rows (
      .clk_i, .start_i, .step_i(pixel_end && last_column), .mark_i(1'b0), .back_i(1'b0),
      .count_i(dot_i.rows), .first_i(dot_i.output_), .stride_i(dot_i.output_row_stride),
      .position_o(row_address), .size_o(), .last_o(last_row)
  );
  /* verilator lint_on PINCONNECTEMPTY */
  takt_counter #(.Bits(BlockBits)) u_block_groups (
      .clk_i, .restart_i(start_i || pixel_end), .step_i(group_end),
      .count_i(BlockBits'(dot_i.block_groups)), .last_o(groups_full)
  );
  takt_counter #(.Bits(BlockBits)) u_block_pixels (
      .clk_i, .restart_i(start_i || block_end), .step_i(pixel_end),
      .count_i(BlockBits'(dot_i.block_pixels)), .last_o(block_full)
  );

  logic [AddressBits-1:0] lane_q, pixel_q;
  logic [SizeBits-1:0] size_q;
  logic [1:0] named_pass_q;
  logic named_last_q;
  wire [WideBits-1:0] slice_elements = WideBits'(size_q) << pass_shift_i;
  wire [WideBits-1:0] passed = (named_pass_q[1] ? WideBits'(2 * Requantisers) : '0) +
      (named_pass_q[0] ? WideBits'(Requantisers) : '0);
  wire [WideBits-1:0] elements_left = slice_elements > passed ? slice_elements - passed : '0;
  assign parameters_address_o = dot_i.parameters + ((lane_q >> wide_i) << $clog2(ParameterBytes));

  always_ff @(posedge clk_i) begin
    if (parameters_read_o) begin
      last_o <= named_last_q;
      pass_o <= named_pass_q;
      address_o <= pixel_q + (((lane_q << pass_shift_i) + AddressBits'(passed)) << $clog2(ElementBytes));
      elements_o <= 32'(elements_left) < Requantisers ? SizeBits'(elements_left) : SizeBits'(Requantisers);
    end
    if (busy_q) begin
      {named_last_q, bank_o, index_o, slice_o} <= {image_end && last_channels, bank_q, index_q, slice_q};
      named_pass_q <= pass_q & ~(2'b11 << pass_shift_i);
      lane_q <= group_lane + AddressBits'(slice_lane_q);
      pixel_q <= row_address + column_address;
      size_q <= last_slice ? SizeBits'(lanes_left) : SizeBits'(Requantisers);
    end
    valid_o <= parameters_read_o && !rst_i;
    parameters_read_o <= busy_q && !rst_i;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (block_i) assert (!busy_q || block_end) else $error("a block ends before the last has drained");
    end
  end
`endif
endmodule
