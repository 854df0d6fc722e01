// Threads sums of Taps int8 products, added in the multipliers' own cascades. A matrix arrives as Taps
// rows in consecutive cycles, and meets the inputs from the cycle after its last row on. An input that
// is not present counts as padding_i. The sums come ChainLength + log2(Chains) + 4 cycles after it, or
// one more with PackedRows.
//
// A packed matrix is announced in the same way, but as PackedRows rows. Their bytes and row_present_i come
// PackedLag cycles behind, so that it is resident at the same time as any other.
`default_nettype none
module takt_cascade_array #(
    parameter int Threads = 2,
    parameter int Taps = 1,
    parameter int ChainLength = 1,
    parameter int PackedRows = 0,  // 0 if it takes no packed weights
    parameter int PackedLag = 0
) (
    input  wire                  clk_i,
    input  wire                  rst_i,
    input  wire                  row_valid_i,
    input  wire                  packed_i,
    input  wire [           1:0] row_present_i,  // else the even or the odd tap's weights are zeros
    input  wire                  last_row_i,
    input  wire [ Threads*8-1:0] row_i,
    input  wire [      Taps-1:0] present_i,
    input  wire [           7:0] padding_i,
    input  wire [    Taps*8-1:0] inputs_i,
    output wire [Threads*32-1:0] sums_o
);
  localparam int Pairs = (Threads + 1) / 2;
  localparam bit Unpacks = PackedRows > 0;
  localparam int UnpackCycles = Unpacks ? 1 : 0;
  localparam int Pulses = Taps + ChainLength + UnpackCycles;

  // One pulse for each matrix runs along the taps to load them, and then along a chain to swap them.
  logic between_matrices_q;
  logic [Pulses-1:0] pulse_q;
  always_ff @(posedge clk_i) begin
    pulse_q <= {pulse_q[Pulses-2:0], row_valid_i && between_matrices_q};
    if (row_valid_i) between_matrices_q <= last_row_i;
    if (rst_i) {pulse_q, between_matrices_q} <= {Pulses'(0), 1'b1};
  end

  logic [Taps-1:0] load;
  logic [1:0] absent;
  wire takes_highest, takes_spacing;
  if (Unpacks) begin : g_unpacks
    localparam int FirstCodes = PackedLag + PackedRows - (Taps + 1) / 2;
    always_ff @(posedge clk_i) begin
      for (int t = 0; t < Taps; t++) load[t] <= packed_i ? pulse_q[FirstCodes+t/2] : pulse_q[t];
      absent <= ~row_present_i;
    end
    assign takes_highest = !packed_i || pulse_q[PackedLag-1];
    assign takes_spacing = pulse_q[PackedLag];
  end else begin : g_bytes
    always_comb {load, absent} = {pulse_q[Taps-1:0], ~row_present_i};
    assign {takes_highest, takes_spacing} = '0;
  end

  wire [Taps-1:0] swap;
  wire [Taps*8-1:0] skewed;
  for (genvar t = 0; t < Taps; t++) begin : g_tap
    // A short last chain starts late, so that all end together.
    localparam int End = (t / ChainLength + 1) * ChainLength;
    localparam int Skew = t % ChainLength + (End > Taps ? End - Taps : 0) + UnpackCycles;
    wire unused_valid;
    takt_delay #(.Width(8), .Cycles(Skew + 1)) u_skew (
        .clk_i, .rst_i, .valid_i(1'b0), .data_i(present_i[t] ? inputs_i[t*8+:8] : padding_i),
        .valid_o(unused_valid), .data_o(skewed[t*8+:8])
    );
    assign swap[t] = pulse_q[Taps+Skew];
  end

  wire [Pairs*16-1:0] weights = (Pairs * 16)'(row_i);
  wire [Pairs*64-1:0] sums;
  for (genvar p = 0; p < Pairs; p++) begin : g_pair
    takt_thread_pair #(.Taps(Taps), .ChainLength(ChainLength), .Unpacks(Unpacks)) u_pair (
        .clk_i, .bytes_i(!packed_i), .takes_highest_i(takes_highest), .takes_spacing_i(takes_spacing), .absent_i(absent),
        .weights_i(weights[p*16+:16]), .load_i(load), .swap_i(swap), .inputs_i(skewed), .sums_o(sums[p*64+:64])
    );
  end
  assign sums_o = sums[Threads*32-1:0];
  wire unused = ^sums[Pairs*64-1-:32];

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i && !between_matrices_q) assert (row_valid_i) else $error("a matrix has a gap between its rows");
  end
`endif
endmodule
