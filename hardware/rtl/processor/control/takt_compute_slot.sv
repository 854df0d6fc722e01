// One compute unit, joined to its sequencer and to the LOADs, MOVEs and STOREs of its scratchpads.
`default_nettype none

module takt_compute_slot #(
    parameter int Unit = takt_pkg::UnitConv
) (
    input  wire                            clk_i,
    input  wire                            rst_i,
    input  wire                            start_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit takes its own part of these
    input  wire  [ takt_pkg::OpcodeBits-1:0] opcode_i,
    input  wire  [takt_pkg::OperandBits-1:0] operands_i,
    input  wire takt_pkg::fill_t           load_i,
    input  wire takt_pkg::fill_t           move_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                           done_o,
    input  wire                            output_read_i,
    input  wire  [takt_pkg::AddressBits-1:0] output_address_i,
    output logic [    takt_pkg::BusBits-1:0] output_data_o
);
  localparam int First = takt_pkg::memory_of(Unit, takt_pkg::RoleInput);
  localparam int Residual = First + takt_pkg::RoleResidual;

  wire [takt_pkg::MemoryCount-1:0] moves = move_i.write;
  wire [takt_pkg::MemoryCount-1:0] writes = load_i.write | moves;

  // A program never lets a LOAD and a MOVE fill the same scratchpad at once.
  /* verilator lint_off UNUSEDSIGNAL */
  takt_pkg::fill_t to_input, to_weights, to_parameters, to_residual;
  /* verilator lint_on UNUSEDSIGNAL */
  assign to_input = moves[First+takt_pkg::RoleInput] ? move_i : load_i;
  assign to_weights = moves[First+takt_pkg::RoleWeights] ? move_i : load_i;
  assign to_parameters = moves[First+takt_pkg::RoleParameters] ? move_i : load_i;
  assign to_residual = takt_pkg::scratchpad_bytes(Residual) > 0 && moves[Residual] ? move_i : load_i;

  wire input_write_i = writes[First+takt_pkg::RoleInput];
  wire [takt_pkg::AddressBits-1:0] input_address_i = to_input.address;
  wire [takt_pkg::BusBits-1:0] input_data_i = to_input.data;
  wire [takt_pkg::BusBytes-1:0] input_strobe_i = to_input.strobe;

  wire weights_write_i = writes[First+takt_pkg::RoleWeights];
  wire [takt_pkg::AddressBits-1:0] weights_address_i = to_weights.address;
  wire [takt_pkg::BusBits-1:0] weights_data_i = to_weights.data;
  wire [takt_pkg::BusBytes-1:0] weights_strobe_i = to_weights.strobe;

  /* verilator lint_off UNUSEDSIGNAL */  // the custom unit has no such scratchpad
  wire parameters_write_i = writes[First+takt_pkg::RoleParameters];
  wire [takt_pkg::AddressBits-1:0] parameters_address_i = to_parameters.address;
  wire [takt_pkg::BusBits-1:0] parameters_data_i = to_parameters.data;
  wire [takt_pkg::BusBytes-1:0] parameters_strobe_i = to_parameters.strobe;
  /* verilator lint_on UNUSEDSIGNAL */

  if (Unit == takt_pkg::UnitCustom) begin : g_custom
    takt_custom_unit u_unit (
        .custom_i(takt_pkg::unpack_custom(operands_i)),
        .*
    );
  end else if (Unit == takt_pkg::UnitVector) begin : g_vector
    takt_vector_unit u_unit (
        .dot_i(takt_pkg::unpack_dot(operands_i)),
        .map_i(takt_pkg::unpack_map(operands_i)),
        .row_i(takt_pkg::unpack_row(operands_i)),
        .*
    );
  end else begin : g_dot
    takt_dot_unit #(
        .Unit(Unit)
    ) u_unit (
        .dot_i(takt_pkg::unpack_dot(operands_i)),
        .residual_write_i(writes[Residual]),
        .residual_address_i(to_residual.address),
        .residual_data_i(to_residual.data),
        .residual_strobe_i(to_residual.strobe),
        .*
    );
  end
endmodule
