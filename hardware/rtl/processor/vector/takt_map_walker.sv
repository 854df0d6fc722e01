// Walks one operand of MAP or GATHER over planes, rows and columns. From the cycle after start_i
// it shows the first step, and it moves on after each cycle with step_i.
`default_nettype none

module takt_map_walker #(
    parameter int Bits = 32  // of an address, which wraps
) (
    input  wire                             clk_i,
    input  wire                             start_i,
    input  wire                             step_i,
    input  wire  [ takt_pkg::CountBits-1:0] columns_i,
    input  wire  [ takt_pkg::CountBits-1:0] rows_i,
    input  wire  [ takt_pkg::CountBits-1:0] planes_i,
    input  wire                             one_column_i,    // in a step, instead of one a lane
    input  wire                             stays_i,         // at the row's first element
    input  wire  [                     1:0] size_log_i,      // of an element
    input  wire  [takt_pkg::AddressBits-1:0] first_i,
    input  wire  [takt_pkg::OffsetBits-1:0] row_stride_i,
    input  wire  [takt_pkg::OffsetBits-1:0] plane_stride_i,
    output logic [                Bits-1:0] address_o,
    output logic [ takt_pkg::CountBits-1:0] columns_left_o,  // this step's among them
    output wire                             last_o
);
  localparam int CountBits = takt_pkg::CountBits;

  logic one_left_q, few_left_q;  // of the columns; the latter, no more than the lanes take
  logic [Bits-1:0] row_q, plane_q;
  wire last_row, last_plane;
  wire [31:0] columns = one_column_i ? 1 : takt_pkg::AluLanes;
  wire row_ends = one_column_i ? one_left_q : few_left_q;
  wire ends_row = step_i && row_ends;
  wire ends_plane = ends_row && last_row;
  assign last_o = row_ends && last_row && last_plane;

  takt_counter #(.Bits(CountBits)) u_rows (
      .clk_i, .restart_i(start_i || ends_plane), .step_i(ends_row), .count_i(rows_i), .last_o(last_row)
  );
  takt_counter #(.Bits(CountBits)) u_planes (
      .clk_i, .restart_i(start_i), .step_i(ends_plane), .count_i(planes_i), .last_o(last_plane)
  );

  wire [takt_pkg::OffsetBits-1:0] stride = last_row ? plane_stride_i : row_stride_i;
  wire [Bits-1:0] next_row = start_i ? Bits'(first_i) : (last_row ? plane_q : row_q) + Bits'($signed(stride));
  wire unused_if_narrow = ^stride;

  always_ff @(posedge clk_i) begin
    if (start_i || ends_plane) plane_q <= next_row;
    if (start_i || ends_row) row_q <= next_row;
    if (start_i || step_i) begin
      if (start_i || row_ends) begin
        {address_o, columns_left_o} <= {next_row, columns_i};
        {one_left_q, few_left_q} <= {columns_i == 1, 32'(columns_i) <= takt_pkg::AluLanes};
      end else begin
        address_o <= address_o + (stays_i ? '0 : Bits'(columns << size_log_i));
        columns_left_o <= columns_left_o - CountBits'(columns);
        {one_left_q, few_left_q} <= {columns_left_o == 2, 32'(columns_left_o) <= 2 * takt_pkg::AluLanes};
      end
    end
  end
endmodule
