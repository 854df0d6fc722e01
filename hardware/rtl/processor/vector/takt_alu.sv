// MAP and GATHER. Each operand has a walker that moves as that operand is used,
// so no address travels beside the data. done_o comes with the last write.
`default_nettype none

module takt_alu #(
    parameter int Lanes = takt_pkg::AluLanes,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                    clk_i,
    input  wire                    rst_i,
    input  wire                    start_i,
    input  wire                    gather_i,
    input  wire takt_pkg::map_t    map_i,
    output logic                   done_o,
    output wire                    input_read_o,
    output wire  [AddressBits-1:0] input_address_o,
    input  wire  [   Lanes*32-1:0] input_data_i,
    output wire                    weights_read_o,
    output wire  [AddressBits-1:0] weights_address_o,
    input  wire  [   Lanes*32-1:0] weights_data_i,
    output wire  [            1:0] work_read_o,  // at input_address_o, and at weights_address_o
    input  wire  [   Lanes*64-1:0] work_data_i,
    output wire                    output_write_o,
    output wire                    work_write_o,
    output logic [AddressBits-1:0] output_address_o,
    output logic [   Lanes*32-1:0] output_data_o,
    output logic [    Lanes*4-1:0] output_strobe_o
);
  localparam int Work = takt_pkg::memory_of(takt_pkg::UnitVector, takt_pkg::RoleWork);
  localparam int Input = takt_pkg::memory_of(takt_pkg::UnitVector, takt_pkg::RoleInput);
  localparam int WorkBytes = takt_pkg::scratchpad_bytes(Work);
  localparam int InputBytes = takt_pkg::scratchpad_bytes(Input);
  localparam int CountBits = takt_pkg::CountBits;

  // A counter moves by one for each column.
  function automatic [1:0] size_log(input [1:0] source, input [takt_pkg::TypeBits-1:0] kind);
    if (source == takt_pkg::SourceCounter) size_log = 0;
    else if (kind == takt_pkg::TypeInt8 || kind == takt_pkg::TypeUint8) size_log = 0;
    else size_log = kind == takt_pkg::TypeInt32 || kind == takt_pkg::TypeFp32 ? 2 : 1;
  endfunction

  logic reading_q, gathers_q, a_in_work_q, write_q;
  logic [1:0] a_size_q, b_size_q, y_size_q;
  wire gathers = takt_pkg::AluHasTables && gathers_q;
  wire a_valid, b_valid, lanes_valid, b_last, y_last;
  wire y_valid = gathers ? a_valid : lanes_valid;
  wire [31:0] a_row, b_address;
  wire [AddressBits-1:0] y_address;
  wire [CountBits-1:0] y_columns_left, unused_a_columns, unused_b_columns;
  wire unused_a_last;
  wire [Lanes*32-1:0] a, b, y;

  always_ff @(posedge clk_i) begin
    reading_q <= !rst_i && (start_i || (reading_q && !b_last));
    if (start_i) begin
      gathers_q <= gather_i;
      a_in_work_q <= map_i.a_source == takt_pkg::SourceWork;
      a_size_q <= size_log(map_i.a_source, map_i.a_type);
      b_size_q <= size_log(map_i.b_source, map_i.b_type);
      y_size_q <= size_log(takt_pkg::SourceMemory, map_i.y_type);
    end
  end

  takt_map_walker a_walker (
      .clk_i, .start_i, .step_i(gathers ? b_valid : reading_q),
      .columns_i(map_i.columns), .rows_i(map_i.rows), .planes_i(map_i.planes),
      .one_column_i(gathers), .stays_i(gathers || map_i.a_repeats), .size_log_i(a_size_q),
      .first_i(map_i.a), .row_stride_i(map_i.a_row_stride), .plane_stride_i(map_i.a_plane_stride),
      .address_o(a_row), .columns_left_o(unused_a_columns), .last_o(unused_a_last)
  );
  takt_map_walker b_walker (
      .clk_i, .start_i, .step_i(reading_q),
      .columns_i(map_i.columns), .rows_i(map_i.rows), .planes_i(map_i.planes),
      .one_column_i(gathers), .stays_i(map_i.b_repeats), .size_log_i(b_size_q),
      .first_i(map_i.b), .row_stride_i(map_i.b_row_stride), .plane_stride_i(map_i.b_plane_stride),
      .address_o(b_address), .columns_left_o(unused_b_columns), .last_o(b_last)
  );
  takt_map_walker #(.Bits(AddressBits)) y_walker (
      .clk_i, .start_i, .step_i(y_valid),
      .columns_i(map_i.columns), .rows_i(map_i.rows), .planes_i(map_i.planes),
      .one_column_i(gathers), .stays_i(1'b0), .size_log_i(y_size_q),
      .first_i(map_i.y), .row_stride_i(map_i.y_row_stride), .plane_stride_i(map_i.y_plane_stride),
      .address_o(y_address), .columns_left_o(y_columns_left), .last_o(y_last)
  );

  // GATHER reads a at the index that b brings. Read as unsigned, a negative address is too high.
  logic look_up_q;
  logic [35:0] element_q;
  always_ff @(posedge clk_i) begin
    look_up_q <= gathers && b_valid && !rst_i;
    if (gathers && b_valid) element_q <= {{4{a_row[31]}}, a_row} + ({{4{b[31]}}, b[31:0]} << a_size_q);
  end
  wire [31:0] last_element = a_in_work_q ? WorkBytes - 4 : InputBytes - (1 << a_size_q);
  wire outside = element_q > 36'(last_element);
  wire a_read = gathers ? look_up_q : reading_q;
  wire [31:0] a_address = gathers ? element_q[31:0] : a_row;

  assign input_read_o = a_read && map_i.a_source == takt_pkg::SourceMemory;
  assign input_address_o = a_address[AddressBits-1:0];
  assign weights_read_o = reading_q && map_i.b_source == takt_pkg::SourceMemory;
  assign weights_address_o = b_address[AddressBits-1:0];
  assign output_write_o = write_q && !map_i.y_to_work;
  assign work_read_o = {reading_q && map_i.b_source == takt_pkg::SourceWork, a_read && a_in_work_q};
  assign work_write_o = write_q && map_i.y_to_work;

  takt_alu_operand #(.Lanes(Lanes)) a_operand (
      .clk_i, .rst_i, .read_i(a_read), .address_i(a_address), .zero_i(gathers && outside),
      .source_i(map_i.a_source), .type_i(map_i.a_type), .repeats_i(map_i.a_repeats),
      .immediate_i(map_i.immediate), .memory_i(input_data_i), .work_i(work_data_i[0+:Lanes*32]),
      .valid_o(a_valid), .words_o(a)
  );
  takt_alu_operand #(.Lanes(Lanes)) b_operand (
      .clk_i, .rst_i, .read_i(reading_q), .address_i(b_address), .zero_i(1'b0),
      .source_i(map_i.b_source), .type_i(map_i.b_type), .repeats_i(map_i.b_repeats),
      .immediate_i(map_i.immediate), .memory_i(weights_data_i), .work_i(work_data_i[Lanes*32+:Lanes*32]),
      .valid_o(b_valid), .words_o(b)
  );
  takt_alu_lanes #(.Lanes(Lanes)) lanes (
      .clk_i, .rst_i, .valid_i(a_valid && !gathers), .operation_i(map_i.operation),
      .a_i(a), .b_i(b), .valid_o(lanes_valid), .y_o(y)
  );

  wire y_is_signed = map_i.y_type == takt_pkg::TypeInt8 || map_i.y_type == takt_pkg::TypeInt16;

  function automatic [7:0] to_8_bits(input [31:0] word);
    if (y_is_signed) to_8_bits = word[31:7] == {25{word[31]}} ? word[7:0] : {word[31], {7{!word[31]}}};
    else to_8_bits = word[31:8] == 0 ? word[7:0] : {8{!word[31]}};
  endfunction

  function automatic [15:0] to_16_bits(input [31:0] word);
    if (y_is_signed) to_16_bits = word[31:15] == {17{word[31]}} ? word[15:0] : {word[31], {15{!word[31]}}};
    else to_16_bits = word[31:16] == 0 ? word[15:0] : {16{!word[31]}};
  endfunction

  function automatic [Lanes*32-1:0] pack(input [Lanes*32-1:0] words);
    logic [Lanes*32-1:0] results;
    results = words;
    if (gathers) results[31:0] = a[31:0];
    pack = results;
    if (y_size_q == 0) for (int n = 0; n < Lanes; n++) pack[n*8+:8] = to_8_bits(results[n*32+:32]);
    if (y_size_q == 1) for (int n = 0; n < Lanes; n++) pack[n*16+:16] = to_16_bits(results[n*32+:32]);
  endfunction

  localparam int LaneCountBits = $clog2(Lanes + 1);
  wire [LaneCountBits-1:0] y_columns =
      LaneCountBits'(gathers ? 1 : 32'(y_columns_left) < Lanes ? 32'(y_columns_left) : Lanes);

  always_ff @(posedge clk_i) begin
    write_q <= y_valid && !rst_i;
    done_o  <= y_valid && y_last && !rst_i;
    if (y_valid) begin
      output_address_o <= y_address;
      output_data_o <= pack(y);
      output_strobe_o <= ~({(Lanes * 4) {1'b1}} << ((LaneCountBits + 2)'(y_columns) << y_size_q));
    end
  end
endmodule
