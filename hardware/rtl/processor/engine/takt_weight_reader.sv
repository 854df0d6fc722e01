// Reads the row of weights that the walker names in cycle t. Its bytes are there a cycle and a read later,
// with valid_o, last_o and present_o. Of a packed row, the bytes and present_o are PackedLag cycles later still.
`default_nettype none
module takt_weight_reader #(
    parameter int PackedLag = 0,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                   clk_i,
    input  wire                   rst_i,
    input  wire                   packed_i,
    input  wire                   row_i,
    input  wire                   stored_i,   // else there is nothing to read
    input  wire [            1:0] present_i,  // its even and its odd tap lie within the run
    input  wire                   last_i,
    input  wire [AddressBits-1:0] row_address_i,
    input  wire [AddressBits-1:0] channel_i,
    output wire                   read_o,
    output wire [AddressBits-1:0] address_o,
    output wire                   valid_o,
    output wire                   last_o,
    output wire [            1:0] present_o
);
  logic read_q;
  logic [1:0] present_q;
  logic [AddressBits-1:0] address_q;
  always_ff @(posedge clk_i) begin
    read_q <= row_i && stored_i;
    present_q <= present_i;
    if (row_i) address_q <= row_address_i + channel_i;
  end

  wire late_read, unused_valid;
  wire [1:0] late_present, present;
  wire [AddressBits-1:0] late_address;
  takt_delay #(.Width(2 + AddressBits), .Cycles(PackedLag)) u_lag (
      .clk_i, .rst_i, .valid_i(read_q), .data_i({present_q, address_q}),
      .valid_o(late_read), .data_o({late_present, late_address})
  );
  assign {read_o, present, address_o} =
      packed_i ? {late_read, late_present, late_address} : {read_q, present_q, address_q};

  takt_delay #(.Width(2), .Cycles(takt_pkg::UnitReadCycles)) u_present (
      .clk_i, .rst_i, .valid_i(1'b0), .data_i(present), .valid_o(unused_valid), .data_o(present_o)
  );
  takt_delay #(.Width(1), .Cycles(1 + takt_pkg::UnitReadCycles)) u_row (
      .clk_i, .rst_i, .valid_i(row_i), .data_i(last_i), .valid_o, .data_o(last_o)
  );
endmodule
