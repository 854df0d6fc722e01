// DOT or WINDOW for one unit, with its parameters and residual scratchpads;
// docs/engine.md describes it. dot_i stays from start_i to done_o, and
// isa/instructions/dot_latency.cpp gives the cycles between them.
`default_nettype none

module takt_engine #(
    parameter int Unit = takt_pkg::UnitConv,
    parameter int InputBytes = 1,  // the widths of the scratchpads' ports
    parameter int WeightBytes = 1,
    parameter int OutputBytes = 1,
    parameter int AddressBits = takt_pkg::AddressBits,
    parameter int BusBytes = takt_pkg::BusBytes
) (
    input  wire                      clk_i,
    input  wire                      rst_i,
    input  wire                      start_i,
    input  wire takt_pkg::dot_t      dot_i,
    output wire                      done_o,
    input  wire                      parameters_write_i,
    input  wire  [  AddressBits-1:0] parameters_address_i,
    input  wire  [   BusBytes*8-1:0] parameters_data_i,
    input  wire  [     BusBytes-1:0] parameters_strobe_i,
    input  wire                      residual_write_i,
    input  wire  [  AddressBits-1:0] residual_address_i,
    input  wire  [   BusBytes*8-1:0] residual_data_i,
    input  wire  [     BusBytes-1:0] residual_strobe_i,
    output wire                      input_read_o,
    output wire  [  AddressBits-1:0] input_address_o,
    input  wire  [ InputBytes*8-1:0] input_data_i,
    output wire                      weights_read_o,
    output wire  [  AddressBits-1:0] weights_address_o,
    input  wire  [WeightBytes*8-1:0] weights_data_i,
    output wire                      output_write_o,
    output wire  [  AddressBits-1:0] output_address_o,
    output wire  [OutputBytes*8-1:0] output_data_o,
    output wire  [  OutputBytes-1:0] output_strobe_o,
    input  wire takt_pkg::loan_t     loan_i,  // to ROW
    output wire  [takt_pkg::LentLanes*32-1:0] lent_products_o,
    output wire  [ takt_pkg::LentLanes*8-1:0] lent_results_o
);
  localparam int Threads = takt_pkg::engine_threads(Unit);
  localparam int Taps = takt_pkg::engine_taps(Unit);
  localparam int Accumulators = takt_pkg::engine_accumulators(Unit);
  localparam int Requantisers = takt_pkg::engine_requantisers(Unit);
  localparam int RecordBytes = takt_pkg::engine_parameter_bytes(Unit);
  localparam int Records = takt_pkg::memory_of(Unit, takt_pkg::RoleParameters);
  localparam bit Float = takt_pkg::engine_is_float(Unit) != 0;
  localparam bit PerLane = takt_pkg::engine_per_lane(Unit) != 0;
  localparam bit Wide = takt_pkg::engine_wide(Unit) != 0;
  localparam bit Narrow = takt_pkg::engine_narrow(Unit) != 0;
  localparam bit Table = takt_pkg::engine_has_table(Unit) != 0;
  localparam int Residuals = takt_pkg::memory_of(Unit, takt_pkg::RoleResidual);
  localparam int ChainLength = takt_pkg::engine_chain_length(Unit);  // 0 without cascades
  localparam int Chains = ChainLength > 0 ? (Taps + ChainLength - 1) / ChainLength : 0;
  localparam int PackedRows = takt_pkg::engine_packed_rows(Unit);  // 0 without int4_weights
  // Packed rows end as other rows do, or just so much later that a chain's last tap has swapped in time.
  localparam int PackedLag = PackedRows == 0 ? 0 : Taps - PackedRows + (ChainLength > 4 ? ChainLength / 2 - 2 : 0);
  localparam bit Sums = !PerLane || takt_pkg::VectorSums;
  localparam bit Lends = PerLane && takt_pkg::RowLanes > 0;

  localparam int ElementBytes = Float ? 4 : 1;
  localparam int SumBits = Float || Sums ? 32 : 9;
  localparam int IndexBits = Accumulators > 1 ? $clog2(Accumulators) : 1;
  localparam int SliceBits = Threads > Requantisers ? $clog2((Threads + Requantisers - 1) / Requantisers) : 1;
  localparam int PlaceBits = (AddressBits > 9 ? AddressBits : 9) + 2;
  localparam int LoopCycles = (Float ? takt_pkg::FloatAddCycles : 1) + 2;
  localparam int ArrayCycles =
      Float ? takt_pkg::FloatMultiplyCycles + $clog2(Taps) * takt_pkg::FloatAddCycles :
      ChainLength > 0 ? ChainLength + $clog2(Chains) + (PackedRows > 0 ? 4 : 3) :
      PerLane ? 1 : Wide ? 4 + $clog2((Taps + 3) / 4) : 2 + $clog2((Taps + 1) / 2);
  // From the walker's naming a pixel to the reading of its sum.
  localparam int LeadCycles = Taps + 1 + takt_pkg::UnitReadCycles + ArrayCycles;
  // From the walker's ending a block to the writing of its last sum, and the drain's first read.
  localparam int SettleCycles = LeadCycles + LoopCycles - 1;

  wire maximum = !Sums || (PerLane && dot_i.reduction == takt_pkg::ReductionMaximum);
  wire weighs = Sums && (!PerLane || dot_i.reduction == takt_pkg::ReductionWeighted);
  wire wide = Wide && (dot_i.input_type == takt_pkg::TypeInt16 || dot_i.input_type == takt_pkg::TypeUint16);
  wire [31:0] empty = !maximum ? 32'd0 : Float ? 32'hff800000 : 32'h100;
  logic [1:0] pass_shift_q;  // log2 of how much wider a result is than an operand
  wire [1:0] pass_shift = Float || !Sums || Narrow ? 2'd0 : pass_shift_q;

  // A new table loads while the array works. The first block ends so that it drains just after that.
  localparam int BytesWait = takt_pkg::ByteTableEntries + 1 - SettleCycles;
  localparam int WordsWait = takt_pkg::TableEntries + 1 - SettleCycles;
  localparam int LongestWait = Table && WordsWait > 0 ? WordsWait : 0;
  wire loads_table = Table && dot_i.load_table;
  wire [31:0] table_wait =
      !loads_table ? 0 : dot_i.lookup == takt_pkg::LookupResidual ? LongestWait : BytesWait > 0 ? BytesWait : 0;

  wire packs = PackedRows > 0 && dot_i.packed_;
  wire pixel, row, row_stored, last_row, block_end;
  wire [1:0] loops_ended, row_in_run;
  wire [PlaceBits-1:0] x, y;
  wire [$clog2(Taps+1)-1:0] taps;
  wire [AddressBits-1:0] channel, row_address;

  takt_engine_walker #(
      .Threads(Threads), .Taps(Taps), .ElementBytes(ElementBytes), .PerLane(PerLane), .Wide(Wide),
      .Requantisers(Requantisers), .Accumulators(Accumulators), .LoopCycles(LoopCycles), .PlaceBits(PlaceBits),
      .LongestWait(LongestWait), .PackedRows(PackedRows)
  ) u_walker (
      .clk_i, .rst_i, .start_i, .dot_i, .wide_i(wide), .packed_i(packs), .pass_shift_i(pass_shift),
      .first_wait_i(table_wait),
      .pixel_o(pixel), .loops_ended_o(loops_ended), .x_o(x), .y_o(y), .taps_o(taps), .channel_o(channel),
      .row_o(row), .row_in_run_o(row_in_run), .last_row_o(last_row), .row_address_o(row_address),
      .row_stored_o(row_stored), .block_end_o(block_end)
  );

  wire input_arrives;
  wire [Taps-1:0] present;

  takt_input_reader #(.Taps(Taps), .ElementBytes(ElementBytes), .PerLane(PerLane), .PlaceBits(PlaceBits)) u_reader (
      .clk_i, .rst_i, .dot_i, .wide_i(wide), .pixel_i(pixel), .x_i(x), .y_i(y), .taps_i(taps), .channel_i(channel),
      .read_o(input_read_o), .address_o(input_address_o), .valid_o(input_arrives), .present_o(present)
  );

  wire row_arrives, last_row_arrives;
  wire [1:0] row_present;
  takt_weight_reader #(.PackedLag(PackedLag)) u_weight_reader (
      .clk_i, .rst_i, .packed_i(packs), .row_i(row), .stored_i(row_stored && weighs), .present_i(row_in_run),
      .last_i(last_row), .row_address_i(row_address), .channel_i(channel), .read_o(weights_read_o),
      .address_o(weights_address_o), .valid_o(row_arrives), .last_o(last_row_arrives), .present_o(row_present)
  );

  wire [Threads*32-1:0] terms;
  assign lent_products_o = Lends ? (takt_pkg::LentLanes * 32)'(terms) : '0;
  if (ChainLength > 0) begin : g_cascade
    takt_cascade_array #(
        .Threads(Threads), .Taps(Taps), .ChainLength(ChainLength), .PackedRows(PackedRows), .PackedLag(PackedLag)
    ) u_array (
        .clk_i, .rst_i, .row_valid_i(row_arrives), .row_present_i(row_present), .last_row_i(last_row_arrives),
        .row_i(weights_data_i), .present_i(present), .padding_i(dot_i.input_zero[7:0]), .inputs_i(input_data_i),
        .packed_i(packs), .sums_o(terms)
    );
    wire unused = input_arrives;
  end else begin : g_tree
    takt_tree_array #(
        .Threads(Threads), .Taps(Taps), .Float(Float), .PerLane(PerLane), .Wide(Wide), .Sums(Sums), .Lends(Lends)
    ) u_array (
        .clk_i, .rst_i, .dot_i, .loan_i, .maximum_i(maximum), .weighs_i(weighs), .wide_i(wide), .empty_i(empty),
        .row_valid_i(row_arrives), .row_present_i(&row_present), .last_row_i(last_row_arrives),
        .row_i(weights_data_i), .valid_i(input_arrives), .present_i(present), .inputs_i(input_data_i),
        .sums_o(terms)
    );
  end

  wire announced, drain_read, drain_bank, drain_done, drain_reads_records, residuals_read;
  wire [1:0] announced_loops;
  wire [IndexBits-1:0] drain_index;
  wire [SliceBits-1:0] drain_slice;
  wire [Requantisers*SumBits-1:0] drained;
  wire [AddressBits-1:0] drain_records_address, residuals_address;
  wire borrower_reads = Lends && loan_i.reads_records;
  wire records_read = drain_reads_records || borrower_reads;
  wire [AddressBits-1:0] records_address = borrower_reads ? loan_i.records_address : drain_records_address;
  wire [Requantisers*8-1:0] residuals;
  wire [Requantisers*RecordBytes*8-1:0] records;

  takt_delay #(.Width(2), .Cycles(LeadCycles - 1)) u_announce (
      .clk_i, .rst_i, .valid_i(pixel), .data_i(loops_ended), .valid_o(announced), .data_o(announced_loops)
  );
  takt_accumulators #(
      .Threads(Threads), .Accumulators(Accumulators), .Float(Float), .Sums(Sums), .Maxima(PerLane), .Wide(Wide),
      .Bits(SumBits), .IndexBits(IndexBits), .Lanes(Requantisers), .SliceBits(SliceBits)
  ) u_accumulators (
      .clk_i, .rst_i, .start_i, .resume_i(dot_i.resume), .maximum_i(maximum), .wide_i(wide), .empty_i(empty),
      .block_groups_i(IndexBits'(dot_i.block_groups)), .pixel_i(announced), .loops_ended_i(announced_loops),
      .terms_i(terms), .drain_i(drain_read), .drain_bank_i(drain_bank), .drain_index_i(drain_index),
      .drain_slice_i(drain_slice), .drained_o(drained)
  );

  // A block's last sum is written as its end leaves this line. The drain starts just in time.
  logic [SettleCycles-1:0] block_end_q;
  assign done_o = dot_i.hold ? block_end_q[SettleCycles-1] : drain_done;

  always_ff @(posedge clk_i) begin
    block_end_q <= rst_i ? '0 : {block_end_q[SettleCycles-2:0], block_end};
    if (start_i) pass_shift_q <= dot_i.output_type != takt_pkg::TypeInt32 ? 2'd0 : wide ? 2'd1 : 2'd2;
  end

  takt_drain #(
      .Threads(Threads), .Lanes(Requantisers), .Accumulators(Accumulators), .Float(Float), .Sums(Sums),
      .Maxima(PerLane), .Wide(Wide), .Narrow(Narrow), .Table(Table), .Lends(Lends),
      .Residual(takt_pkg::scratchpad_bytes(Residuals) > 0),
      .Bits(SumBits), .IndexBits(IndexBits), .SliceBits(SliceBits), .RecordBytes(RecordBytes)
  ) u_drain (
      .clk_i, .rst_i, .start_i, .dot_i, .maximum_i(maximum), .wide_i(wide), .pass_shift_i(pass_shift),
      .block_i(block_end_q[SettleCycles-3] && !dot_i.hold), .done_o(drain_done),
      .sums_read_o(drain_read), .sums_bank_o(drain_bank), .sums_index_o(drain_index), .sums_slice_o(drain_slice),
      .sums_i(drained), .load_table_i(start_i && loads_table),
      .residuals_read_o(residuals_read), .residuals_address_o(residuals_address), .residuals_i(residuals),
      .records_read_o(drain_reads_records), .records_address_o(drain_records_address), .records_i(records),
      .loan_i, .lent_results_o,
      .write_o(output_write_o), .address_o(output_address_o), .data_o(output_data_o), .strobe_o(output_strobe_o)
  );

  takt_memory #(.Memory(Residuals), .BusWrites(1), .ReadBytes(Requantisers)) u_residuals (
      .clk_i, .write_i(residual_write_i), .write_address_i(residual_address_i),
      .write_data_i(residual_data_i), .write_strobe_i(residual_strobe_i),
      .read_i(residuals_read), .read_address_i(residuals_address), .read_data_o(residuals)
  );

  if (Sums && takt_pkg::WideMemories) begin : g_records
    takt_record_memory #(
        .Bytes(takt_pkg::scratchpad_bytes(Records)), .RecordBytes(RecordBytes),
        .UsedBits(Float ? 32 : takt_pkg::UsedRecordBits), .Lanes(Requantisers), .WriteBytes(BusBytes),
        .AddressBits(AddressBits)
    ) u_parameters (
        .clk_i, .write_i(parameters_write_i), .write_address_i(parameters_address_i),
        .write_data_i(parameters_data_i), .write_strobe_i(parameters_strobe_i),
        .read_i(records_read), .read_address_i(records_address), .read_data_o(records)
    );
  end else if (Sums) begin : g_parameters
    takt_scratchpad #(
        .Bytes(takt_pkg::scratchpad_bytes(Records)), .Granule(takt_pkg::scratchpad_granule(Records)),
        .Banks(takt_pkg::scratchpad_banks(Records)), .AddressBits(AddressBits),
        .WriteBytes(BusBytes), .ReadBytes(Requantisers * RecordBytes), .ReadAlignment(RecordBytes)
    ) u_parameters (
        .clk_i, .write_i(parameters_write_i), .write_address_i(parameters_address_i),
        .write_data_i(parameters_data_i), .write_strobe_i(parameters_strobe_i),
        .read_i(records_read), .read_address_i(records_address), .read_data_o(records)
    );
  end else begin : g_no_parameters
    assign records = '0;
    wire unused = ^{parameters_write_i, parameters_address_i, parameters_data_i, parameters_strobe_i,
                    records_read, records_address};
  end

`ifndef SYNTHESIS
  logic busy_q;
  logic [$bits(dot_i)-1:0] started_q;
  always @(posedge clk_i) begin
    busy_q <= !rst_i && (start_i || (busy_q && !done_o));
    if (start_i) started_q <= dot_i;
    if (!rst_i && start_i) assert (!busy_q) else $error("the engine starts while it is busy");
    if (!rst_i && busy_q) assert (dot_i == started_q) else $error("an instruction changes while it runs");
  end
`endif
endmodule
