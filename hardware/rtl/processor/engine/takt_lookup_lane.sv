// One lane's copy of the drain's table. entry_o is x_i's byte in a table of bytes, two cycles later.
// With adds_i, sum_o is x_i's first word plus residual_i's second word, rounded to a whole number,
// offset and clamped, five cycles later. Ties go away from zero, or to even. The settings are steady.
`default_nettype none
module takt_lookup_lane #(
    parameter bit Residual = 0,
    parameter int EntryBits = Residual ? 64 : 32
) (
    input  wire                  clk_i,
    input  wire                  write_i,
    input  wire  [          7:0] write_index_i,
    input  wire  [EntryBits-1:0] write_words_i,
    input  wire                  adds_i,
    input  wire                  to_even_i,
    input  wire  [          8:0] zero_i,
    input  wire  [          8:0] lowest_i,
    input  wire  [          8:0] highest_i,
    input  wire  [          7:0] x_i,
    input  wire  [          7:0] residual_i,
    output wire  [          7:0] entry_o,
    output logic [          7:0] sum_o
);
  localparam int Fraction = takt_pkg::TableFractionBits;
  localparam int RowBits = $clog2(Residual ? takt_pkg::TableEntries : takt_pkg::ByteTableEntries);
  localparam int WholeBits = 34 - Fraction;

  (* no_rw_check *) logic [31:0] firsts[2**RowBits];
  logic [31:0] read_first_q, first_q;
  logic [1:0] read_byte_q, byte_q;
  wire [RowBits-1:0] row = RowBits'(adds_i ? x_i : x_i & 8'(takt_pkg::ByteTableEntries - 1));
  always_ff @(posedge clk_i) begin
    {first_q, byte_q} <= {read_first_q, read_byte_q};
    read_first_q <= firsts[row];
    read_byte_q <= x_i[7:6];
    if (write_i) firsts[write_index_i[RowBits-1:0]] <= write_words_i[31:0];
  end
  takt_select #(.Width(8), .Count(4)) u_byte (.words_i(first_q), .index_i(byte_q), .word_o(entry_o));

  if (Residual) begin : g_residual
    (* no_rw_check *) logic [31:0] seconds[2**RowBits];
    logic [31:0] read_second_q, second_q;
    logic [32:0] sum_q;
    logic [WholeBits-1:0] total_q;

    wire rounds_up = sum_q[Fraction-1] && ((to_even_i ? sum_q[Fraction] : !sum_q[32]) || sum_q[Fraction-2:0] != '0);
    wire [WholeBits-1:0] lowest = {{(WholeBits - 9) {lowest_i[8]}}, lowest_i};
    wire [WholeBits-1:0] highest = {{(WholeBits - 9) {highest_i[8]}}, highest_i};

    always_ff @(posedge clk_i) begin
      if ($signed(total_q) > $signed(highest)) sum_o <= highest_i[7:0];
      else sum_o <= $signed(total_q) < $signed(lowest) ? lowest_i[7:0] : total_q[7:0];
      // The lowest bit carries the rounding in.
      total_q <= WholeBits'(({sum_q[32], sum_q[32:Fraction], 1'b1} +
                             {{(WholeBits - 9) {zero_i[8]}}, zero_i, rounds_up}) >> 1);
      sum_q <= {first_q[31], first_q} + {second_q[31], second_q};
      second_q <= read_second_q;
      read_second_q <= seconds[residual_i];
      if (write_i) seconds[write_index_i] <= write_words_i[63:32];
    end
  end else begin : g_table_only
    assign sum_o = '0;
    wire unused = ^{write_index_i, to_even_i, zero_i, lowest_i, highest_i, residual_i};
  end
endmodule
