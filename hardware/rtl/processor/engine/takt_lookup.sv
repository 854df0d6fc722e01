// The end of a drain with a table. Results go to a last register directly, through the table, or
// through the table and the addition of a residual, as dot_i.lookup says. Their tag goes with them, and
// residuals_i comes with results_i. load_i replaces the table from the parameters scratchpad.
`default_nettype none
module takt_lookup #(
    parameter int Lanes = 1,
    parameter bit Residual = 0,
    parameter int RecordBytes = 16,
    parameter int TagBits = 1,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                           clk_i,
    input  wire                           rst_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire takt_pkg::dot_t           dot_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire                           load_i,
    output wire                           records_read_o,
    output wire [        AddressBits-1:0] records_address_o,
    input  wire [Lanes*RecordBytes*8-1:0] records_i,
    input  wire                           valid_i,
    input  wire [            TagBits-1:0] tag_i,
    input  wire [            Lanes*8-1:0] results_i,
    input  wire [            Lanes*8-1:0] residuals_i,
    output logic                          valid_o,
    output logic [           TagBits-1:0] tag_o,
    output logic [           Lanes*8-1:0] results_o
);
  localparam int EntryBits = Residual ? 64 : 32;

  logic looks_up_q, adds_q;
  wire write;
  wire [7:0] write_index;
  wire [EntryBits-1:0] write_words;
  takt_table_loader #(.Lanes(Lanes), .Bits(EntryBits), .RecordBytes(RecordBytes)) u_loader (
      .clk_i, .rst_i, .start_i(load_i), .table_i(dot_i.table_), .whole_i(adds_q),
      .read_o(records_read_o), .address_o(records_address_o), .records_i,
      .write_o(write), .index_o(write_index), .words_o(write_words)
  );

  wire [Lanes*8-1:0] entries, sums;
  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    takt_lookup_lane #(.Residual(Residual)) u_lane (
        .clk_i, .write_i(write), .write_index_i(write_index), .write_words_i(write_words),
        .adds_i(adds_q), .to_even_i(dot_i.rounding == takt_pkg::RoundingEven),
        .zero_i(dot_i.sum_zero), .lowest_i(dot_i.sum_lowest), .highest_i(dot_i.sum_highest),
        .x_i(results_i[n*8+:8]), .residual_i(residuals_i[n*8+:8]), .entry_o(entries[n*8+:8]), .sum_o(sums[n*8+:8])
    );
  end

  wire looked_up, added;
  wire [TagBits-1:0] looked_up_tag, added_tag;
  takt_delay #(.Width(TagBits), .Cycles(takt_pkg::TableCycles)) u_table_tag (
      .clk_i, .rst_i, .valid_i(valid_i && looks_up_q), .data_i(tag_i), .valid_o(looked_up), .data_o(looked_up_tag)
  );
  takt_delay #(.Width(TagBits), .Cycles(takt_pkg::ResidualCycles)) u_sum_tag (
      .clk_i, .rst_i, .valid_i(looked_up && adds_q), .data_i(looked_up_tag), .valid_o(added), .data_o(added_tag)
  );

  always_ff @(posedge clk_i) begin
    if (adds_q) {valid_o, tag_o, results_o} <= {added, added_tag, sums};
    else if (looks_up_q) {valid_o, tag_o, results_o} <= {looked_up, looked_up_tag, entries};
    else {valid_o, tag_o, results_o} <= {valid_i, tag_i, results_i};
    if (rst_i) valid_o <= 1'b0;
    looks_up_q <= dot_i.lookup != takt_pkg::LookupNone;
    adds_q <= Residual && dot_i.lookup == takt_pkg::LookupResidual;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) if (!rst_i && write) assert (!valid_i) else $error("the table changes under a result");
`endif
endmodule
