// A unit's queue and instruction register. It starts the instruction two cycles after the last of
// its conditions, runs NOP itself, and counts what retires.
`default_nettype none

module takt_sequencer #(
    parameter int Unit = 0
) (
    input  wire                                               clk_i,
    input  wire                                               rst_i,
    input  wire                                               halt_i,
    output logic                                              room_o,
    input  wire                                               claim_i,
    input  wire                                               push_i,
    input  wire  [                        takt_pkg::BusBits-1:0] beat_i,
    input  wire  [takt_pkg::UnitCount*takt_pkg::CounterBits-1:0] all_retired_i,
    output logic [                    takt_pkg::CounterBits-1:0] retired_o,
    output logic                                              execute_o,
    output logic [                     takt_pkg::OpcodeBits-1:0] opcode_o,
    output logic [                    takt_pkg::OperandBits-1:0] operands_o,
    input  wire                                               release_i,   // of the operands
    input  wire                                               done_i,
    output logic                                              start_o,
    output logic                                              end_o,
    output logic                                              illegal_o,
    output logic                                              idle_o
);
  localparam int BusBits = takt_pkg::BusBits;
  localparam int CounterBits = takt_pkg::CounterBits;
  localparam int OpcodeBits = takt_pkg::EncodedOpcodeBits;
  localparam int UnitBits = takt_pkg::EncodedUnitBits;
  localparam int OperandBits = takt_pkg::OperandBits;
  localparam int Beats = takt_pkg::unit_beats(Unit);
  localparam int IndexBits = $clog2(Beats + 1);
  localparam int QueuedBits = $clog2(takt_pkg::QueueDepth + 1);
  localparam bit Transfers = Unit == takt_pkg::UnitLoad || Unit == takt_pkg::UnitStore;
  // Beyond those with a burst outstanding, one may be starting and one ending.
  localparam int FlightBits = Transfers ? $clog2(takt_pkg::Outstanding + 3) : 1;

  logic [Beats*BusBits-1:0] instruction_q;
  logic [QueuedBits-1:0] queued_q;
  logic [FlightBits-1:0] in_flight_q;
  logic vacant_q, started_q, nop_done_q;

  logic head_valid, last;
  logic [BusBits-1:0] head;
  logic [IndexBits-1:0] index;
  wire pop = head_valid && vacant_q;

  assign opcode_o   = takt_pkg::OpcodeBits'(instruction_q[OpcodeBits-1:0]);
  assign operands_o = OperandBits'({{OperandBits{1'b0}}, instruction_q} >> takt_pkg::HeaderBits);

  logic [1:0] satisfied, unit_exists;
  for (genvar slot = 0; slot < 2; slot++) begin : g_wait
    localparam int Low = OpcodeBits + UnitBits + slot * (UnitBits + CounterBits);
    wire [takt_pkg::UnitBits-1:0] awaited = takt_pkg::UnitBits'(instruction_q[Low+:UnitBits]);
    logic [CounterBits-1:0] retired;

    takt_retired_count u_retired (
        .all_retired_i,
        .unit_i(awaited),
        .retired_o(retired)
    );
    assign unit_exists[slot] = awaited < takt_pkg::UnitBits'(takt_pkg::UnitCount);
    assign satisfied[slot] = retired >= instruction_q[Low+UnitBits+:CounterBits];
  end

  /* verilator lint_off UNUSEDSIGNAL */
  takt_pkg::transfer_t transfer;
  /* verilator lint_on UNUSEDSIGNAL */
  assign transfer = takt_pkg::unpack_transfer(operands_o);
  wire [2**takt_pkg::SelectorBits-1:0] targets = takt_pkg::MoveTargets;
  wire [2**takt_pkg::SelectorBits-1:0] reachable =
      Unit == takt_pkg::UnitLoad ? takt_pkg::FillableMemories : takt_pkg::ReadableMemories;
  wire is_nop = opcode_o == takt_pkg::OpNop;
  wire is_move = takt_pkg::HasLink != 0 && Unit == takt_pkg::UnitStore && opcode_o == takt_pkg::OpMove;
  wire is_index = takt_pkg::HasIndex && Unit == takt_pkg::UnitLoad && opcode_o == takt_pkg::OpIndex;
  wire legal_transfer = transfer.bytes != '0 && transfer.rows != '0 && transfer.planes != '0 &&
      reachable[transfer.memory] && (!is_move || targets[transfer.far_memory]);
  wire legal = unit_exists == 2'b11 && (!Transfers || is_nop || is_index || legal_transfer);

  // The bus keeps LOADs and STOREs in order, so only they may start before the last one has ended.
  wire overlaps = Transfers && !is_nop && !is_move && !is_index && legal;
  wire its_turn = !vacant_q && !started_q && !halt_i && (overlaps || in_flight_q == '0);
  wire go = its_turn && legal && satisfied == 2'b11;

  assign end_o  = done_i || nop_done_q;
  assign idle_o = queued_q == '0 && vacant_q && in_flight_q == '0;

  always_ff @(posedge clk_i) begin
    // A beat's place follows the queue's head until that is valid, which keeps the enable simple.
    for (int b = 0; b < Beats; b++) begin
      if (vacant_q && (Beats == 1 || index == IndexBits'(b))) instruction_q[b*BusBits+:BusBits] <= head;
    end
    // No wait can ask for more than the largest count, so stopping there is safe.
    if (end_o && !(&retired_o)) retired_o <= retired_o + 1'b1;
    queued_q <= queued_q + QueuedBits'(claim_i) - QueuedBits'(pop && last);
    room_o <= (pop && last) || (room_o && !(claim_i && queued_q == QueuedBits'(takt_pkg::QueueDepth - 1)));
    in_flight_q <= in_flight_q + FlightBits'(go) - FlightBits'(end_o);
    // release_i comes late in the cycle, so it goes to the registers' resets.
    if (rst_i || release_i || nop_done_q) {vacant_q, started_q} <= 2'b10;
    else {vacant_q, started_q} <= {vacant_q && !(pop && last), started_q || go};
    nop_done_q <= start_o && is_nop;
    start_o <= go;
    execute_o <= go && !is_nop;
    illegal_o <= its_turn && !legal;
    if (rst_i) begin
      {retired_o, queued_q, in_flight_q} <= '0;
      {nop_done_q, start_o, execute_o, illegal_o} <= '0;
      room_o <= 1'b1;
    end
  end

  takt_fifo #(
      .Width(BusBits),
      .Depth(takt_pkg::QueueDepth * Beats)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i (beat_i),
      .pop_i  (pop),
      .valid_o(head_valid),
      .data_o (head)
  );

  /* verilator lint_off PINCONNECTEMPTY */
  takt_framer #(
      .IndexBits(IndexBits)
  ) u_framer (
      .clk_i,
      .rst_i,
      .advance_i(pop),
      .opcode_i(head[OpcodeBits-1:0]),
      .index_o(index),
      .first_o(),
      .last_o(last)
  );
  /* verilator lint_on PINCONNECTEMPTY */

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (release_i) assert (started_q) else $error("a unit releases an instruction that has not started");
      if (end_o) assert (in_flight_q != '0) else $error("a unit ends more instructions than it started");
      assert (room_o == (32'(queued_q) < takt_pkg::QueueDepth)) else $error("the count of queued instructions is lost");
    end
  end
`endif
endmodule
