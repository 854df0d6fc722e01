// WINDOW's products: each lane's nine-bit input times its own weight, a cycle after valid_i. While the
// first lanes are lent to ROW, they multiply its operands instead, in every cycle.
`default_nettype none

module takt_byte_lanes #(
    parameter int Lanes = 1,
    parameter bit Lends = 0,
    parameter int Lent = takt_pkg::LentLanes,
    parameter int FactorBits = takt_pkg::RowFactorBits
) (
    input  wire                        clk_i,
    input  wire                        lent_i,
    input  wire  [         Lent*9-1:0] lent_inputs_i,
    input  wire  [Lent*FactorBits-1:0] lent_factors_i,
    input  wire                        row_valid_i,
    input  wire  [       Lanes*32-1:0] row_i,
    input  wire                        valid_i,
    input  wire  [       Lanes*32-1:0] inputs_i,
    output logic [       Lanes*32-1:0] products_o
);
  localparam int Shared = Lends ? Lent : 0;
  logic [Lanes*32-1:0] weights_q;

  function automatic [31:0] times(input signed [8:0] a, input signed [8:0] b);
    logic signed [17:0] product;
    product = a * b;
    times   = {{14{product[17]}}, product};
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      for (int n = Shared; n < Lanes; n++) products_o[n*32+:32] <= times(inputs_i[n*32+:9], weights_q[n*32+:9]);
    end
    if (row_valid_i) weights_q <= row_i;
  end

  for (genvar n = 0; n < Shared; n++) begin : g_shared
    wire signed [8:0] x = lent_i ? lent_inputs_i[n*9+:9] : inputs_i[n*32+:9];
    wire signed [FactorBits-1:0] factor =
        lent_i ? lent_factors_i[n*FactorBits+:FactorBits] : {{(FactorBits - 9) {weights_q[n*32+8]}}, weights_q[n*32+:9]};
    always_ff @(posedge clk_i) if (valid_i || lent_i) products_o[n*32+:32] <= x * factor;
  end
  wire unused = ^{lent_i, lent_inputs_i, lent_factors_i, inputs_i, weights_q};
endmodule
