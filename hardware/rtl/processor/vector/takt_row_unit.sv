// ROW; docs/vector.md describes it. It borrows multipliers, records and requantisers from WINDOW's
// engine, which is idle meanwhile. row_i stays from start_i to done_o, which comes with the last write.
`default_nettype none

module takt_row_unit #(
    parameter int Lanes = takt_pkg::LentLanes,
    parameter int AddressBits = takt_pkg::AddressBits,
    parameter int PortBytes = Lanes > 4 ? Lanes : 4  // a step's bytes, or a word
) (
    input  wire                      clk_i,
    input  wire                      rst_i,
    input  wire                      start_i,
    input  wire takt_pkg::row_t      row_i,
    output logic                     done_o,
    output wire                      input_read_o,
    output wire  [  AddressBits-1:0] input_address_o,
    input  wire  [  PortBytes*8-1:0] input_data_i,
    output wire                      weights_read_o,
    output wire  [  AddressBits-1:0] weights_address_o,
    input  wire  [      Lanes*8-1:0] weights_data_i,
    output wire                      work_read_o,  // of both copies
    output wire  [2*AddressBits-1:0] work_addresses_o,
    input  wire  [             63:0] work_data_i,
    output logic                     output_write_o,
    output logic                     work_write_o,
    output logic [  AddressBits-1:0] result_address_o,
    output logic [  PortBytes*8-1:0] result_data_o,
    output logic [    PortBytes-1:0] result_strobe_o,
    output takt_pkg::loan_t          loan_o,
    input  wire  [     Lanes*32-1:0] products_i,
    input  wire  [      Lanes*8-1:0] requantised_i
);
  localparam int LaneCountBits = $clog2(Lanes + 1);
  localparam int TagBits = 2 + LaneCountBits;  // ends its row, is the last, and its count of lanes
  localparam int RecordBytes = takt_pkg::engine_parameter_bytes(takt_pkg::UnitVector);
  localparam int RecordLead = takt_pkg::RowTermCycles - takt_pkg::ScratchpadReadCycles;

  logic busy_q, folds_q, maximum_q, by_column_q, multiplies_q;
  always_ff @(posedge clk_i) begin
    busy_q <= !rst_i && (start_i || (busy_q && !done_o));
    folds_q <= row_i.result == takt_pkg::ResultSum || row_i.result == takt_pkg::ResultMaximum;
    maximum_q <= row_i.result == takt_pkg::ResultMaximum;
    by_column_q <= row_i.result == takt_pkg::ResultByColumn;
    multiplies_q <= row_i.term == takt_pkg::TermProduct;
  end

  wire loads, step, row_ends, last;
  wire [LaneCountBits-1:0] count;
  takt_row_walker #(.Lanes(Lanes)) u_walker (
      .clk_i, .rst_i, .start_i, .row_i, .loads_o(loads), .step_o(step), .row_ends_o(row_ends), .last_o(last),
      .count_o(count), .input_address_o, .weights_address_o,
      .a_address_o(work_addresses_o[0+:AddressBits]), .b_address_o(work_addresses_o[AddressBits+:AddressBits])
  );
  assign input_read_o = loads || step;
  assign weights_read_o = step && multiplies_q;
  assign work_read_o = step && row_i.per_row;

  // A step's tag follows it: with its bytes, then where its lanes are masked, its records are asked
  // for, and its terms are ready.
  wire arrives, word_arrives, asks, ready, counted, unused_bit;
  wire [TagBits-1:0] arriving_tag, counted_tag, asking_tag, ready_tag;
  takt_delay #(.Width(TagBits), .Cycles(takt_pkg::UnitReadCycles)) u_reading (
      .clk_i, .rst_i, .valid_i(step), .data_i({row_ends, last, count}), .valid_o(arrives), .data_o(arriving_tag)
  );
  takt_delay #(.Width(TagBits), .Cycles(1)) u_counting (
      .clk_i, .rst_i, .valid_i(arrives), .data_i(arriving_tag), .valid_o(counted), .data_o(counted_tag)
  );
  takt_delay #(.Width(TagBits), .Cycles(RecordLead - 1)) u_asking (
      .clk_i, .rst_i, .valid_i(counted), .data_i(counted_tag), .valid_o(asks), .data_o(asking_tag)
  );
  takt_delay #(.Width(TagBits), .Cycles(takt_pkg::ScratchpadReadCycles)) u_making (
      .clk_i, .rst_i, .valid_i(asks), .data_i(asking_tag), .valid_o(ready), .data_o(ready_tag)
  );
  takt_delay #(.Width(1), .Cycles(takt_pkg::UnitReadCycles)) u_loading (
      .clk_i, .rst_i, .valid_i(loads), .data_i(1'b0), .valid_o(word_arrives), .data_o(unused_bit)
  );

  logic table_write_q;
  logic [8:0] table_index_q;
  logic [31:0] table_word_q;
  always_ff @(posedge clk_i) begin
    table_write_q <= word_arrives && !rst_i;
    table_index_q <= table_write_q ? table_index_q + 1'b1 : '0;
    if (word_arrives) table_word_q <= input_data_i[31:0];
  end

  wire [31:0] a = row_i.per_row ? work_data_i[31:0] : row_i.a, b = row_i.per_row ? work_data_i[63:32] : row_i.b;
  wire [Lanes*9-1:0] inputs;
  wire [Lanes*takt_pkg::RowFactorBits-1:0] factors;
  wire [Lanes*32-1:0] terms;
  takt_row_terms #(.Lanes(Lanes)) u_terms (
      .clk_i, .rst_i, .row_i, .a_i(a), .b_i(b), .valid_i(arrives), .count_i(counted_tag[LaneCountBits-1:0]),
      .x_i(input_data_i[Lanes*8-1:0]), .w_i(weights_data_i),
      .table_write_i(table_write_q), .table_index_i(table_index_q), .table_word_i(table_word_q),
      .inputs_o(inputs), .factors_o(factors), .products_i, .terms_o(terms)
  );

  localparam int ShiftBits = 32 - takt_pkg::RowShiftPosition;
  logic [31:0] multiplier_q;
  logic signed [ShiftBits-1:0] shift_q;
  always_ff @(posedge clk_i) if (arrives) {shift_q, multiplier_q} <= {b[31-:ShiftBits], a};
  wire [5:0] shift =
      shift_q < ShiftBits'(-31) ? 6'(-31) :
      shift_q > ShiftBits'(takt_pkg::LargestNarrowShift) ? 6'(takt_pkg::LargestNarrowShift) : shift_q[5:0];
  wire [37:0] scale;
  wire unused_scaled;
  takt_pipe #(.Width(38), .Cycles(takt_pkg::RowTermCycles - 1)) u_scale (
      .clk_i, .rst_i, .valid_i(counted), .data_i({shift, multiplier_q}), .valid_o(unused_scaled), .data_o(scale)
  );

  logic [AddressBits-1:0] records_address_q;
  always_ff @(posedge clk_i) begin
    if (start_i || (asks && asking_tag[TagBits-1])) records_address_q <= row_i.parameters;
    else if (asks) records_address_q <= records_address_q + AddressBits'(Lanes * RecordBytes);
  end
  assign loan_o = {busy_q, inputs, factors, asks && by_column_q, records_address_q, terms, scale, !by_column_q,
                   row_i.rounding, row_i.y_zero, row_i.lowest, row_i.highest};

  wire folded, folded_last, requantised;
  wire [31:0] total;
  wire [TagBits-1:0] requantised_tag;
  takt_row_fold #(.Lanes(Lanes)) u_fold (
      .clk_i, .rst_i, .maximum_i(maximum_q), .valid_i(ready && folds_q), .row_ends_i(ready_tag[TagBits-1]),
      .last_i(ready_tag[TagBits-2]), .terms_i(terms), .valid_o(folded), .last_o(folded_last), .total_o(total)
  );
  takt_delay #(.Width(TagBits), .Cycles(takt_pkg::NarrowResultCycles)) u_requantising (
      .clk_i, .rst_i, .valid_i(ready && !folds_q), .data_i(ready_tag), .valid_o(requantised), .data_o(requantised_tag)
  );

  wire [AddressBits-1:0] y_address;
  takt_row_cursor #(.StepBytes(Lanes)) u_y (
      .clk_i, .start_i, .step_i(folded || requantised), .row_ends_i(folds_q || requantised_tag[TagBits-1]),
      .stays_i(1'b0), .first_i(row_i.y), .row_stride_i(row_i.y_row_stride[AddressBits-1:0]), .address_o(y_address)
  );
  always_ff @(posedge clk_i) begin
    {work_write_o, output_write_o} <= rst_i ? '0 : {folded, requantised};
    done_o <= !rst_i && ((folded && folded_last) || (requantised && requantised_tag[TagBits-2]));
    if (folded || requantised) begin
      result_address_o <= y_address;
      result_data_o <= (PortBytes * 8)'(requantised_i);
      result_strobe_o <= ~({PortBytes{1'b1}} << requantised_tag[LaneCountBits-1:0]);
      if (folds_q) {result_strobe_o, result_data_o[31:0]} <= {PortBytes'(4'hf), total};
    end
  end
endmodule
