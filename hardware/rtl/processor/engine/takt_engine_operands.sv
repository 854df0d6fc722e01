// Turns a scratchpad's elements into operands in 32-bit lanes, a cycle after valid_i. An integer
// loses its zero point and has nine bits. An element that is not present becomes absent_i, which for
// integers is 0, 1 or -256.
`default_nettype none

module takt_engine_operands #(
    parameter int Lanes = 1,
    parameter int ElementBits = 8
) (
    input  wire                              clk_i,
    input  wire                              rst_i,
    input  wire                              valid_i,
    input  wire  [    Lanes*ElementBits-1:0] elements_i,
    input  wire  [                Lanes-1:0] present_i,
    input  wire  [                     31:0] absent_i,
    input  wire  [   takt_pkg::TypeBits-1:0] type_i,
    input  wire  [                      8:0] zero_i,
    output logic                             valid_o,
    output logic [             Lanes*32-1:0] operands_o
);
  function automatic [31:0] operand(input [ElementBits-1:0] element, input odd);
    logic negative;
    negative = element[7] && (type_i == takt_pkg::TypeInt8 || (type_i == takt_pkg::TypeInt16 && odd));
    operand  = ElementBits == 32 ? 32'(element) : {23'd0, {negative, element[7:0]} - zero_i};
  endfunction

  // Bits that are known to be zero cost no LUT, as their registers' resets clear them.
  wire [31:0] absent = ElementBits == 32 ? absent_i : absent_i & 32'h101;

  always_ff @(posedge clk_i) begin
    valid_o <= valid_i && !rst_i;
    for (int n = 0; n < Lanes; n++) begin
      if (valid_i && !present_i[n]) operands_o[n*32+:32] <= absent;
      else if (valid_i) operands_o[n*32+:32] <= operand(elements_i[n*ElementBits+:ElementBits], n[0]);
    end
  end
endmodule
