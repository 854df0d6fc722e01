// Asks the scratchpads for ROW's operands: the table's words if there is a new one, and then a step of
// Lanes columns a cycle. The first read is in the cycle after start_i.
`default_nettype none

module takt_row_walker #(
    parameter int Lanes = 1,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire                        start_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire takt_pkg::row_t        row_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                       loads_o,
    output logic                       step_o,
    output wire                        row_ends_o,
    output wire                        last_o,
    output wire  [$clog2(Lanes+1)-1:0] count_o,  // of lanes within the row
    output wire  [    AddressBits-1:0] input_address_o,
    output wire  [    AddressBits-1:0] weights_address_o,
    output logic [    AddressBits-1:0] a_address_o,
    output logic [    AddressBits-1:0] b_address_o
);
  localparam int CountBits = takt_pkg::CountBits;
  localparam int WordBytes = 4;

  logic [8:0] word_q;
  logic [AddressBits-1:0] table_address_q;
  logic [CountBits-1:0] columns_left_q, rows_left_q;
  wire table_ends = word_q == 9'(takt_pkg::RowTableWords - 1);
  assign row_ends_o = 32'(columns_left_q) <= Lanes;
  assign last_o = row_ends_o && rows_left_q == 1;
  assign count_o = $clog2(Lanes + 1)'(row_ends_o ? 32'(columns_left_q) : Lanes);

  always_ff @(posedge clk_i) begin
    loads_o <= !rst_i && (start_i ? row_i.load_table : loads_o && !table_ends);
    step_o  <= !rst_i && (start_i ? !row_i.load_table : loads_o ? table_ends : step_o && !last_o);
    if (start_i) begin
      {word_q, table_address_q} <= {9'd0, row_i.table_};
      {columns_left_q, rows_left_q} <= {row_i.columns, row_i.rows};
      {a_address_o, b_address_o} <= {row_i.a[AddressBits-1:0], row_i.b[AddressBits-1:0]};
    end else if (loads_o) begin
      word_q <= word_q + 1'b1;
      table_address_q <= table_address_q + AddressBits'(WordBytes);
    end else if (step_o && row_ends_o) begin
      {columns_left_q, rows_left_q} <= {row_i.columns, rows_left_q - 1'b1};
      a_address_o <= a_address_o + AddressBits'(WordBytes);
      b_address_o <= b_address_o + AddressBits'(WordBytes);
    end else if (step_o) begin
      columns_left_q <= columns_left_q - CountBits'(Lanes);
    end
  end

  wire [AddressBits-1:0] x_address;
  assign input_address_o = loads_o ? table_address_q : x_address;
  takt_row_cursor #(.StepBytes(Lanes)) u_x (
      .clk_i, .start_i, .step_i(step_o), .row_ends_i(row_ends_o), .stays_i(1'b0), .first_i(row_i.x),
      .row_stride_i(row_i.x_row_stride[AddressBits-1:0]), .address_o(x_address)
  );
  takt_row_cursor #(.StepBytes(Lanes)) u_w (
      .clk_i, .start_i, .step_i(step_o), .row_ends_i(row_ends_o), .stays_i(row_i.w_repeats), .first_i(row_i.w),
      .row_stride_i(row_i.w_row_stride[AddressBits-1:0]), .address_o(weights_address_o)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) if (!rst_i && start_i) assert (!loads_o && !step_o) else $error("a ROW starts during another");
`endif
endmodule
