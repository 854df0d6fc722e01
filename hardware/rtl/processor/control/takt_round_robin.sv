// Chooses the first of three requests that comes after the last winner, or else the first of all.
`default_nettype none
module takt_round_robin (
    input  wire       enable_i,
    input  wire [2:0] request_i,
    input  wire [2:0] after_winner_i,
    output wire [2:0] choice_o
);
  wire [2:0] later = request_i & after_winner_i & 3'b110;
  wire [2:0] rivals = later != '0 ? later : request_i;
  assign choice_o = enable_i ? {rivals == 3'b100, rivals[1:0] == 2'b10, rivals[0]} : '0;
endmodule
