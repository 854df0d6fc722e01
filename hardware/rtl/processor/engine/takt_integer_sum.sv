// One thread's adder in takt_accumulators: its term plus its sum from either bank, a cycle later.
// With Maxima it can give the larger of the two instead, which has nine bits.
`default_nettype none

module takt_integer_sum #(
    parameter int Bits = 32,
    parameter bit Maxima = 0
) (
    input  wire               clk_i,
    input  wire               valid_i,
    input  wire               first_i,    // there is no sum yet
    input  wire               bank_i,
    input  wire               maximum_i,
    input  wire  [2*Bits-1:0] banks_i,
    input  wire  [  Bits-1:0] term_i,
    input  wire               carry_i,
    output wire               carry_o,
    output logic [  Bits-1:0] sum_o
);
  // A maximum is kept with a second sign bit. The adder then gives term - old - 1 without overflow.
  localparam int Compared = 10;

  wire [Bits-1:0] old = first_i ? '0 : bank_i ? banks_i[Bits+:Bits] : banks_i[0+:Bits];
  wire [Bits-1:0] inverted = Bits'({Compared{Maxima && maximum_i}});
  // Written as the subtraction of a complement. The carry chain then takes term_i as it is, and the choice
  // of the old sum shares each bit's LUT. Synthesis may swap the operands of a sum, which doubles the LUTs.
  wire [Bits-1:0] sum;
  wire borrow, unused_bit;
  assign {borrow, sum, unused_bit} = {1'b0, term_i, carry_i} - {1'b0, ~(old ^ inverted), 1'b1};
  assign carry_o = !borrow;

  if (Maxima) begin : g_maxima
    wire keeps_old = maximum_i && !first_i && sum[Compared-1];
    wire [Compared-1:0] low;
    takt_select #(.Width(Compared), .Count(4)) u_low (
        .words_i({banks_i[Bits+:Compared], banks_i[0+:Compared], term_i[Compared-1:0], sum[Compared-1:0]}),
        .index_i({keeps_old, keeps_old ? bank_i : maximum_i}), .word_o(low)
    );
    always_ff @(posedge clk_i) if (valid_i) sum_o <= {sum[Bits-1:Compared], low};
  end else begin : g_sums
    always_ff @(posedge clk_i) if (valid_i) sum_o <= sum;
  end
endmodule
