// The loops of DOT and WINDOW: channel blocks, pixel blocks, steps, groups. A phase is one group of
// one step. It names a pixel and a row of weights each cycle, and lasts until it has named them all.
// The outputs describe this cycle's pixel and row.
//
// x and y are unsigned, with zero at 2^(PlaceBits - 2). Their top bit says that they are too far.
`default_nettype none

module takt_engine_walker #(
    parameter int Threads = 4,
    parameter int Taps = 1,
    parameter int ElementBytes = 1,
    parameter bit PerLane = 0,
    parameter bit Wide = 0,
    parameter int Requantisers = 1,
    parameter int Accumulators = 8,
    parameter int LoopCycles = 3,  // from reading a sum until it can be read again
    parameter int PackedRows = 0,  // of a step of packed weights
    parameter int PlaceBits = 13,
    parameter int LongestWait = 0,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                       clk_i,
    input  wire                       rst_i,
    input  wire                       start_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire takt_pkg::dot_t       dot_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire                       wide_i,
    input  wire                       packed_i,
    input  wire [                1:0] pass_shift_i,
    input  wire [               31:0] first_wait_i,   // the fewest cycles that the first block takes
    output wire                       pixel_o,
    output wire [                1:0] loops_ended_o,  // by this pixel: phase, step, block
    output wire [      PlaceBits-1:0] x_o,
    output wire [      PlaceBits-1:0] y_o,
    output wire [$clog2(Taps+1)-1:0]  taps_o,         // that lie within the run
    output wire [    AddressBits-1:0] channel_o,      // the group's, in bytes
    output wire                       row_o,
    output wire                       row_stored_o,
    output wire [                1:0] row_in_run_o,   // as an even and as an odd tap's
    output wire                       last_row_o,
    output wire [    AddressBits-1:0] row_address_o,  // of channel 0
    output wire                       block_end_o
);
  localparam int CountBits = takt_pkg::CountBits;
  localparam int LaneBits = CountBits + (Wide ? 1 : 0);
  localparam int BlockBits = $clog2(Accumulators + 1);
  localparam int TapBits = $clog2(Taps + 1);
  localparam int AgeBits = $clog2(LoopCycles);
  localparam int Origin = 1 << (PlaceBits - 2);

  function automatic [PlaceBits-1:0] place(input [AddressBits:0] offset);
    place = PlaceBits'($signed(offset)) + PlaceBits'(Origin);
  endfunction

  function automatic [PlaceBits-1:0] sum(input [PlaceBits-1:0] a, input [PlaceBits-1:0] b,
                                         input [PlaceBits-1:0] c);
    logic [PlaceBits:0] total;
    total = {2'b0, a[PlaceBits-2:0]} + {2'b0, b[PlaceBits-2:0]} + {2'b0, c[PlaceBits-2:0]};
    sum = {a[PlaceBits-1] || b[PlaceBits-1] || c[PlaceBits-1] || |total[PlaceBits-:2],
           total[PlaceBits-2:0]};
  endfunction

  logic running_q, pixel_q, row_q, image_ended_q;
  logic [TapBits-1:0] tap_q;
  logic [AgeBits-1:0] step_age_q;
  wire last_column, last_image_row, block_full, last_channels, groups_full, drained;
  wire last_elements, last_run, last_kernel_row;
  wire [PlaceBits-1:0] pixel_x, pixel_y, run_x, element_x, kernel_y;
  wire [$clog2(Threads+1)-1:0] lanes;
  wire [TapBits-1:0] taps;

  wire last_of_image = last_column && last_image_row;
  wire last_pixel = block_full || last_of_image;
  wire last_group = groups_full || last_channels;
  wire run_ends = PerLane || last_elements;
  wire last_step = run_ends && last_run && last_kernel_row;
  wire last_phase = last_group && last_step;
  wire last_block_of_channels = pixel_q ? last_of_image : image_ended_q;
  wire sums_are_back = Taps >= LoopCycles || step_age_q == AgeBits'(LoopCycles - 1);

  wire pixels_end = pixel_q && last_pixel;
  wire rows_end = row_q && last_row_o;
  wire phase_end = running_q && (!pixel_q || last_pixel) && (!row_q || last_row_o) &&
      (!last_group || sums_are_back) && (!last_phase || drained);
  wire step_end = phase_end && last_group;
  assign block_end_o = phase_end && last_phase;
  wire channels_end = block_end_o && last_block_of_channels;
  wire next_phase = start_i || (phase_end && !(channels_end && last_channels));

  assign pixel_o = pixel_q;
  assign loops_ended_o = !last_pixel ? 2'd0 : !last_group ? 2'd1 : !last_step ? 2'd2 : 2'd3;
  assign x_o = sum(pixel_x, run_x, PerLane ? '0 : element_x);
  assign y_o = sum(pixel_y, kernel_y, '0);
  assign taps_o = taps;
  assign row_o = row_q;
  // A packed step has all its rows, however short the run. Two taps share each row after the header.
  localparam int HeaderRows = PackedRows - (Taps + 1) / 2;
  wire [TapBits:0] even_tap = {tap_q - TapBits'(HeaderRows), 1'b0};
  wire tap_in_run = Taps == 1 || tap_q < taps;
  assign row_stored_o = packed_i || tap_in_run;
  assign row_in_run_o = packed_i ? {(even_tap | 1) < {1'b0, taps}, even_tap < {1'b0, taps}} : {2{tap_in_run}};
  assign last_row_o = Taps == 1 || tap_q == (packed_i ? TapBits'(PackedRows - 1) : TapBits'(Taps - 1));

  always_ff @(posedge clk_i) begin
    running_q <= !rst_i && (next_phase || (running_q && !phase_end));
    pixel_q <= !rst_i && (next_phase || (pixel_q && !last_pixel));
    row_q <= !rst_i && (next_phase || (row_q && !last_row_o));
    if (pixel_q) image_ended_q <= last_of_image;
    if (next_phase) tap_q <= '0;
    else if (row_q) tap_q <= tap_q + 1'b1;
    if (start_i || step_end) step_age_q <= '0;
    else if (!sums_are_back) step_age_q <= step_age_q + 1'b1;
  end

  /* verilator lint_off PINCONNECTEMPTY */
  takt_loop #(.CountBits(CountBits), .Bits(PlaceBits), .Saturates(1)) u_columns (
      .clk_i, .start_i, .step_i(pixel_q),
      .mark_i(pixels_end && last_phase), .back_i(pixels_end && !last_phase),
      .count_i(dot_i.columns), .first_i(place(dot_i.x_start)), .stride_i(PlaceBits'(dot_i.x_step)),
      .position_o(pixel_x), .size_o(), .last_o(last_column)
  );
  takt_loop #(.CountBits(CountBits), .Bits(PlaceBits), .Saturates(1)) u_rows (
      .clk_i, .start_i, .step_i(pixel_q && last_column),
      .mark_i(pixels_end && last_phase), .back_i(pixels_end && !last_phase),
      .count_i(dot_i.rows), .first_i(place(dot_i.y_start)), .stride_i(PlaceBits'(dot_i.y_step)),
      .position_o(pixel_y), .size_o(), .last_o(last_image_row)
  );
  takt_counter #(.Bits(BlockBits)) u_block_pixels (
      .clk_i, .restart_i(start_i || pixels_end), .step_i(pixel_q),
      .count_i(BlockBits'(dot_i.block_pixels)), .last_o(block_full)
  );
  takt_counter #(.Bits(BlockBits)) u_block_groups (
      .clk_i, .restart_i(start_i || step_end), .step_i(phase_end),
      .count_i(BlockBits'(dot_i.block_groups)), .last_o(groups_full)
  );
  takt_loop #(.CountBits(LaneBits), .Step(Threads), .Bits(AddressBits)) u_channels (
      .clk_i, .start_i, .step_i(phase_end), .mark_i(channels_end), .back_i(step_end && !channels_end),
      .count_i(LaneBits'(dot_i.channels) << wide_i), .first_i(AddressBits'(0)),
      .stride_i(AddressBits'(Threads * ElementBytes)),
      .position_o(channel_o), .size_o(lanes), .last_o(last_channels)
  );
  takt_loop #(.CountBits(LaneBits), .Step(Taps), .Bits(PlaceBits), .Saturates(1)) u_elements (
      .clk_i, .start_i, .step_i(step_end), .mark_i(1'b0), .back_i(1'b0),
      .count_i(LaneBits'(dot_i.run_length) << wide_i), .first_i(PlaceBits'(0)),
      .stride_i(PlaceBits'(Taps * ElementBytes)),
      .position_o(element_x), .size_o(taps), .last_o(last_elements)
  );
  takt_loop #(.CountBits(CountBits), .Bits(PlaceBits), .Saturates(1)) u_runs (
      .clk_i, .start_i, .step_i(step_end && run_ends), .mark_i(1'b0), .back_i(1'b0),
      .count_i(dot_i.runs), .first_i(PlaceBits'(0)), .stride_i(PlaceBits'(dot_i.run_step)),
      .position_o(run_x), .size_o(), .last_o(last_run)
  );
  takt_loop #(.CountBits(CountBits), .Bits(PlaceBits), .Saturates(1)) u_kernel_rows (
      .clk_i, .start_i, .step_i(step_end && run_ends && last_run), .mark_i(1'b0), .back_i(1'b0),
      .count_i(dot_i.kernel_rows), .first_i(PlaceBits'(0)),
      .stride_i(PlaceBits'(dot_i.kernel_row_step)),
      .position_o(kernel_y), .size_o(), .last_o(last_kernel_row)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // Both bytes of a 16-bit input meet the same row, which is therefore named twice.
  takt_cursor #(.Bits(AddressBits)) u_weights (
      .clk_i, .restart_i(start_i || (rows_end && last_phase)),
      .step_i(row_q && row_stored_o && (!wide_i || tap_q[0])),
      .mark_i(start_i || (rows_end && last_group)), .back_i(rows_end && !last_group),
      .first_i(dot_i.weights), .next_i(row_address_o + dot_i.weight_stride), .value_o(row_address_o)
  );

  takt_drain_pacer #(
      .Threads(Threads), .Requantisers(Requantisers), .Accumulators(Accumulators), .LongestWait(LongestWait)
  ) u_pacer (
      .clk_i, .start_i, .first_wait_i, .sum_ends_i(pixel_q && last_step), .lanes_i(lanes), .pass_shift_i,
      .block_end_i(block_end_o), .drained_o(drained)
  );
endmodule
