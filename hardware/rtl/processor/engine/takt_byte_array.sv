// Threads sums of Taps products of nine-bit operands. Two threads share a 27 x 9 multiplier: their
// weights lie 18 bits apart, which leaves room to add two products before the halves are parted.
// The sums come 2 + log2(ceil(Taps / 2)) cycles after valid_i, and one later if Wide.
//
// With wide_i, even and odd taps are the low and high bytes of inputs, even and odd threads those
// of weights, and each pair of threads gives one 64-bit sum.
`default_nettype none

module takt_byte_array #(
    parameter int Threads = 2,
    parameter int Taps = 1,
    parameter bit Wide = 0
) (
    input  wire                   clk_i,
    input  wire                   rst_i,
    input  wire                   wide_i,
    input  wire                   row_valid_i,
    input  wire                   last_row_i,
    input  wire  [Threads*32-1:0] row_i,
    input  wire                   valid_i,
    input  wire  [   Taps*32-1:0] inputs_i,
    output logic [Threads*32-1:0] sums_o
);
  localparam int Pairs = (Threads + 1) / 2;
  // The tree adds its upper rows to its lower ones. If Wide, a row is an even tap and an odd one.
  localparam int Rows = Wide ? Taps / 2 : Taps;
  localparam int RowPairs = Wide ? 2 * Pairs : Pairs;
  localparam int Leaves = (Rows + 1) / 2;
  localparam int Levels = $clog2(Leaves);
  localparam int Stages = Levels + 3;

  function automatic [35:0] times(input signed [26:0] weights, input signed [8:0] x);
    logic signed [35:0] product;
    product = weights * x;
    times   = product;
  endfunction

  // Adding 2^17 keeps the low half from borrowing; inverting its top bit takes that away again.
  function automatic [63:0] parted(input [35:0] a, input [35:0] b);
    logic [35:0] sum;
    sum = a + b + 36'h20000;
    parted = {{14{sum[35]}}, sum[35:18], {15{!sum[17]}}, sum[16:0]};
  endfunction

  wire [Pairs*64-1:0] weights = (Pairs * 64)'(row_i);
  logic [Pairs*32-1:0] packed_row;
  always_comb begin
    for (int p = 0; p < Pairs; p++) begin
      packed_row[p*32+:32] = {5'd0, weights[p*64+32+:9] - 9'(weights[p*64+8]), {9{weights[p*64+8]}}, weights[p*64+:9]};
    end
  end

  wire [Taps*Pairs*32-1:0] matrix;
  takt_resident_matrix #(.Rows(Taps), .RowBits(Pairs * 32)) u_matrix (
      .clk_i, .valid_i(row_valid_i), .last_i(last_row_i), .row_i(packed_row), .matrix_o(matrix)
  );

  logic [Stages-1:0] valid_q;
  logic [Taps*Pairs*64-1:0] products_q;

  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[Stages-2:0], valid_i};
    if (valid_i) begin
      for (int t = 0; t < Taps; t++) begin
        for (int p = 0; p < Pairs; p++) begin
          products_q[(t*Pairs+p)*64+:64] <= 64'(times(matrix[(t*Pairs+p)*32+:27], inputs_i[t*32+:9]));
        end
      end
    end
  end

  for (genvar level = 0; level <= Levels; level++) begin : g_level
    localparam int Kept = ((Leaves - 1) >> level) + 1;
    localparam int Bits = 18 + level;
    logic [Kept*RowPairs*64-1:0] sums_q;

    if (level == 0) begin : g_packed
      localparam int Added = (Rows - Kept) * RowPairs;
      always_ff @(posedge clk_i) begin
        if (valid_q[0]) begin
          for (int i = 0; i < Added; i++) begin
            sums_q[i*64+:64] <= parted(products_q[i*64+:36], products_q[(i+Kept*RowPairs)*64+:36]);
          end
          for (int i = Added; i < Kept * RowPairs; i++) sums_q[i*64+:64] <= parted(products_q[i*64+:36], '0);
        end
      end
    end else begin : g_parted
      localparam int Lanes = Kept * RowPairs * 2;
      localparam int Added = (((Leaves - 1) >> (level - 1)) + 1 - Kept) * RowPairs * 2;
      wire [(Lanes+Added)*32-1:0] below = g_level[level-1].sums_q;
      always_ff @(posedge clk_i) begin
        if (valid_q[level]) begin
          for (int i = 0; i < Added; i++) begin
            sums_q[i*32+:32] <= 32'($signed(below[i*32+:Bits] + below[(i+Lanes)*32+:Bits]));
          end
          for (int i = Added; i < Lanes; i++) sums_q[i*32+:32] <= below[i*32+:32];
        end
      end
    end
  end

  wire [RowPairs*64-1:0] roots = g_level[Levels].sums_q;
  if (Wide) begin : g_wide
    logic [Threads*32-1:0] joined_q;

    function automatic [63:0] join_threads(input [31:0] low, input [31:0] high);
      logic [39:0] sum;
      sum = {{8{low[31]}}, low} + {high, 8'd0};
      join_threads = wide_i ? {{24{sum[39]}}, sum} : {high, low};
    endfunction

    always_ff @(posedge clk_i) begin
      if (valid_q[Levels+2]) begin
        for (int p = 0; p < Pairs; p++) sums_o[p*64+:64] <= join_threads(joined_q[p*64+:32], joined_q[p*64+32+:32]);
      end
      if (valid_q[Levels+1]) begin
        for (int n = 0; n < Threads; n++) begin
          joined_q[n*32+:32] <= roots[n*32+:32] +
              (roots[(Threads+n)*32+:32] << {wide_i, 3'd0});
        end
      end
    end
  end else begin : g_narrow
    assign sums_o = roots[Threads*32-1:0];
    wire unused = ^{wide_i, valid_q[Stages-1-:2], roots[Pairs*64-1-:32]};
  end
endmodule
