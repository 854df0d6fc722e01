// ROW's lanes. A step's terms come takt_pkg::RowTermCycles after its bytes and words. The multipliers
// are WINDOW's, which answer in a cycle. Each lane has a copy of the table.
`default_nettype none

module takt_row_terms #(
    parameter int Lanes = 1,
    parameter int FactorBits = takt_pkg::RowFactorBits
) (
    input  wire                         clk_i,
    input  wire                         rst_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire takt_pkg::row_t         row_i,
    input  wire  [                31:0] a_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire  [                31:0] b_i,
    input  wire                         valid_i,
    input  wire  [ $clog2(Lanes+1)-1:0] count_i,  // of lanes within the row; a cycle after valid_i
    input  wire  [         Lanes*8-1:0] x_i,
    input  wire  [         Lanes*8-1:0] w_i,
    input  wire                         table_write_i,
    input  wire  [                 8:0] table_index_i,
    input  wire  [                31:0] table_word_i,
    output logic [         Lanes*9-1:0] inputs_o,
    output logic [Lanes*FactorBits-1:0] factors_o,
    input  wire  [        Lanes*32-1:0] products_i,
    output logic [        Lanes*32-1:0] terms_o
);
  logic affine_q, multiplies_q, looks_up_q, sums_q, maximum_q, x_signed_q, other_signed_q;
  logic [8:0] other_zero_q;
  wire multiplies = row_i.term == takt_pkg::TermProduct;
  always_ff @(posedge clk_i) begin
    affine_q <= row_i.term == takt_pkg::TermAffine;
    multiplies_q <= multiplies;
    looks_up_q <= row_i.term == takt_pkg::TermEntry;
    sums_q <= row_i.result == takt_pkg::ResultSum;
    maximum_q <= row_i.result == takt_pkg::ResultMaximum;
    x_signed_q <= row_i.x_type == takt_pkg::TypeInt8;
    other_signed_q <= (multiplies ? row_i.w_type : row_i.x_type) == takt_pkg::TypeInt8;
    other_zero_q <= multiplies ? row_i.w_zero : row_i.x_zero;
  end

  logic [3:0] valid_q;
  logic [FactorBits-1:0] a_q;
  logic [31:0] b_q, early_offset_q, middle_offset_q, offset_q;
  logic [$clog2(Lanes+1)-1:0] early_count_q, count_q;
  logic [Lanes-1:0] absent_q;
  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[2:0], valid_i};
    if (valid_i) {a_q, b_q} <= {a_i[FactorBits-1:0], b_i};
    if (valid_q[0]) {early_offset_q, early_count_q} <= {affine_q ? b_q : 32'd0, count_i};
    if (valid_q[1]) {middle_offset_q, count_q} <= {early_offset_q, early_count_q};
    if (valid_q[2]) {offset_q, absent_q} <= {middle_offset_q, {Lanes{1'b1}} << count_q};
  end

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    (* no_rw_check *) logic [31:0] words[takt_pkg::RowTableWords];
    logic [8:0] x_q, other_q;
    logic [7:0] index_q;
    logic [31:0] read_entry_q, entry_q, product_q;
    wire [7:0] x = x_i[n*8+:8];
    wire [7:0] other = !multiplies_q ? x : row_i.w_repeats ? w_i[7:0] : w_i[n*8+:8];

    always_ff @(posedge clk_i) begin
      // The smallest of nine bits leaves a maximum as it is.
      if (absent_q[n]) terms_o[n*32+:32] <= {23'd0, maximum_q, 8'd0};
      else if (valid_q[3]) terms_o[n*32+:32] <= offset_q + (looks_up_q ? entry_q : product_q);
      if (valid_q[2]) {entry_q, product_q} <= {read_entry_q, products_i[n*32+:32]};
      if (valid_q[1]) read_entry_q <= words[{sums_q, index_q}];
      if (table_write_i) words[table_index_i] <= table_word_i;
      if (valid_q[0]) begin
        inputs_o[n*9+:9] <= x_q;
        factors_o[n*FactorBits+:FactorBits] <= affine_q ? a_q : {{(FactorBits - 9) {other_q[8]}}, other_q};
        index_q <= b_q[7:0] - x_q[7:0];
      end
      if (valid_i) begin
        x_q <= {x_signed_q && x[7], x} - row_i.x_zero;
        other_q <= {other_signed_q && other[7], other} - other_zero_q;
      end
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i && table_write_i) assert (!valid_q[1]) else $error("ROW's table changes under a look-up");
`endif
endmodule
