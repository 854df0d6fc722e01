// The array of an engine without cascades. It takes the zero points off the scratchpads' elements, and
// hands them to the multipliers of the engine's type. Its ports keep takt_cascade_array's times.
`default_nettype none
module takt_tree_array #(
    parameter int Threads = 1,
    parameter int Taps = 1,
    parameter bit Float = 0,
    parameter bit PerLane = 0,
    parameter bit Wide = 0,
    parameter bit Sums = 1,
    parameter bit Lends = 0,
    parameter int ElementBits = Float ? 32 : 8,
    parameter int Inputs = PerLane ? Threads : Taps
) (
    input  wire                           clk_i,
    input  wire                           rst_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each kind of array takes its own part of these
    input  wire takt_pkg::dot_t           dot_i,
    input  wire takt_pkg::loan_t          loan_i,
    input  wire                           wide_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire                           maximum_i,
    input  wire                           weighs_i,
    input  wire [                   31:0] empty_i,  // what padding counts as
    input  wire                           row_valid_i,
    input  wire                           row_present_i,
    input  wire                           last_row_i,
    input  wire [Threads*ElementBits-1:0] row_i,
    input  wire                           valid_i,
    input  wire [               Taps-1:0] present_i,
    input  wire [ Inputs*ElementBits-1:0] inputs_i,
    output wire [         Threads*32-1:0] sums_o
);
  wire inputs_valid, weights_valid;
  wire [Inputs*32-1:0] inputs;
  takt_engine_operands #(.Lanes(Inputs), .ElementBits(ElementBits)) u_inputs (
      .clk_i, .rst_i, .valid_i, .elements_i(inputs_i),
      .present_i({(Inputs / Taps) {present_i}}), .absent_i(empty_i), .type_i(dot_i.input_type),
      .zero_i(maximum_i ? 9'd0 : dot_i.input_zero), .valid_o(inputs_valid), .operands_o(inputs)
  );

  // Rows beyond the run are zeros, since zero times a stray NaN is not zero. A plain sum or a
  // maximum weighs by one.
  logic last_row_q;
  wire [Threads*32-1:0] weights;
  always_ff @(posedge clk_i) last_row_q <= last_row_i;
  takt_engine_operands #(.Lanes(Threads), .ElementBits(ElementBits)) u_weights (
      .clk_i, .rst_i, .valid_i(row_valid_i), .elements_i(row_i),
      .present_i({Threads{row_present_i && weighs_i}}), .absent_i(weighs_i ? 32'd0 : Float ? 32'h3f800000 : 32'd1),
      .type_i(dot_i.weight_type), .zero_i(dot_i.weight_zero), .valid_o(weights_valid), .operands_o(weights)
  );

  if (!Sums) begin : g_no_products
    wire unused_valid;
    takt_pipe #(.Width(Threads * 32), .Cycles(Float ? takt_pkg::FloatMultiplyCycles : 1)) u_wait (
        .clk_i, .rst_i, .valid_i(inputs_valid), .data_i(inputs), .valid_o(unused_valid), .data_o(sums_o)
    );
    wire unused = ^{weights_valid, last_row_q, weights};
  end else if (Float) begin : g_float
    takt_float_array #(.Threads(Threads), .Taps(Taps), .PerLane(PerLane)) u_array (
        .clk_i, .rst_i, .row_valid_i(weights_valid), .last_row_i(last_row_q), .row_i(weights),
        .valid_i(inputs_valid), .inputs_i(inputs), .sums_o
    );
  end else if (PerLane) begin : g_byte_lanes
    takt_byte_lanes #(.Lanes(Threads), .Lends(Lends)) u_array (
        .clk_i, .lent_i(loan_i.lent), .lent_inputs_i(loan_i.inputs), .lent_factors_i(loan_i.factors),
        .row_valid_i(weights_valid), .row_i(weights),
        .valid_i(inputs_valid), .inputs_i(inputs), .products_o(sums_o)
    );
    wire unused = last_row_q;
  end else begin : g_bytes
    takt_byte_array #(.Threads(Threads), .Taps(Taps), .Wide(Wide)) u_array (
        .clk_i, .rst_i, .wide_i, .row_valid_i(weights_valid), .last_row_i(last_row_q), .row_i(weights),
        .valid_i(inputs_valid), .inputs_i(inputs), .sums_o
    );
  end
endmodule
