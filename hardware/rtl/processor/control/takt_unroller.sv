// Unrolls loops between fetch and the dispatcher; other code passes straight through. During a loop's
// first turn it copies the loop into its memory, a header or an instruction at a time. It dispatches
// every turn from there, and adds a step to each instruction as it reads it.
// isa/instructions/loops.h describes the format, and docs/timing.md the cycles.
`default_nettype none

module takt_unroller (
    input  wire                          clk_i,
    input  wire                          rst_i,
    input  wire                          valid_i,      // from fetch
    input  wire  [takt_pkg::BusBits-1:0] beat_i,
    input  wire                          exhausted_i,
    output logic                         pop_o,
    output logic                         valid_o,      // to the dispatcher
    output logic [takt_pkg::BusBits-1:0] beat_o,
    output logic                         exhausted_o,
    output logic                         header_o,     // beat_o starts a loop, and is no instruction
    input  wire                          first_i,      // the dispatcher is between instructions
    input  wire                          pop_i,
    output logic                         illegal_o,
    output logic                         cut_off_o
);
  localparam int BusBits = takt_pkg::BusBits;
  localparam int WordBits = 8 * takt_pkg::LoopWordBytes;
  localparam int BeatWords = BusBits / WordBits;
  localparam int Words = takt_pkg::LoopBytes / takt_pkg::LoopWordBytes;
  localparam int Depth = takt_pkg::LoopDepth;
  localparam int HeaderWords = 64 / WordBits;
  localparam int PaddedHeaderWords = HeaderWords > BeatWords ? HeaderWords : BeatWords;
  localparam int OpcodeBits = takt_pkg::EncodedOpcodeBits;
  localparam int TagBits = OpcodeBits + takt_pkg::EncodedUnitBits;
  localparam int LongestWords = (takt_pkg::LongestBeats + 8) * BeatWords;
  localparam int LengthBits = $clog2(LongestWords + 1);
  localparam int PlaceBits = $clog2(Words + (Depth + 1) * LongestWords + 1);
  localparam int RowBits = Words > 1 ? $clog2(Words) : 1;
  localparam int DepthBits = $clog2(Depth + 1);
  localparam int PhaseBits = $clog2(2 * PaddedHeaderWords + 1);
  localparam int LaneBits = BeatWords > 1 ? $clog2(BeatWords) : 1;

  localparam logic [4:0] Pass = 5'd16;  // outside any loop; it has a bit of its own, for a short path
  localparam logic [4:0] Choose = 5'd1;
  localparam logic [4:0] Measure = 5'd2;  // the length of what is to be copied
  localparam logic [4:0] Fill = 5'd3;
  localparam logic [4:0] Read = 5'd4;  // the first word of a header or an instruction
  localparam logic [4:0] Decode = 5'd5;
  localparam logic [4:0] Header = 5'd6;
  localparam logic [4:0] Enter = 5'd7;
  localparam logic [4:0] Locate = 5'd8;  // the step to add
  localparam logic [4:0] Play = 5'd9;  // one beat: each word, then its step
  localparam logic [4:0] Offer = 5'd10;
  localparam logic [4:0] Failed = 5'd11;

  logic [4:0] state_q;
  logic [PlaceBits-1:0] position_q, filled_q, left_q, value_at_q, step_at_q;
  logic [LengthBits-1:0] length_q;
  logic [PhaseBits-1:0] phase_q;
  logic [LaneBits-1:0] lane_q;
  logic [BusBits-1:0] beat_q;
  logic [63:0] header_q;
  logic [WordBits-1:0] word_q, value_q, write_word_q;
  logic [RowBits-1:0] write_at_q, sum_at_q;
  logic write_q, carry_q, takes_word_q, offers_q;

  // The loops that are open, the innermost in the lowest bits.
  logic [DepthBits-1:0] depth_q, finishing_q;  // the latter: inner loops in their last turn
  logic [Depth*PlaceBits-1:0] begins_q, ends_q;
  logic [Depth*16-1:0] turns_q;
  logic [Depth-1:0] last_turn_q;

  logic [LengthBits-1:0] opcode_words[2**OpcodeBits];
  for (genvar opcode = 0; opcode < 2 ** OpcodeBits; opcode++) begin : g_opcode
    localparam int Beats = takt_pkg::opcode_beats(opcode);
    assign opcode_words[opcode] = LengthBits'(Beats * BeatWords);
  end

  // words * (1 + steps), without a multiplier.
  function automatic [PlaceBits-1:0] with_steps(input [LengthBits-1:0] words,
                                                input [DepthBits-1:0] steps);
    with_steps = PlaceBits'(words);
    for (int b = 0; b < DepthBits; b++) begin
      with_steps = with_steps + (steps[b] ? PlaceBits'(words) << b : '0);
    end
  endfunction

  always_ff @(posedge clk_i) begin
    finishing_q <= DepthBits'(Depth);
    for (int level = Depth - 1; level >= 0; level--) begin
      if (!last_turn_q[level]) finishing_q <= DepthBits'(level);
    end
  end

  wire passes = state_q[4];
  wire head_is_header = beat_i[TagBits-1:0] == TagBits'(takt_pkg::LoopTag);
  wire last_lane = lane_q == LaneBits'(BeatWords - 1);
  wire body_ends = depth_q != '0 && position_q == ends_q[PlaceBits-1:0];
  wire [15:0] turns = header_q[31:16];
  wire [31:0] body_words = header_q[63:32] >> $clog2(takt_pkg::LoopWordBytes);
  wire [PlaceBits-1:0] body_at = position_q + PlaceBits'(PaddedHeaderWords);
  wire [PlaceBits-1:0] body_end = body_at + PlaceBits'(body_words);
  wire adds = state_q == Play && !phase_q[0] && phase_q != '0;
  wire [RowBits-1:0] read_at =
      RowBits'(state_q == Read ? position_q : state_q == Play && phase_q[0] ? step_at_q : value_at_q);
  wire unused_tag = ^header_q[15:0];

  assign header_o = passes && head_is_header;
  assign valid_o = passes ? valid_i : offers_q;
  assign beat_o = passes ? beat_i : beat_q;
  // pop_i comes late, and a module keeps it to one LUT.
  takt_select #(.Width(1), .Count(2)) u_pop (
      .words_i({pop_i, state_q == Fill && valid_i && last_lane}), .index_i(passes), .word_o(pop_o)
  );
  assign exhausted_o = exhausted_i && passes;
  assign cut_off_o = exhausted_i && (state_q == Measure || state_q == Fill);
  assign illegal_o = state_q == Failed;

  (* no_rw_check *) logic [WordBits-1:0] words_q[Words > 1 ? Words : 2];
  always_ff @(posedge clk_i) begin
    if (write_q) words_q[write_at_q] <= write_word_q;
    if (state_q == Read || state_q == Header || state_q == Play) word_q <= words_q[read_at];
  end

  always_ff @(posedge clk_i) begin
    takes_word_q <= state_q == Play && !phase_q[0] && phase_q != PhaseBits'(2 * BeatWords);
    offers_q <= !rst_i && (offers_q ? !pop_i : state_q == Play && phase_q == PhaseBits'(2 * BeatWords));
    if (takes_word_q) beat_q <= BusBits'({word_q, beat_q} >> WordBits);
  end

  always_ff @(posedge clk_i) begin
    write_q <= 1'b0;
    case (state_q)
      Pass: begin
        {position_q, filled_q, depth_q, lane_q} <= '0;
        if (valid_i && first_i && head_is_header) state_q <= Choose;
      end
      Choose: begin
        if (!body_ends) begin
          state_q <= position_q == filled_q ? Measure : Read;
        end else if (last_turn_q[0]) begin
          begins_q <= begins_q >> PlaceBits;
          ends_q <= ends_q >> PlaceBits;
          turns_q <= turns_q >> 16;
          last_turn_q <= last_turn_q >> 1;
          depth_q <= depth_q - 1'b1;
          if (depth_q == DepthBits'(1)) state_q <= Pass;
        end else begin
          position_q <= begins_q[PlaceBits-1:0];
          turns_q[15:0] <= turns_q[15:0] - 1'b1;
          last_turn_q[0] <= turns_q[15:0] == 16'd2;
        end
      end
      Measure: begin
        left_q <= head_is_header ? PlaceBits'(PaddedHeaderWords)
                                 : with_steps(opcode_words[beat_i[OpcodeBits-1:0]], depth_q);
        if (valid_i) state_q <= Fill;
      end
      Fill: begin
        if (left_q == '0 || filled_q == PlaceBits'(Words)) begin
          state_q <= Failed;
        end else if (valid_i) begin
          write_q <= 1'b1;
          write_at_q <= RowBits'(filled_q);
          write_word_q <= beat_i[32'(lane_q)*WordBits+:WordBits];
          lane_q <= last_lane ? '0 : lane_q + 1'b1;
          filled_q <= filled_q + 1'b1;
          left_q <= left_q - 1'b1;
          if (left_q == PlaceBits'(1)) state_q <= Choose;
        end
      end
      Read: state_q <= Decode;
      Decode: begin
        length_q <= opcode_words[word_q[OpcodeBits-1:0]];
        value_at_q <= position_q;
        {phase_q, carry_q} <= '0;
        state_q <= word_q[TagBits-1:0] == TagBits'(takt_pkg::LoopTag) ? Header : Locate;
      end
      Header: begin
        value_at_q <= value_at_q + 1'b1;
        header_q <= 64'({word_q, header_q} >> WordBits);
        phase_q <= phase_q + 1'b1;
        if (phase_q == PhaseBits'(HeaderWords)) state_q <= Enter;
      end
      Enter: begin
        begins_q <= {begins_q[(Depth-1)*PlaceBits-1:0], body_at};
        ends_q <= {ends_q[(Depth-1)*PlaceBits-1:0], body_end};
        turns_q <= {turns_q[(Depth-1)*16-1:0], turns};
        last_turn_q <= {last_turn_q[Depth-2:0], turns == 16'd1};
        depth_q <= depth_q + 1'b1;
        position_q <= body_at;
        state_q <= turns == '0 || body_words == '0 || body_words > Words ||
            depth_q == DepthBits'(Depth) ? Failed : Choose;
      end
      Locate: begin
        // In the last turn of all, this finds no step, and what is added no longer matters.
        step_at_q <= position_q + with_steps(length_q, finishing_q);
        position_q <= position_q + with_steps(length_q, depth_q);
        left_q <= PlaceBits'(length_q);
        state_q <= length_q == '0 ? Failed : Play;
      end
      Play: begin
        phase_q <= phase_q + 1'b1;
        if (phase_q[0]) begin
          value_q <= word_q;
          sum_at_q <= RowBits'(value_at_q);
          value_at_q <= value_at_q + 1'b1;
          step_at_q <= step_at_q + 1'b1;
          left_q <= left_q - 1'b1;
        end
        if (adds) begin
          {carry_q, write_word_q} <= {1'b0, value_q} + {1'b0, word_q} + (WordBits + 1)'(carry_q);
          write_at_q <= sum_at_q;
          write_q <= 1'b1;
        end
        if (phase_q == PhaseBits'(2 * BeatWords)) state_q <= Offer;
      end
      Offer: begin
        phase_q <= '0;
        if (pop_i) state_q <= left_q == '0 ? Choose : Play;
      end
      default: state_q <= Failed;
    endcase
    if (rst_i) begin
      state_q <= Pass;
      write_q <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i && pop_i) assert (valid_o) else $error("the dispatcher takes a beat that is not on offer");
    if (!rst_i) assert (offers_q == (state_q == Offer)) else $error("the offer has lost its state");
    if (!rst_i && pop_o) assert (valid_i) else $error("a beat leaves an empty fetch buffer");
    if (!rst_i && state_q == Choose) assert (first_i) else $error("a loop moves on inside an instruction");
    if (!rst_i && state_q == Choose) begin
      assert (32'(depth_q) <= Depth) else $error("more loops are open than the stack holds");
      assert (position_q <= filled_q) else $error("a loop runs ahead of what was copied");
      if (depth_q != '0) begin
        assert (position_q <= ends_q[PlaceBits-1:0]) else $error("an instruction or a loop crosses its loop's end");
      end
    end
  end
`endif
endmodule
