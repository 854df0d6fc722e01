// Turns a read of MAP's operand into a 32-bit word for each lane, one cycle after its data.
`default_nettype none

module takt_alu_operand #(
    parameter int Lanes = 1
) (
    input  wire                           clk_i,
    input  wire                           rst_i,
    input  wire                           read_i,     // in the cycle that asks the scratchpads
    input  wire  [                  31:0] address_i,  // with read_i
    input  wire                           zero_i,     // with read_i: give zeros
    input  wire  [                   1:0] source_i,
    input  wire  [takt_pkg::TypeBits-1:0] type_i,
    input  wire                           repeats_i,
    input  wire  [                  31:0] immediate_i,
    input  wire  [          Lanes*32-1:0] memory_i,
    input  wire  [          Lanes*32-1:0] work_i,
    output logic                          valid_o,
    output logic [          Lanes*32-1:0] words_o
);
  wire arrived, zero;
  wire [31:0] scalar;
  takt_pipe #(
      .Width (33),
      .Cycles(takt_pkg::UnitReadCycles)
  ) reading (
      .clk_i,
      .rst_i,
      .valid_i(read_i),
      .data_i ({zero_i, source_i == takt_pkg::SourceImmediate ? immediate_i : address_i}),
      .valid_o(arrived),
      .data_o ({zero, scalar})
  );

  // What the operand's steady settings make of each lane.
  localparam logic [1:0] FromMemory = 2'd0, FromWork = 2'd1, FromScalar = 2'd2, FromFirstLane = 2'd3;
  logic [1:0] choice_q, first_choice_q;
  logic bytes_q, halves_q, signed_q, counts_q;
  wire [1:0] choice =
      source_i == takt_pkg::SourceMemory ? FromMemory : source_i == takt_pkg::SourceWork ? FromWork : FromScalar;
  always_ff @(posedge clk_i) begin
    first_choice_q <= choice;
    choice_q <= repeats_i ? FromFirstLane : choice;
    counts_q <= source_i == takt_pkg::SourceCounter;
    bytes_q <= type_i == takt_pkg::TypeInt8 || type_i == takt_pkg::TypeUint8;
    halves_q <= type_i == takt_pkg::TypeInt16 || type_i == takt_pkg::TypeUint16 || type_i == takt_pkg::TypeFp16;
    signed_q <= type_i == takt_pkg::TypeInt8 || type_i == takt_pkg::TypeInt16;
    valid_o <= arrived && !rst_i;
  end
  wire unused_if_one_lane = ^{choice_q, counts_q};

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    wire negative = signed_q && (bytes_q ? memory_i[n*8+7] : memory_i[n*16+15]);
    wire [31:0] element = bytes_q ? {{24{negative}}, memory_i[n*8+:8]} :
        halves_q ? {{16{negative}}, memory_i[n*16+:16]} : memory_i[n*32+:32];
    wire [31:0] word;
    if (n == 0) begin : g_first
      takt_select #(.Width(32), .Count(3)) u_word (
          .words_i({scalar, work_i[31:0], element}), .index_i(first_choice_q), .word_o(word)
      );
    end else begin : g_later
      takt_select #(.Width(32), .Count(4)) u_word (
          .words_i({g_lane[0].word, scalar + (counts_q ? 32'(n) : 32'd0), work_i[n*32+:32], element}),
          .index_i(choice_q), .word_o(word)
      );
    end
    always_ff @(posedge clk_i) begin
      if (arrived && zero) words_o[n*32+:32] <= '0;
      else if (arrived) words_o[n*32+:32] <= word;
    end
  end
endmodule
