// Turns one thread's bytes into weights for an even and an odd tap, a cycle later. Packed, a step is
// its highest weight, its spacing and then two codes a byte (isa/instructions/packed_weights.h).
// Otherwise each byte is a highest weight, with a spacing of zero.
//
// A weight is minuend - 4 * fours. The multipliers' pre-adders take that difference, which leaves
// here only two products of a spacing and two bits of a code.
`default_nettype none
module takt_weight_unpacker (
    input  wire           clk_i,
    input  wire           bytes_i,  // they are not packed
    input  wire           takes_highest_i,
    input  wire           takes_spacing_i,
    input  wire [    7:0] byte_i,
    output wire [2*8-1:0] minuends_o,
    output wire [2*6-1:0] fours_o
);
  // Three times the spacing, as gates: an adder would take a carry chain where each bit fits one LUT.
  function automatic [5:0] tripled(input [3:0] s);
    logic [4:2] carry;
    carry[2] = s[1] && s[0];
    carry[3] = s[1] && (s[2] || s[0]);
    carry[4] = s[3] && s[2] || (s[3] || s[2]) && carry[3];
    tripled = {2'b0, s} ^ {1'b0, s, 1'b0} ^ {s[3] && carry[4], carry, 2'b0};
  endfunction

  logic [7:0] highest_q, codes_q;
  logic [3:0] spacing_q;
  logic [2:0] thrice_q;  // its upper half; the lower follows from few enough bits of the spacing
  always_ff @(posedge clk_i) begin
    codes_q <= byte_i;
    if (takes_highest_i) highest_q <= byte_i;
    if (bytes_i) {spacing_q, thrice_q} <= '0;
    else if (takes_spacing_i) {spacing_q, thrice_q} <= {byte_i[3:0], 3'(tripled(byte_i[3:0]) >> 3)};
  end
  wire [5:0] thrice = {thrice_q, 3'(tripled(spacing_q))};

  // An event-driven simulator calls it again only when an argument changes.
  function automatic [5:0] times(input [1:0] digit, input [3:0] once, input [5:0] three_times);
    times = digit[1] ? (digit[0] ? three_times : {1'b0, once, 1'b0}) : (digit[0] ? {2'b0, once} : '0);
  endfunction

  for (genvar odd = 0; odd < 2; odd++) begin : g_tap
    assign minuends_o[odd*8+:8] = highest_q - {2'b0, times(codes_q[odd*4+:2], spacing_q, thrice)};
    assign fours_o[odd*6+:6] = times(codes_q[odd*4+2+:2], spacing_q, thrice);
  end
endmodule
