// A register that moves to first_i or next_i, and can mark where it arrives and go back there.
`default_nettype none

module takt_cursor #(
    parameter int Bits = 8
) (
    input  wire             clk_i,
    input  wire             restart_i,  // outranks step_i
    input  wire             step_i,
    input  wire             mark_i,
    input  wire             back_i,     // outranks both moves; never with mark_i
    input  wire  [Bits-1:0] first_i,
    input  wire  [Bits-1:0] next_i,
    output logic [Bits-1:0] value_o
);
  // The mark is taken a cycle late, from the value itself, which spares it a multiplexer.
  logic marking_q;
  logic [Bits-1:0] mark_q;

  always_ff @(posedge clk_i) begin
    if (back_i ? !marking_q : restart_i || step_i) value_o <= back_i ? mark_q : restart_i ? first_i : next_i;
    if (marking_q) mark_q <= value_o;
    marking_q <= mark_i;
  end
endmodule
