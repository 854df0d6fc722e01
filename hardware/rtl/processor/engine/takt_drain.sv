// Turns finished blocks into results in the output scratchpad, Lanes of them a cycle. It asks for a
// block's first sums two cycles after block_i. done_o comes with the instruction's last write.
`default_nettype none

module takt_drain #(
    parameter int Threads = 4,
    parameter int Lanes = 1,
    parameter int Accumulators = 8,
    parameter bit Float = 0,
    parameter bit Sums = 1,
    parameter bit Maxima = 0,
    parameter bit Wide = 0,
    parameter bit Narrow = 0,
    parameter bit Table = 0,
    parameter bit Residual = 0,
    parameter bit Lends = 0,  // its narrow lanes, to ROW
    parameter int Bits = 32,
    parameter int IndexBits = 3,
    parameter int SliceBits = 2,
    parameter int RecordBytes = 16,
    parameter int ElementBytes = Float ? 4 : 1,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                             clk_i,
    input  wire                             rst_i,
    input  wire                             start_i,
    input  wire takt_pkg::dot_t             dot_i,
    input  wire                             maximum_i,
    input  wire                             wide_i,
    input  wire [                      1:0] pass_shift_i,
    input  wire                             block_i,
    output wire                             done_o,
    output wire                             sums_read_o,
    output wire                             sums_bank_o,
    output wire [            IndexBits-1:0] sums_index_o,
    output wire [            SliceBits-1:0] sums_slice_o,
    input  wire [           Lanes*Bits-1:0] sums_i,
    input  wire                             load_table_i,
    output wire                             residuals_read_o,
    output wire [          AddressBits-1:0] residuals_address_o,
    input  wire [              Lanes*8-1:0] residuals_i,
    output wire                             records_read_o,
    output wire [          AddressBits-1:0] records_address_o,
    input  wire [  Lanes*RecordBytes*8-1:0] records_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire takt_pkg::loan_t            loan_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output wire [takt_pkg::LentLanes*8-1:0] lent_results_o,
    output wire                             write_o,
    output wire [          AddressBits-1:0] address_o,
    output wire [ Lanes*ElementBytes*8-1:0] data_o,
    output wire [   Lanes*ElementBytes-1:0] strobe_o
);
  localparam int SizeBits = $clog2(Lanes + 1);
  localparam int PlaceBits = 1 + SizeBits + AddressBits;
  localparam int ClampCycles = Float ? 1 : 2;
  localparam int ScaleCycles =
      Float ? takt_pkg::FloatAddCycles :
      Narrow ? takt_pkg::NarrowResultCycles - ClampCycles : 1 + takt_pkg::RequantiseCycles;
  // A residual is asked for this long after its sum is sliced, to arrive with the clamped result.
  localparam int ResidualLead = ScaleCycles + ClampCycles - takt_pkg::UnitReadCycles - 1;

  wire named, named_last, records_read;
  wire [1:0] named_pass;
  wire [AddressBits-1:0] named_address, records_address;
  wire [SizeBits-1:0] named_elements;

  takt_drain_walker #(
      .Threads(Threads), .Requantisers(Lanes), .Accumulators(Accumulators), .ElementBytes(ElementBytes),
      .ParameterBytes(RecordBytes), .Wide(Wide), .IndexBits(IndexBits), .SliceBits(SliceBits)
  ) u_walker (
      .clk_i, .rst_i, .start_i, .dot_i, .wide_i, .pass_shift_i, .block_i,
      .parameters_read_o(records_read), .parameters_address_o(records_address),
      .valid_o(named), .last_o(named_last), .bank_o(sums_bank_o), .index_o(sums_index_o),
      .slice_o(sums_slice_o), .pass_o(named_pass), .address_o(named_address), .elements_o(named_elements)
  );
  assign sums_read_o = records_read;

  // Where a slice goes travels beside it. A maximum skips the scaling, except in narrow lanes.
  wire maximum = Maxima && maximum_i;
  wire skips = maximum && !Narrow;
  wire sliced, scaled, clamped, last;
  wire [PlaceBits+1:0] sliced_place, scaled_place;
  wire [PlaceBits+1:0] clamp_place = skips ? sliced_place : scaled_place;
  wire [PlaceBits-1:0] clamped_place;
  wire [SizeBits-1:0] elements;
  wire [Lanes*ElementBytes*8-1:0] results;

  takt_delay #(.Width(PlaceBits + 2), .Cycles(2)) u_slice_place (
      .clk_i, .rst_i, .valid_i(named), .data_i({named_pass, named_last, named_elements, named_address}),
      .valid_o(sliced), .data_o(sliced_place)
  );
  takt_delay #(.Width(PlaceBits + 2), .Cycles(ScaleCycles)) u_scale_place (
      .clk_i, .rst_i, .valid_i(sliced && !skips), .data_i(sliced_place), .valid_o(scaled), .data_o(scaled_place)
  );
  takt_delay #(.Width(PlaceBits), .Cycles(ClampCycles)) u_clamp_place (
      .clk_i, .rst_i, .valid_i(skips ? sliced : scaled), .data_i(clamp_place[PlaceBits-1:0]),
      .valid_o(clamped), .data_o(clamped_place)
  );

  assign strobe_o = ~({(Lanes * ElementBytes) {1'b1}} << ((SizeBits + 2)'(elements) << $clog2(ElementBytes)));
  assign done_o = write_o && last;
  assign lent_results_o = Lends ? (takt_pkg::LentLanes * 8)'(results) : '0;

  if (Float) begin : g_float
    takt_float_results #(.Lanes(Lanes)) u_results (
        .clk_i, .rst_i, .maximum_i(maximum), .lowest_i(dot_i.lowest), .highest_i(dot_i.highest),
        .valid_i(sliced), .sums_i, .biases_i(records_i), .results_o(results)
    );
    wire unused = ^{clamp_place[PlaceBits+:2], Sums};
  end else if (Narrow) begin : g_narrow
    // Steady settings, decoded once for all lanes.
    wire lent = Lends && loan_i.lent;
    wire [1:0] rounding = lent ? loan_i.rounding : dot_i.rounding;
    wire [8:0] lowest = lent ? loan_i.lowest : dot_i.lowest[8:0], highest = lent ? loan_i.highest : dot_i.highest[8:0];
    logic lent_q, by_row_q, unscaled_q, twice_q, to_even_q;
    logic [8:0] zero_q, lowest_q, highest_q;
    always_ff @(posedge clk_i) begin
      {lent_q, by_row_q} <= {lent, lent && loan_i.by_row};
      unscaled_q <= maximum && !lent;
      twice_q <= rounding == takt_pkg::RoundingDouble;
      to_even_q <= rounding == takt_pkg::RoundingEven;
      zero_q <= lent ? loan_i.zero : maximum ? 9'd0 : dot_i.output_zero;
      {lowest_q, highest_q} <= {$signed(lowest) > $signed(highest) ? highest : lowest, highest};
    end
    wire [takt_pkg::LentLanes*32-1:0] lent_terms = loan_i.terms;
    for (genvar n = 0; n < Lanes; n++) begin : g_lane
      wire [takt_pkg::UsedRecordBits-1:0] record = records_i[n*RecordBytes*8+:takt_pkg::UsedRecordBits];
      takt_narrow_result #(.Maxima(Maxima)) u_result (
          .clk_i, .unscaled_i(unscaled_q), .twice_i(twice_q), .to_even_i(to_even_q), .zero_i(zero_q),
          .lowest_i(lowest_q), .highest_i(highest_q),
          .sum_i(lent_q ? lent_terms[n%takt_pkg::LentLanes*32+:32] : sums_i[n*32+:32]),
          .record_i(by_row_q ? {loan_i.scale, 32'd0} : record), .y_o(results[n*8+:8])
      );
    end
    wire unused = ^{clamp_place[PlaceBits+:2], records_i, Sums};
  end else begin : g_integer
    takt_integer_results #(.Lanes(Lanes), .Sums(Sums), .Wide(Wide), .Bits(Bits)) u_results (
        .clk_i, .rst_i, .dot_i, .wide_i, .records_i, .maximum_i(maximum), .bare_i(pass_shift_i != 0),
        .valid_i(sliced), .sums_i, .pass_i(clamp_place[PlaceBits+:2]), .bytes_o(results)
    );
  end

  if (Table) begin : g_table
    wire table_read;
    wire [AddressBits-1:0] table_address;
    assign records_read_o = table_read || (records_read && !maximum);
    assign records_address_o = table_read ? table_address : records_address;

    takt_lookup #(.Lanes(Lanes), .Residual(Residual), .RecordBytes(RecordBytes), .TagBits(PlaceBits)) u_lookup (
        .clk_i, .rst_i, .dot_i, .load_i(load_table_i),
        .records_read_o(table_read), .records_address_o(table_address), .records_i,
        .valid_i(clamped), .tag_i(clamped_place), .results_i(results), .residuals_i,
        .valid_o(write_o), .tag_o({last, elements, address_o}), .results_o(data_o)
    );
`ifndef SYNTHESIS
    always @(posedge clk_i) begin
      if (!rst_i && table_read) assert (!records_read) else $error("a block drains before its table has loaded");
    end
`endif
  end else begin : g_no_table
    assign {records_read_o, records_address_o} = {records_read && !maximum, records_address};
    assign {write_o, last, elements, address_o, data_o} = {clamped, clamped_place, results};
    wire unused = ^{load_table_i, residuals_i};
  end

  if (Residual) begin : g_residual
    // Residuals lie as the results do.
    logic [AddressBits-1:0] offset_q, address_q;
    always_ff @(posedge clk_i) begin
      address_q <= sliced_place[AddressBits-1:0] + offset_q;
      offset_q  <= dot_i.residual - dot_i.output_;
    end
    logic reads_q;
    always_ff @(posedge clk_i) reads_q <= sliced && dot_i.lookup == takt_pkg::LookupResidual && !rst_i;
    takt_delay #(.Width(AddressBits), .Cycles(ResidualLead)) u_ask (
        .clk_i, .rst_i, .valid_i(reads_q), .data_i(address_q), .valid_o(residuals_read_o), .data_o(residuals_address_o)
    );
  end else begin : g_no_residual
    assign {residuals_read_o, residuals_address_o} = '0;
  end
endmodule
