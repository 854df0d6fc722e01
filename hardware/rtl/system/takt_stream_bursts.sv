// Cuts one stream's transfer into bursts, in either direction. It takes the AXI channels for a burst
// only while the processor has nothing under way on them, so an idle stream costs no cycle.
`default_nettype none

module takt_stream_bursts #(
    parameter int LengthBits = 4  // a burst has at most 2^LengthBits beats
) (
    input  wire                                  clk_i,
    input  wire                                  rst_i,
    // A transfer covers whole beats. start_i comes only while busy_o is low. After stop_i, the
    // transfer ends as soon as no burst is under way.
    input  wire                                  start_i,
    input  wire                                  stop_i,
    input  wire  [takt_pkg::DramAddressBits-1:0] address_i,
    input  wire  [                         31:0] bytes_i,
    output logic                                 busy_o,
    output logic                                 error_o,
    // The next burst: its beats less one, and whether it ends the transfer. Both hold until it has
    // finished. go_i says that its data, or the room for it, is there.
    output logic [               LengthBits-1:0] length_o,
    output logic                                 last_o,
    input  wire                                  go_i,
    input  wire                                  processor_asks_i,
    output logic                                 owns_o,
    // The address channel, and the end of a burst, whoever owns it.
    output logic                                 valid_o,
    input  wire                                  ready_i,
    output logic [takt_pkg::DramAddressBits-1:0] address_o,
    input  wire                                  finished_i,
    input  wire                                  failed_i
);
  localparam int AddressBits = takt_pkg::DramAddressBits;
  localparam int BeatShift = $clog2(takt_pkg::PortBytes);
  localparam int CountBits = $clog2(takt_pkg::Outstanding + 1);
  localparam logic [LengthBits-1:0] Longest = LengthBits'(takt_pkg::BurstBeats * takt_pkg::Ports - 1);

  logic [CountBits-1:0] processor_bursts_q;
  logic [31:0] further_beats_q;  // of the transfer, after the next burst's first
  logic stopping_q;

  wire [LengthBits-1:0] to_boundary = ~(LengthBits'(address_o >> BeatShift)) & Longest;
  wire channel_is_free = !processor_asks_i && processor_bursts_q == '0;
  assign last_o   = further_beats_q <= 32'(to_boundary);
  assign length_o = last_o ? further_beats_q[LengthBits-1:0] : to_boundary;

  always_ff @(posedge clk_i) begin
    if (!owns_o) begin
      processor_bursts_q <= processor_bursts_q + CountBits'(processor_asks_i && ready_i) -
          CountBits'(finished_i);
    end
    if (ready_i) valid_o <= 1'b0;
    if (stop_i) stopping_q <= 1'b1;
    if (busy_o && !owns_o) begin
      if (stopping_q) busy_o <= 1'b0;
      else if (go_i && channel_is_free) {owns_o, valid_o} <= 2'b11;
    end
    if (owns_o && failed_i) error_o <= 1'b1;
    if (owns_o && finished_i) begin
      {owns_o, busy_o} <= {1'b0, !last_o};
      address_o <= address_o + ((AddressBits'(length_o) + AddressBits'(1)) << BeatShift);
      further_beats_q <= further_beats_q - 32'(length_o) - 1;
    end
    if (start_i) begin
      {busy_o, error_o, stopping_q} <= {bytes_i != 0, 2'b00};
      address_o <= address_i >> BeatShift << BeatShift;
      further_beats_q <= (bytes_i - 1) >> BeatShift;
    end
    if (rst_i) {processor_bursts_q, busy_o, error_o, owns_o, valid_o, stopping_q} <= '0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (start_i) assert (!busy_o) else $error("a stream starts while it is busy");
      if (owns_o) assert (processor_bursts_q == '0) else $error("a stream and the processor share a channel");
    end
  end
`endif
endmodule
