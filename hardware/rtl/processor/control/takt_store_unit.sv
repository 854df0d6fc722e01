// STORE and MOVE. A STORE's first beat is on offer eight cycles after its grant, and the rest follow
// as fast as the bus takes them. A MOVE sends a beat a cycle to another scratchpad.
`default_nettype none

module takt_store_unit (
    input  wire                                             clk_i,
    input  wire                                             rst_i,
    input  wire                                             start_i,
    input  wire                                             moves_i,
    input  wire takt_pkg::transfer_t                        transfer_i,
    input  wire  [takt_pkg::DramAddressBits-1:0] offset_i,  // of an indexed transfer
    output logic                                            release_o,
    output logic                                            done_o,
    output logic                                            request_o,
    output takt_pkg::burst_t                                burst_o,
    input  wire                                             grant_i,
    output logic                                            beat_valid_o,
    input  wire                                             beat_ready_i,
    output logic [                      takt_pkg::BusBits-1:0] beat_data_o,
    output logic [                     takt_pkg::BusBytes-1:0] beat_strobe_o,
    output logic                                            beat_last_o,
    input  wire                                             response_i,
    output logic [                    takt_pkg::UnitCount-1:0] read_o,
    output logic [                  takt_pkg::AddressBits-1:0] read_address_o,
    output logic [                     takt_pkg::ByteBits-1:0] read_target_o,
    input  wire  [                      takt_pkg::BusBits-1:0] read_data_i,
    output takt_pkg::fill_t                                 fill_o
);
  localparam int Units = takt_pkg::UnitCount;
  localparam int Memories = takt_pkg::MemoryCount;
  localparam int BusBits = takt_pkg::BusBits;
  localparam int AddressBits = takt_pkg::AddressBits;
  // From the decision to read a beat until its data is here.
  localparam int Stages = takt_pkg::ScratchpadReadCycles + 1;
  // A credit is away for those stages, two cycles in the buffer, and one more.
  localparam int Credits = 2 ** $clog2(Stages + 3);

  takt_pkg::descriptor_t walked, queued, current;
  logic walking, queued_valid, last, responds_to_last;
  logic [AddressBits-1:0] address;
  logic [takt_pkg::BusBytes-1:0] strobe;
  logic [$clog2(Credits):0] credits_q;

  // The instruction is in its register two cycles before it starts.
  logic moves_q;
  always_ff @(posedge clk_i) moves_q <= moves_i;

  wire moving = walking && moves_q;
  wire storing = queued_valid && credits_q != '0;
  wire reading = (moving || storing) && !rst_i;
  // A MOVE's bursts are single beats. Saying so keeps the walker off the path to the queue.
  always_comb begin
    current = moving ? walked : queued;
    if (moving) current.length = '0;
  end
  assign request_o = walking && !moves_q;

  logic [Units-1:0] source;
  for (genvar unit = 0; unit < Units; unit++) begin : g_source
    // The store unit's own place stands for the buffer.
    localparam int Memory = unit == takt_pkg::UnitStore ? takt_pkg::Buffer : takt_pkg::memory_of(unit, takt_pkg::RoleOutput);
    assign source[unit] = unit != takt_pkg::UnitLoad && 32'(current.memory) == Memory;
  end

  // What travels beside a beat while the scratchpad reads it.
  localparam int TagBits = AddressBits + takt_pkg::BusBytes + 1;
  logic [Stages-1:0] moved_q, stored_q;
  logic [Stages*TagBits-1:0] tags_q;
  wire  [       TagBits-1:0] tag = {
    AddressBits'(burst_o.address), strobe, moving ? current.ends_instruction : last
  };

  logic [AddressBits-1:0] target_address, address_q;
  logic [takt_pkg::BusBytes-1:0] read_strobe, strobe_q;
  logic [BusBits-1:0] data_q;
  logic [Memories-1:0] write_q;
  logic read_last, move_done_q;
  assign {target_address, read_strobe, read_last} = tags_q[(Stages-1)*TagBits+:TagBits];

  wire move_ends = moved_q[Stages-1] && read_last;
  assign release_o = (grant_i && walked.ends_instruction) || move_done_q;
  assign fill_o = {write_q, address_q, strobe_q, data_q};

  always_ff @(posedge clk_i) begin
    read_o <= reading ? source : '0;
    if (reading) read_address_o <= address;
    read_target_o <= moving ? burst_o.address[takt_pkg::ByteBits-1:0] : '0;
    write_q <= '0;
    if (moved_q[Stages-1]) begin
      write_q <= Memories'(1) << transfer_i.far_memory;
      address_q <= target_address;
      strobe_q <= read_strobe;
      data_q <= read_data_i;
    end
    move_done_q <= move_ends;
    done_o <= move_ends || (response_i && responds_to_last);
    if (reading || moved_q != '0 || stored_q != '0) tags_q <= {tags_q[(Stages-1)*TagBits-1:0], tag};
    moved_q  <= takt_pkg::HasLink != 0 ? {moved_q[Stages-2:0], moving} : '0;
    stored_q <= {stored_q[Stages-2:0], storing};
    if (storing != (beat_valid_o && beat_ready_i)) begin
      credits_q <= storing ? credits_q - 1'b1 : credits_q + 1'b1;
    end
    if (rst_i) begin
      credits_q <= ($clog2(Credits) + 1)'(Credits);
      {moved_q, stored_q, write_q, move_done_q, done_o} <= '0;
    end
  end

  takt_transfer_walker u_walker (
      .clk_i,
      .rst_i,
      .start_i,
      .beatwise_i(moves_q),
      .transfer_i,
      .offset_i,
      .grant_i,
      .valid_o(walking),
      .burst_o,
      .descriptor_o(walked)
  );

  takt_fifo #(
      .Width(takt_pkg::DescriptorBits),
      .Depth(takt_pkg::Outstanding)
  ) u_descriptors (
      .clk_i,
      .rst_i,
      .push_i (grant_i),
      .data_i (walked),
      .pop_i  (storing && last),
      .valid_o(queued_valid),
      .data_o (queued)
  );

  takt_beat_counter u_beats (
      .clk_i,
      .rst_i,
      .descriptor_i(current),
      .advance_i(reading),
      .address_o(address),
      .strobe_o(strobe),
      .last_o(last)
  );

  takt_fifo #(
      .Width(BusBits + takt_pkg::BusBytes + 1),
      .Depth(Credits)
  ) u_beat_buffer (
      .clk_i,
      .rst_i,
      .push_i (stored_q[Stages-1]),
      .data_i ({read_data_i, read_strobe, read_last}),
      .pop_i  (beat_valid_o && beat_ready_i),
      .valid_o(beat_valid_o),
      .data_o ({beat_data_o, beat_strobe_o, beat_last_o})
  );

  /* verilator lint_off PINCONNECTEMPTY */
  takt_fifo #(
      .Width(1),
      .Depth(takt_pkg::Outstanding)
  ) u_awaited_responses (
      .clk_i,
      .rst_i,
      .push_i (grant_i),
      .data_i (walked.ends_instruction),
      .pop_i  (response_i),
      .valid_o(),
      .data_o (responds_to_last)
  );
  /* verilator lint_on PINCONNECTEMPTY */

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(moving && storing)) else $error("a MOVE and a STORE read at once");
      assert (32'(credits_q) <= Credits) else $error("the bus takes a beat that was never read");
    end
  end
`endif
endmodule
