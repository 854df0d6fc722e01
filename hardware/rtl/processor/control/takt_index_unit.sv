// INDEX, which stands between the load unit and its sequencer. It has the load unit read four bytes
// into no scratchpad, checks them against the table's size, and multiplies them by its stride, a bit
// a cycle. An index outside the table raises outside_o, and the instruction never ends.
`default_nettype none

module takt_index_unit (
    input  wire                                  clk_i,
    input  wire                                  rst_i,
    input  wire                                  is_index_i,   // the sequencer's instruction
    /* verilator lint_off UNUSEDSIGNAL */  // the high bits of count
    input  wire takt_pkg::index_t                index_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire                                  start_i,
    output takt_pkg::transfer_t                  transfer_o,   // for the load unit to run
    input  wire                                  arrival_i,
    input  wire  [        takt_pkg::BusBits-1:0] filled_i,     // a cycle after arrival_i
    input  wire                                  read_i,       // the load unit has ended something
    output logic                                 reading_o,    // and that would be the index
    output logic                                 done_o,
    output logic                                 outside_o,
    output logic [takt_pkg::DramAddressBits-1:0] offset_o
);
  localparam int BusBits = takt_pkg::BusBits;
  localparam int Bits = takt_pkg::IndexValueBits;
  localparam int StepBits = $clog2(Bits + 1);

  logic [31:0] value_q, arrived;
  logic [StepBits-1:0] steps_q;
  logic arrived_q, wraps_q, checks_q;

  wire [31:0] count = 32'(index_i.count[Bits-1:0]);

  always_comb begin
    transfer_o = '0;
    transfer_o.memory = takt_pkg::SelectorBits'(takt_pkg::MemoryCount);
    transfer_o.bytes = takt_pkg::AddressBits'(4);
    transfer_o.rows = takt_pkg::CountBits'(1);
    transfer_o.planes = takt_pkg::CountBits'(1);
    transfer_o.far_address = index_i.far_address;
  end

  if (BusBits > 32) begin : g_wide
    takt_select_tree #(.Width(32), .Count(BusBits / 32)) u_word (
        .words_i(filled_i), .index_i(index_i.far_address[$clog2(BusBits/8)-1:2]), .word_o(arrived)
    );
  end else begin : g_narrow
    assign arrived = 32'({filled_i, value_q} >> BusBits);
  end

  always_ff @(posedge clk_i) begin
    if (start_i) reading_o <= is_index_i;
    if (read_i) reading_o <= start_i && is_index_i;
    arrived_q <= arrival_i;
    wraps_q <= reading_o && read_i;
    checks_q <= wraps_q;
    done_o <= steps_q == StepBits'(1);
    if (reading_o && arrived_q) value_q <= arrived;
    if (wraps_q && index_i.wraps && value_q[31]) value_q <= value_q + count;
    if (checks_q) begin
      outside_o <= value_q >= count;
      steps_q <= value_q >= count ? '0 : StepBits'(Bits);
      offset_o <= '0;
    end
    if (steps_q != '0) begin
      offset_o <= (offset_o << 1) + (value_q[Bits-1] ? index_i.stride : '0);
      value_q <= value_q << 1;
      steps_q <= steps_q - 1'b1;
    end
    if (rst_i) {reading_o, wraps_q, checks_q, done_o, outside_o, steps_q, offset_o} <= '0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i && start_i) assert (steps_q == '0 && !outside_o) else $error("a transfer starts before its offset is known");
  end
`endif
endmodule
