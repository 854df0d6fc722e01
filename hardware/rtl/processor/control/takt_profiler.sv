// Cycle counts for a driver, layer by layer. The driver writes a list of marks, each a unit and a
// count. During the run each in turn is replaced by the cycle in which that unit had retired so many.
`default_nettype none

module takt_profiler #(
    parameter int Marks = 256
) (
    input  wire                                               clk_i,
    input  wire                                               rst_i,
    input  wire                                               launch_i,
    input  wire                                               running_i,
    input  wire  [                                      31:0] cycle_i,
    input  wire  [takt_pkg::UnitCount*takt_pkg::CounterBits-1:0] retired_i,
    input  wire  [                           $clog2(Marks):0] count_i,
    output logic                                              busy_o,
    // The driver's port, which works while busy_o is low. A read takes a cycle.
    input  wire                                               write_i,
    input  wire  [                         $clog2(Marks)-1:0] write_index_i,
    input  wire  [                                      31:0] data_i,
    input  wire  [                         $clog2(Marks)-1:0] read_index_i,
    output logic [                                      31:0] data_o
);
  localparam int IndexBits = $clog2(Marks);

  (* no_rw_check *) logic [31:0] marks_q[Marks];
  logic [IndexBits:0] next_q;
  logic loaded_q, reached_q;
  logic [takt_pkg::CounterBits-1:0] retired;

  wire [IndexBits-1:0] index = next_q[IndexBits-1:0];

  takt_retired_count u_retired (
      .all_retired_i(retired_i),
      .unit_i(data_o[takt_pkg::MarkUnitShift+:takt_pkg::UnitBits]),
      .retired_o(retired)
  );
  wire reached = !running_i || 32'(retired) >= 32'(data_o[takt_pkg::MarkUnitShift-1:0]);

  always_ff @(posedge clk_i) begin
    data_o <= marks_q[busy_o ? index : read_index_i];
    if (reached_q || write_i) begin
      marks_q[busy_o ? index : write_index_i] <= busy_o ? cycle_i : data_i;
    end
  end

  always_ff @(posedge clk_i) begin
    loaded_q  <= busy_o && !reached_q;
    reached_q <= loaded_q && !reached_q && reached;
    if (launch_i) begin
      next_q <= '0;
      busy_o <= count_i != '0;
    end else if (reached_q) begin
      next_q <= next_q + 1'b1;
      busy_o <= next_q + 1'b1 != count_i;
    end
    if (rst_i) {busy_o, loaded_q, reached_q} <= '0;
  end
endmodule
