// The course of a run: a cycle of reset, the run itself from cycle 0, and the first error. After an
// error nothing more starts, and the run ends once the bus has finished its bursts.
`default_nettype none

module takt_run_control #(
    parameter int IndexBits = 32,
    parameter int CycleBits = 48
) (
    input  wire                                               clk_i,
    input  wire                                               rst_i,
    input  wire                                               start_i,
    input  wire                                               abort_i,
    output logic                                              clear_o,
    output logic                                              launch_o,
    output logic                                              running_o,
    output logic                                              halt_o,
    output logic [                             CycleBits-1:0] cycles_o,
    input  wire                                               all_retired_i,
    input  wire                                               bus_idle_i,
    input  wire  [takt_pkg::UnitCount*takt_pkg::CounterBits-1:0] retired_i,
    input  wire  [                             IndexBits-1:0] dispatch_index_i,
    input  wire  [                                       1:0] illegal_opcode_i,
    input  wire  [                                       1:0] cut_off_i,
    input  wire                                               outside_table_i,
    input  wire  [                      takt_pkg::UnitCount-1:0] illegal_operands_i,
    input  wire  [                                       2:0] bus_error_i,  // fetch, load, store
    output logic [                      takt_pkg::ErrorBits-1:0] error_o,
    output logic [                       takt_pkg::UnitBits-1:0] error_unit_o,
    output logic [                             IndexBits-1:0] error_index_o
);
  localparam int UnitBits = takt_pkg::UnitBits;
  localparam logic [UnitBits-1:0] WholeProgram = UnitBits'(takt_pkg::UnitCount);

  logic [takt_pkg::ErrorBits-1:0] error_d;
  logic [UnitBits-1:0] unit_d;
  logic [takt_pkg::CounterBits-1:0] retired;

  wire fails = |{abort_i, illegal_opcode_i, cut_off_i, outside_table_i, illegal_operands_i, bus_error_i};

  always_comb begin
    error_d = takt_pkg::ErrorNone;
    unit_d  = WholeProgram;
    if (abort_i) error_d = takt_pkg::ErrorAborted;
    if (illegal_opcode_i != '0) error_d = takt_pkg::ErrorIllegal;
    if (cut_off_i != '0) error_d = takt_pkg::ErrorCutOff;
    if (bus_error_i[0]) error_d = takt_pkg::ErrorRead;
    for (int unit = 0; unit < takt_pkg::UnitCount; unit++) begin
      if (illegal_operands_i[unit]) {error_d, unit_d} = {takt_pkg::ErrorIllegal, UnitBits'(unit)};
    end
    if (outside_table_i) {error_d, unit_d} = {takt_pkg::ErrorIndex, UnitBits'(takt_pkg::UnitLoad)};
    if (bus_error_i[1]) {error_d, unit_d} = {takt_pkg::ErrorRead, UnitBits'(takt_pkg::UnitLoad)};
    if (bus_error_i[2]) {error_d, unit_d} = {takt_pkg::ErrorWrite, UnitBits'(takt_pkg::UnitStore)};
  end

  takt_retired_count u_retired (
      .all_retired_i(retired_i),
      .unit_i(unit_d),
      .retired_o(retired)
  );

  always_ff @(posedge clk_i) begin
    if (running_o) begin
      cycles_o <= cycles_o + 1'b1;
      if (halt_o ? bus_idle_i : all_retired_i) running_o <= 1'b0;
      if (!halt_o && fails) begin
        halt_o <= 1'b1;
        error_o <= error_d;
        error_unit_o <= unit_d;
        error_index_o <= unit_d == WholeProgram ? dispatch_index_i : IndexBits'(retired);
      end
    end
    if (clear_o || rst_i) begin
      running_o <= !rst_i;
      {halt_o, cycles_o, error_o, error_unit_o, error_index_o} <= '0;
    end
    launch_o <= clear_o && !rst_i;
    clear_o  <= start_i && !rst_i;
  end
endmodule
