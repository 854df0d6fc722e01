// Sends each write burst through the port that its address picks, so that two writes to one address
// stay in order, and returns the responses in the order of the grants.
//
// A burst waits in a slot until it is whole. The buffer has a bank for each lane of a word, and in
// cycle t port p may read only bank (t + p) mod Ports. A burst's first beat is on offer three cycles
// after its last word came, at the earliest.
`default_nettype none

module takt_write_ports (
    input  wire                                  clk_i,
    input  wire                                  rst_i,
    input  wire  [  $clog2(takt_pkg::Ports)-1:0] phase_i,
    // The core's side. The address is the granted one, without the base.
    input  wire                                  grant_i,
    input  wire  [takt_pkg::DramAddressBits-1:0] granted_address_i,
    input  wire                                  address_valid_i,
    output logic                                 address_ready_o,
    input  wire                                  word_valid_i,
    output logic                                 word_ready_o,
    input  wire  [        takt_pkg::BusBits-1:0] word_i,
    input  wire  [       takt_pkg::BusBytes-1:0] strobe_i,
    input  wire                                  word_last_i,
    output logic                                 response_o,
    output logic                                 response_failed_o,
    // The ports' side.
    output logic [          takt_pkg::Ports-1:0] awvalid_o,
    input  wire  [          takt_pkg::Ports-1:0] awready_i,
    output logic [          takt_pkg::Ports-1:0] wvalid_o,
    input  wire  [          takt_pkg::Ports-1:0] wready_i,
    output logic [        takt_pkg::BusBits-1:0] wdata_o,
    output logic [       takt_pkg::BusBytes-1:0] wstrb_o,
    output logic [          takt_pkg::Ports-1:0] wlast_o,
    input  wire  [          takt_pkg::Ports-1:0] bvalid_i,
    input  wire  [          takt_pkg::Ports-1:0] bfailed_i
);
  localparam int Ports = takt_pkg::Ports;
  localparam int LaneBits = $clog2(Ports);
  localparam int PortBits = takt_pkg::PortBits;
  localparam int PortBytes = takt_pkg::PortBytes;
  localparam int BeatBits = PortBytes + PortBits;
  localparam int LengthBits = takt_pkg::LengthBits;
  localparam int Slots = takt_pkg::WriteSlots;
  localparam int SlotBits = $clog2(Slots);
  localparam int RowBits = SlotBits + LengthBits;
  localparam int BurstShift = $clog2(takt_pkg::BurstBeats * takt_pkg::BusBytes);

  // All digits of the burst's number count, so that strided rows spread over the ports too.
  logic [LaneBits-1:0] picked, asking_q;
  always_comb begin
    picked = '0;
    for (int low = BurstShift; low < takt_pkg::DramAddressBits; low += LaneBits) begin
      picked = picked ^ LaneBits'(granted_address_i >> low);
    end
  end
  assign awvalid_o = Ports'(address_valid_i) << asking_q;
  assign address_ready_o = awready_i[asking_q];

  logic [Slots-1:0] full_q, emptied;
  logic [SlotBits-1:0] slot_q;
  logic [LengthBits-1:0] filled_q;
  logic [LaneBits-1:0] filling_port, oldest_port;
  logic [Ports-1:0] answered, failed, finishes;
  logic [Ports*RowBits-1:0] port_rows;
  logic [Ports*BeatBits-1:0] bank_beats;
  logic granted, awaited;

  assign word_ready_o = !full_q[slot_q];
  wire fills = word_valid_i && word_ready_o;
  wire fills_last = fills && word_last_i;
  assign response_o = awaited && answered[oldest_port];
  assign response_failed_o = failed[oldest_port];

  always_comb begin
    emptied = '0;
    for (int port = 0; port < Ports; port++) begin
      emptied = emptied | Slots'(finishes[port]) << port_rows[port*RowBits+LengthBits+:SlotBits];
    end
  end

  always_ff @(posedge clk_i) begin
    if (grant_i) asking_q <= picked;
    if (fills) filled_q <= word_last_i ? '0 : filled_q + 1'b1;
    if (fills_last) slot_q <= slot_q + 1'b1;
    full_q <= (full_q & ~emptied) | Slots'(fills_last) << slot_q;
    if (rst_i) {asking_q, filled_q, slot_q, full_q} <= '0;
  end

  takt_fifo #(
      .Width(LaneBits),
      .Depth(takt_pkg::Outstanding)
  ) u_ports_to_fill (
      .clk_i,
      .rst_i,
      .push_i (grant_i),
      .data_i (picked),
      .pop_i  (fills_last),
      .valid_o(granted),
      .data_o (filling_port)
  );

  takt_fifo #(
      .Width(LaneBits),
      .Depth(takt_pkg::Outstanding)
  ) u_ports_to_answer (
      .clk_i,
      .rst_i,
      .push_i (grant_i),
      .data_i (picked),
      .pop_i  (response_o),
      .valid_o(awaited),
      .data_o (oldest_port)
  );

  for (genvar lane = 0; lane < Ports; lane++) begin : g_bank
    logic [BeatBits-1:0] rows[2**RowBits];
    logic [ RowBits-1:0] row;

    takt_select #(
        .Width(RowBits),
        .Count(Ports)
    ) u_row (
        .words_i(port_rows),
        .index_i(LaneBits'(lane) - phase_i),
        .word_o (row)
    );
    assign bank_beats[lane*BeatBits+:BeatBits] = rows[row];

    always_ff @(posedge clk_i) begin
      if (fills) begin
        rows[{slot_q, filled_q}] <= {
          strobe_i[lane*PortBytes+:PortBytes], word_i[lane*PortBits+:PortBits]
        };
      end
    end
  end

  for (genvar port = 0; port < Ports; port++) begin : g_port
    logic [SlotBits-1:0] slot;
    logic [LengthBits-1:0] length, word_q;
    logic [LaneBits-1:0] lane_q;
    logic [BeatBits-1:0] beat, beat_q;
    logic has_burst, valid_q, last_q;

    wire sends = has_burst && lane_q == phase_i + LaneBits'(port) && (!valid_q || wready_i[port]);
    wire last = word_q == length && &lane_q;
    assign finishes[port] = sends && last;
    assign port_rows[port*RowBits+:RowBits] = {slot, word_q};
    assign {wvalid_o[port], wlast_o[port]} = {valid_q, last_q};
    assign {wstrb_o[port*PortBytes+:PortBytes], wdata_o[port*PortBits+:PortBits]} = beat_q;

    always_ff @(posedge clk_i) begin
      valid_q <= sends || (valid_q && !wready_i[port]);
      if (sends) begin
        {beat_q, last_q} <= {beat, last};
        {word_q, lane_q} <= last ? '0 : {word_q, lane_q} + 1'b1;
      end
      if (rst_i) {valid_q, word_q, lane_q} <= '0;
    end

`ifndef SYNTHESIS
    always @(posedge clk_i) begin
      if (!rst_i && sends) assert (full_q[slot]) else $error("a burst leaves a slot before it is whole");
      if (!rst_i && $past(valid_q && !wready_i[port] && !rst_i)) begin
        assert (valid_q && $stable({beat_q, last_q})) else $error("a beat changes before the bus has taken it");
      end
    end
`endif

    takt_select #(
        .Width(BeatBits),
        .Count(Ports)
    ) u_beat (
        .words_i(bank_beats),
        .index_i(lane_q),
        .word_o (beat)
    );

    takt_fifo #(
        .Width(RowBits),
        .Depth(Slots)
    ) u_bursts (
        .clk_i,
        .rst_i,
        .push_i (fills_last && filling_port == LaneBits'(port)),
        .data_i ({slot_q, filled_q}),
        .pop_i  (finishes[port]),
        .valid_o(has_burst),
        .data_o ({slot, length})
    );

    takt_fifo #(
        .Width(1),
        .Depth(takt_pkg::Outstanding)
    ) u_responses (
        .clk_i,
        .rst_i,
        .push_i (bvalid_i[port]),
        .data_i (bfailed_i[port]),
        .pop_i  (response_o && oldest_port == LaneBits'(port)),
        .valid_o(answered[port]),
        .data_o (failed[port])
    );
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && fills) assert (granted) else $error("write data came before its grant");
  end
`else
  wire unused_granted = granted;
`endif
endmodule
