// The vector unit: WINDOW on an engine, MAP and GATHER on the ALU, and ROW. They share the scratchpads.
`default_nettype none

module takt_vector_unit #(
    parameter int AddressBits = takt_pkg::AddressBits,
    parameter int BusBytes = takt_pkg::BusBytes
) (
    input  wire                            clk_i,
    input  wire                            rst_i,
    input  wire                            start_i,
    input  wire [takt_pkg::OpcodeBits-1:0] opcode_i,
    input  wire takt_pkg::dot_t            dot_i,
    input  wire takt_pkg::map_t            map_i,
    input  wire takt_pkg::row_t            row_i,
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
    input  wire                            output_read_i,
    input  wire [         AddressBits-1:0] output_address_i,
    output wire [          BusBytes*8-1:0] output_data_o
);
  localparam int Unit = takt_pkg::UnitVector;
  localparam int ElementBytes = takt_pkg::engine_is_float(Unit) != 0 ? 4 : 1;
  localparam int LaneBytes = takt_pkg::engine_threads(Unit) * ElementBytes;
  localparam int ResultBytes = takt_pkg::engine_requantisers(Unit) * ElementBytes;
  localparam bit HasAlu = takt_pkg::AluLanes > 0;
  localparam int AluBytes = takt_pkg::AluLanes * 4;
  localparam int ReadBytes = AluBytes > LaneBytes ? AluBytes : LaneBytes;
  localparam int WriteBytes = AluBytes > ResultBytes ? AluBytes : ResultBytes;
  localparam int Lent = takt_pkg::LentLanes;
  localparam int RowBytes = Lent > 4 ? Lent : 4;

  wire is_window = !HasAlu || opcode_i == takt_pkg::OpWindow;
  wire is_row = takt_pkg::RowLanes > 0 && opcode_i == takt_pkg::OpRow;
  wire [ReadBytes*8-1:0] x, w;
  // Of each three, the engine's comes first, the ALU's second and ROW's third.
  wire [2:0] done, x_read, w_read, y_write;
  wire [AddressBits-1:0] window_x_address, window_w_address, window_y_address;
  wire [AddressBits-1:0] alu_x_address, alu_w_address, alu_y_address;
  wire [AddressBits-1:0] row_x_address, row_w_address, row_y_address;
  wire [ResultBytes*8-1:0] window_y;
  wire [ResultBytes-1:0] window_strobe;
  wire [WriteBytes*8-1:0] alu_y, row_y;
  wire [WriteBytes-1:0] alu_strobe, row_strobe;
  wire row_work_read, row_work_write;
  wire [2*AddressBits-1:0] row_work_addresses;
  wire [63:0] row_words;
  takt_pkg::loan_t loan;
  wire [Lent*32-1:0] lent_products;
  wire [Lent*8-1:0] lent_results;
  assign done_o = |done;

  // Results of the ALU and of ROW go to vector.output or to vector.work.
  wire row_writes = y_write[2] || row_work_write;
  wire [AddressBits-1:0] lanes_y_address = row_writes ? row_y_address : alu_y_address;
  wire [WriteBytes*8-1:0] lanes_y = row_writes ? row_y : alu_y;
  wire [WriteBytes-1:0] lanes_strobe = row_writes ? row_strobe : alu_strobe;

  takt_engine #(
      .Unit(Unit), .InputBytes(LaneBytes), .WeightBytes(LaneBytes), .OutputBytes(ResultBytes)
  ) u_engine (
      .clk_i, .rst_i, .start_i(start_i && is_window), .dot_i, .done_o(done[0]),
      .parameters_write_i, .parameters_address_i, .parameters_data_i, .parameters_strobe_i,
      .residual_write_i(1'b0), .residual_address_i(AddressBits'(0)), .residual_data_i((BusBytes * 8)'(0)),
      .residual_strobe_i(BusBytes'(0)),
      .input_read_o(x_read[0]), .input_address_o(window_x_address), .input_data_i(x[LaneBytes*8-1:0]),
      .weights_read_o(w_read[0]), .weights_address_o(window_w_address), .weights_data_i(w[LaneBytes*8-1:0]),
      .output_write_o(y_write[0]), .output_address_o(window_y_address), .output_data_o(window_y),
      .output_strobe_o(window_strobe),
      .loan_i(loan), .lent_products_o(lent_products), .lent_results_o(lent_results)
  );

  if (HasAlu) begin : g_alu
    wire [AluBytes*8-1:0] results;
    wire [AluBytes-1:0] strobe;
    wire [1:0] work_read;
    wire work_write;
    wire [2*AluBytes*8-1:0] words;
    assign alu_y = (WriteBytes * 8)'(results);
    assign alu_strobe = WriteBytes'(strobe);
    takt_alu u_alu (
        .clk_i, .rst_i, .start_i(start_i && !is_window && !is_row), .gather_i(opcode_i == takt_pkg::OpGather),
        .map_i, .done_o(done[1]),
        .input_read_o(x_read[1]), .input_address_o(alu_x_address), .input_data_i(x[AluBytes*8-1:0]),
        .weights_read_o(w_read[1]), .weights_address_o(alu_w_address), .weights_data_i(w[AluBytes*8-1:0]),
        .work_read_o(work_read), .work_data_i(words), .work_write_o(work_write),
        .output_write_o(y_write[1]), .output_address_o(alu_y_address), .output_data_o(results),
        .output_strobe_o(strobe)
    );

    // A scratchpad has one reader, so a and b each have a copy of vector.work.
    for (genvar c = 0; c < 2; c++) begin : g_work
      takt_memory #(
          .Memory(takt_pkg::memory_of(Unit, takt_pkg::RoleWork)), .WriteBytes(AluBytes), .ReadBytes(AluBytes)
      ) u_copy (
          .clk_i, .write_i(work_write || row_work_write), .write_address_i(lanes_y_address),
          .write_data_i(lanes_y[AluBytes*8-1:0]), .write_strobe_i(lanes_strobe[AluBytes-1:0]),
          .read_i(work_read[c] || row_work_read),
          .read_address_i(row_work_read ? row_work_addresses[c*AddressBits+:AddressBits] :
                          c == 0 ? alu_x_address : alu_w_address),
          .read_data_o(words[c*AluBytes*8+:AluBytes*8])
      );
      assign row_words[c*32+:32] = words[c*AluBytes*8+:32];
    end
  end else begin : g_no_alu
    assign {done[1], x_read[1], w_read[1], y_write[1]} = '0;
    assign {alu_x_address, alu_w_address, alu_y_address, alu_y, alu_strobe, row_words} = '0;
    wire unused = ^{map_i, row_work_read, row_work_addresses};
  end

  if (takt_pkg::RowLanes > 0) begin : g_rows
    wire [RowBytes*8-1:0] results;
    wire [RowBytes-1:0] strobe;
    assign row_y = (WriteBytes * 8)'(results);
    assign row_strobe = WriteBytes'(strobe);
    takt_row_unit u_rows (
        .clk_i, .rst_i, .start_i(start_i && is_row), .row_i, .done_o(done[2]),
        .input_read_o(x_read[2]), .input_address_o(row_x_address), .input_data_i(x[RowBytes*8-1:0]),
        .weights_read_o(w_read[2]), .weights_address_o(row_w_address), .weights_data_i(w[Lent*8-1:0]),
        .work_read_o(row_work_read), .work_addresses_o(row_work_addresses), .work_data_i(row_words),
        .output_write_o(y_write[2]), .work_write_o(row_work_write), .result_address_o(row_y_address),
        .result_data_o(results), .result_strobe_o(strobe),
        .loan_o(loan), .products_i(lent_products), .requantised_i(lent_results)
    );
  end else begin : g_no_rows
    assign {done[2], x_read[2], w_read[2], y_write[2], row_work_read, row_work_write, loan} = '0;
    assign {row_x_address, row_w_address, row_y_address, row_work_addresses, row_y, row_strobe} = '0;
    wire unused = ^{row_i, is_row, row_words, lent_products, lent_results};
  end

  wire lanes_write = |y_write[2:1];
  takt_unit_scratchpads #(
      .Unit(Unit), .InputBytes(ReadBytes), .WeightBytes(ReadBytes), .OutputBytes(WriteBytes)
  ) u_scratchpads (
      .x_read_i(|x_read), .x_address_i(x_read[2] ? row_x_address : x_read[1] ? alu_x_address : window_x_address),
      .w_read_i(|w_read), .w_address_i(w_read[2] ? row_w_address : w_read[1] ? alu_w_address : window_w_address),
      .x_o(x), .w_o(w), .y_write_i(|y_write), .y_address_i(lanes_write ? lanes_y_address : window_y_address),
      .y_i(lanes_write ? lanes_y : (WriteBytes * 8)'(window_y)),
      .y_strobe_i(lanes_write ? lanes_strobe : WriteBytes'(window_strobe)),
      .*
  );
endmodule
