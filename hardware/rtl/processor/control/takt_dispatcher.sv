// Moves one beat a cycle from the fetch buffer to a unit's queue. An instruction's first beat waits
// until that queue has room for all of it.
`default_nettype none

module takt_dispatcher #(
    parameter int IndexBits = 32
) (
    input  wire                          clk_i,
    input  wire                          rst_i,
    input  wire                          halt_i,
    input  wire                          beat_valid_i,
    input  wire  [  takt_pkg::BusBits-1:0] beat_i,
    input  wire                          header_i,      // of a loop, which the unroller takes
    input  wire                          exhausted_i,
    output logic                         first_o,       // it is between instructions
    output logic                         pop_o,
    input  wire  [takt_pkg::UnitCount-1:0] room_i,
    output logic [takt_pkg::UnitCount-1:0] claim_o,
    output logic [takt_pkg::UnitCount-1:0] push_o,
    output logic [  takt_pkg::BusBits-1:0] beat_o,
    output logic                         last_o,
    output logic [        IndexBits-1:0] index_o,       // of the instruction at the head
    output logic                         illegal_o,
    output logic                         cut_off_o
);
  localparam int Units = takt_pkg::UnitCount;
  localparam int TagBits = takt_pkg::EncodedUnitBits + takt_pkg::EncodedOpcodeBits;

  logic first, last;
  logic [Units-1:0] target_q;

  wire [Units-1:0] named;
  wire legal, has_room;
  takt_tag_decoder u_tag (
      .tag_i(beat_i[TagBits-1:0]), .room_i, .named_o(named), .legal_o(legal), .has_room_o(has_room)
  );

  assign pop_o = beat_valid_i && !halt_i && (!first || (legal && has_room));
  assign claim_o = beat_valid_i && !halt_i && first && legal ? named & room_i : '0;
  assign illegal_o = beat_valid_i && first && !legal && !header_i;
  assign first_o = first;
  assign cut_off_o = exhausted_i && !first;

  always_ff @(posedge clk_i) begin
    push_o <= '0;
    beat_o <= beat_i;
    if (pop_o) begin
      push_o <= first ? named : target_q;
      last_o <= last;
      if (first) target_q <= named;
      if (last) index_o <= index_o + 1'b1;
    end
    if (rst_i) begin
      push_o  <= '0;
      index_o <= '0;
    end
  end

  /* verilator lint_off PINCONNECTEMPTY */
  takt_framer #(
      .IndexBits($clog2(takt_pkg::LongestBeats + 1))
  ) u_framer (
      .clk_i,
      .rst_i,
      .advance_i(pop_o),
      .opcode_i(beat_i[takt_pkg::EncodedOpcodeBits-1:0]),
      .index_o(),
      .first_o(first),
      .last_o(last)
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
