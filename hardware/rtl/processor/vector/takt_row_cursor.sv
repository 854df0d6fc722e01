// One of ROW's addresses. From the cycle after start_i it shows the first step's, and it moves on after
// each cycle with step_i.
`default_nettype none

module takt_row_cursor #(
    parameter int StepBytes = 1,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                    clk_i,
    input  wire                    start_i,
    input  wire                    step_i,
    input  wire                    row_ends_i,
    input  wire                    stays_i,  // at the row's first element
    input  wire  [AddressBits-1:0] first_i,
    input  wire  [AddressBits-1:0] row_stride_i,
    output logic [AddressBits-1:0] address_o
);
  logic [AddressBits-1:0] row_q;
  wire [AddressBits-1:0] row = start_i ? first_i : row_q + row_stride_i;

  always_ff @(posedge clk_i) begin
    if (start_i || (step_i && row_ends_i)) {row_q, address_o} <= {row, row};
    else if (step_i && !stays_i) address_o <= address_o + AddressBits'(StepBytes);
  end
endmodule
