// Grants the arbiter's choice, unless an address is still waiting for the bus. It is a module so that
// the bus's ready signals, which come late, pass through only one LUT.
`default_nettype none
module takt_grant (
    input  wire [2:0] choice_i,
    input  wire [1:0] valid_i,   // the read and the write address
    input  wire [1:0] ready_i,
    output wire       blocked_o,
    output wire [2:0] grant_o
);
  assign blocked_o = (valid_i & ~ready_i) != '0;
  assign grant_o   = blocked_o ? '0 : choice_i;
endmodule
