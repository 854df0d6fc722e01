// Deals read bursts to the ports in turn, and returns them in order as whole bus words. It has room
// for every outstanding burst.
//
// The buffer has a bank for each lane of a word. In cycle t, port p may write only bank
// (t + p) mod Ports, so no two collide and a burst without gaps waits only for its first beat. A
// burst's first word leaves three cycles after its last beat came, at the earliest.
`default_nettype none

module takt_read_ports (
    input  wire                                 clk_i,
    input  wire                                 rst_i,
    input  wire  [$clog2(takt_pkg::Ports)-1:0]  phase_i,
    // The core's side.
    input  wire                                 address_valid_i,
    output logic                                address_ready_o,
    input  wire                                 is_load_i,
    input  wire  [   takt_pkg::LengthBits-1:0]  length_i,
    output logic                                word_valid_o,
    output logic                                word_is_load_o,
    output logic                                word_last_o,
    output logic                                word_failed_o,
    output logic [      takt_pkg::BusBits-1:0]  word_o,
    // The ports' side.
    output logic [        takt_pkg::Ports-1:0]  arvalid_o,
    input  wire  [        takt_pkg::Ports-1:0]  arready_i,
    input  wire  [        takt_pkg::Ports-1:0]  rvalid_i,
    output logic [        takt_pkg::Ports-1:0]  rready_o,
    input  wire  [      takt_pkg::BusBits-1:0]  rdata_i,
    input  wire  [        takt_pkg::Ports-1:0]  rfailed_i,
    input  wire  [        takt_pkg::Ports-1:0]  rlast_i
);
  localparam int Ports = takt_pkg::Ports;
  localparam int LaneBits = $clog2(Ports);
  localparam int PortBits = takt_pkg::PortBits;
  localparam int LengthBits = takt_pkg::LengthBits;
  localparam int PortBursts = takt_pkg::Outstanding / Ports;
  localparam int SlotBits = PortBursts > 1 ? $clog2(PortBursts) : 1;
  // A row of the buffer is a slot, a port and a word.
  localparam int RowBits = SlotBits + LaneBits + LengthBits;
  localparam int BeatBits = RowBits + 1 + PortBits;

  logic [LaneBits-1:0] asking_q;
  wire asks = address_valid_i && address_ready_o;
  assign arvalid_o = Ports'(address_valid_i) << asking_q;
  assign address_ready_o = arready_i[asking_q];

  logic [SlotBits-1:0] oldest_slot_q;
  logic [LaneBits-1:0] oldest_port_q;
  logic [LengthBits-1:0] word_q, length;
  logic [Ports-1:0] has_burst, failed;
  logic is_load, described;
  wire sends = has_burst[oldest_port_q];
  wire sends_last = sends && word_q == length;
  assign word_failed_o = failed != '0;

  always_ff @(posedge clk_i) begin
    if (asks) asking_q <= asking_q + 1'b1;
    if (sends) word_q <= sends_last ? '0 : word_q + 1'b1;
    if (sends_last) {oldest_slot_q, oldest_port_q} <= {oldest_slot_q, oldest_port_q} + 1'b1;
    {word_valid_o, word_is_load_o, word_last_o} <= {sends, is_load, sends_last};
    if (rst_i) {asking_q, word_q, oldest_slot_q, oldest_port_q, word_valid_o} <= '0;
  end

  takt_fifo #(
      .Width(1 + LengthBits),
      .Depth(takt_pkg::Outstanding)
  ) u_bursts (
      .clk_i,
      .rst_i,
      .push_i (asks),
      .data_i ({is_load_i, length_i}),
      .pop_i  (sends_last),
      .valid_o(described),
      .data_o ({is_load, length})
  );

  wire [Ports-1:0] takes = rvalid_i & rready_o;
  logic [Ports*BeatBits-1:0] beats;

  for (genvar port = 0; port < Ports; port++) begin : g_port
    logic [SlotBits-1:0] slot_q;
    logic [LengthBits-1:0] filled_q;
    logic [LaneBits-1:0] lane_q;
    logic [SlotBits:0] whole_q;  // bursts in the buffer
    logic ended_q;

    assign rready_o[port] = lane_q == phase_i + LaneBits'(port);
    assign has_burst[port] = whole_q != '0;
    assign beats[port*BeatBits+:BeatBits] = {
      slot_q, LaneBits'(port), filled_q, rfailed_i[port], rdata_i[port*PortBits+:PortBits]
    };
    wire leaves = sends_last && oldest_port_q == LaneBits'(port);

    always_ff @(posedge clk_i) begin
      if (takes[port]) {filled_q, lane_q} <= rlast_i[port] ? '0 : {filled_q, lane_q} + 1'b1;
      if (takes[port] && rlast_i[port]) slot_q <= slot_q + 1'b1;
      ended_q <= takes[port] && rlast_i[port];
      if (ended_q != leaves) whole_q <= ended_q ? whole_q + 1'b1 : whole_q - 1'b1;
      if (rst_i) {slot_q, filled_q, lane_q, whole_q, ended_q} <= '0;
    end

`ifndef SYNTHESIS
    always @(posedge clk_i) begin
      if (!rst_i && takes[port]) begin
        assert (32'(whole_q) < PortBursts) else $error("a port returns more bursts than it has slots for");
        if (rlast_i[port]) assert (&lane_q) else $error("a burst ends inside a bus word");
      end
    end
`endif
  end

  for (genvar lane = 0; lane < Ports; lane++) begin : g_bank
    // A slot is read only when it is whole, and written again only after that.
    (* no_rw_check *) logic [PortBits:0] rows[2**RowBits];
    logic [BeatBits-1:0] beat, beat_q;
    logic [PortBits:0] read_q;
    logic write_q;

    wire [LaneBits-1:0] port = LaneBits'(lane) - phase_i;
    takt_select #(
        .Width(BeatBits),
        .Count(Ports)
    ) u_beat (
        .words_i(beats),
        .index_i(port),
        .word_o (beat)
    );
    assign {failed[lane], word_o[lane*PortBits+:PortBits]} = read_q;

    always_ff @(posedge clk_i) begin
      write_q <= takes[port];
      beat_q  <= beat;
      if (write_q) rows[beat_q[PortBits+1+:RowBits]] <= beat_q[PortBits:0];
      if (sends) read_q <= rows[{oldest_slot_q, oldest_port_q, word_q}];
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && sends) assert (described) else $error("a port returned a burst that no one asked for");
  end
`else
  wire unused_described = described;
`endif
endmodule
