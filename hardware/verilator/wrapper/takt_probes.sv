// Counts the processor's activity from its own signals, for `takt verify`. The probes are bound in only
// for simulation, and no emitted project has them. hardware/simulation/activity_probes.cpp reads the
// counters: three for each unit, and then two for each scratchpad.
`default_nettype none

package takt_probe_pkg;
  localparam int Macs = 0, LaneOperations = 1, Results = 2;
  localparam int ReadBytes = 0, WrittenBytes = 1;

  function automatic int of_unit(input int unit, input int count);
    of_unit = 3 * unit + count;
  endfunction
  function automatic int of_memory(input int memory, input int count);
    of_memory = 3 * takt_pkg::UnitCount + 2 * memory + count;
  endfunction
endpackage

module takt_probe (
    input wire        clk_i,
    input wire        counts_i,
    input wire [31:0] counter_i,
    input wire [31:0] amount_i
);
  always @(posedge clk_i) if (counts_i) $c("takt_count(", counter_i, ", ", amount_i, ");");
endmodule

// A read by the bus is counted in the store unit, which knows how many of its bytes are wanted.
bind takt_memory takt_probe u_read_probe (
    .clk_i,
    .counts_i (read_i && !BusReads),
    .counter_i(takt_probe_pkg::of_memory(Memory, takt_probe_pkg::ReadBytes)),
    .amount_i (ReadBytes)
);
bind takt_memory takt_probe u_write_probe (
    .clk_i,
    .counts_i (write_i),
    .counter_i(takt_probe_pkg::of_memory(Memory, takt_probe_pkg::WrittenBytes)),
    .amount_i ($countones(write_strobe_i))
);
bind takt_store_unit takt_probe u_read_probe (
    .clk_i,
    .counts_i (reading),
    .counter_i(takt_probe_pkg::of_memory(32'(current.memory), takt_probe_pkg::ReadBytes)),
    .amount_i ($countones(strobe))
);

bind takt_engine takt_probe u_record_read_probe (
    .clk_i,
    .counts_i (records_read),
    .counter_i(takt_probe_pkg::of_memory(Records, takt_probe_pkg::ReadBytes)),
    .amount_i (Requantisers * RecordBytes)
);
bind takt_engine takt_probe u_record_write_probe (
    .clk_i,
    .counts_i (parameters_write_i),
    .counter_i(takt_probe_pkg::of_memory(Records, takt_probe_pkg::WrittenBytes)),
    .amount_i ($countones(parameters_strobe_i))
);
// A 16-bit operand takes two lanes and two taps.
bind takt_engine takt_probe u_term_probe (
    .clk_i,
    .counts_i(pixel),
    .counter_i(takt_probe_pkg::of_unit(Unit, weighs ? takt_probe_pkg::Macs : takt_probe_pkg::LaneOperations)),
    .amount_i((32'(u_walker.lanes) >> wide) * (32'(taps) >> wide))
);
bind takt_engine takt_probe u_result_probe (
    .clk_i,
    .counts_i (u_drain.u_walker.parameters_read_o && u_drain.u_walker.named_pass_q == '0),
    .counter_i(takt_probe_pkg::of_unit(Unit, takt_probe_pkg::Results)),
    .amount_i (32'(u_drain.u_walker.size_q) >> wide)
);

bind takt_alu takt_probe u_lane_probe (
    .clk_i,
    .counts_i (y_valid),
    .counter_i(takt_probe_pkg::of_unit(takt_pkg::UnitVector, takt_probe_pkg::LaneOperations)),
    .amount_i (32'(y_columns))
);
bind takt_row_unit takt_probe u_lane_probe (
    .clk_i,
    .counts_i (step),
    .counter_i(takt_probe_pkg::of_unit(takt_pkg::UnitVector, takt_probe_pkg::LaneOperations)),
    .amount_i (32'(count))
);
bind takt_row_unit takt_probe u_result_probe (
    .clk_i,
    .counts_i (output_write_o),
    .counter_i(takt_probe_pkg::of_unit(takt_pkg::UnitVector, takt_probe_pkg::Results)),
    .amount_i ($countones(result_strobe_o))
);
bind takt_custom_unit takt_probe u_lane_probe (
    .clk_i,
    .counts_i (y_valid),
    .counter_i(takt_probe_pkg::of_unit(takt_pkg::UnitCustom, takt_probe_pkg::LaneOperations)),
    .amount_i ((32'(unwritten_q) < StepBytes ? 32'(unwritten_q) : StepBytes) / Size)
);
