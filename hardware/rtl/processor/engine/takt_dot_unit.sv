// The conv, fc or mma unit: an engine over its scratchpads.
`default_nettype none

module takt_dot_unit #(
    parameter int Unit = takt_pkg::UnitConv,
    parameter int AddressBits = takt_pkg::AddressBits,
    parameter int BusBytes = takt_pkg::BusBytes
) (
    input  wire                            clk_i,
    input  wire                            rst_i,
    input  wire                            start_i,
    input  wire takt_pkg::dot_t            dot_i,
    output wire                            done_o,
    input  wire                            input_write_i,
    input  wire [         AddressBits-1:0] input_address_i,
    input  wire [          BusBytes*8-1:0] input_data_i,
    input  wire [            BusBytes-1:0] input_strobe_i,
    input  wire                            weights_write_i,
    input  wire [         AddressBits-1:0] weights_address_i,
    input  wire [          BusBytes*8-1:0] weights_data_i,
    input  wire [            BusBytes-1:0] weights_strobe_i,
    input  wire                            parameters_write_i,
    input  wire [         AddressBits-1:0] parameters_address_i,
    input  wire [          BusBytes*8-1:0] parameters_data_i,
    input  wire [            BusBytes-1:0] parameters_strobe_i,
    input  wire                            residual_write_i,
    input  wire [         AddressBits-1:0] residual_address_i,
    input  wire [          BusBytes*8-1:0] residual_data_i,
    input  wire [            BusBytes-1:0] residual_strobe_i,
    input  wire                            output_read_i,
    input  wire [         AddressBits-1:0] output_address_i,
    output wire [          BusBytes*8-1:0] output_data_o
);
  localparam int ElementBytes = takt_pkg::engine_is_float(Unit) != 0 ? 4 : 1;
  localparam int InputBytes = takt_pkg::engine_taps(Unit) * ElementBytes;
  localparam int WeightBytes = takt_pkg::engine_threads(Unit) * ElementBytes;
  localparam int OutputBytes = takt_pkg::engine_requantisers(Unit) * ElementBytes;

  wire x_read_i, w_read_i, y_write_i;
  wire [AddressBits-1:0] x_address_i, w_address_i, y_address_i;
  wire [InputBytes*8-1:0] x_o;
  wire [WeightBytes*8-1:0] w_o;
  wire [OutputBytes*8-1:0] y_i;
  wire [OutputBytes-1:0] y_strobe_i;
  takt_pkg::loan_t no_loan;
  assign no_loan = '0;
  wire [takt_pkg::LentLanes*32-1:0] unused_products;
  wire [takt_pkg::LentLanes*8-1:0] unused_results;

  takt_unit_scratchpads #(
      .Unit(Unit), .InputBytes(InputBytes), .WeightBytes(WeightBytes), .OutputBytes(OutputBytes)
  ) u_scratchpads (.*);

  takt_engine #(
      .Unit(Unit), .InputBytes(InputBytes), .WeightBytes(WeightBytes), .OutputBytes(OutputBytes)
  ) u_engine (
      .clk_i, .rst_i, .start_i, .dot_i, .done_o,
      .parameters_write_i, .parameters_address_i, .parameters_data_i, .parameters_strobe_i,
      .residual_write_i, .residual_address_i, .residual_data_i, .residual_strobe_i,
      .input_read_o(x_read_i), .input_address_o(x_address_i), .input_data_i(x_o),
      .weights_read_o(w_read_i), .weights_address_o(w_address_i), .weights_data_i(w_o),
      .output_write_o(y_write_i), .output_address_o(y_address_i), .output_data_o(y_i),
      .output_strobe_o(y_strobe_i), .loan_i(no_loan), .lent_products_o(unused_products), .lent_results_o(unused_results)
  );
endmodule
