// Copies the drain's table from the parameters scratchpad to every lane. It reads an entry a cycle, from
// the cycle after start_i on, and writes each four cycles later.
`default_nettype none
module takt_table_loader #(
    parameter int Lanes = 1,
    parameter int Bits = 64,  // of an entry
    parameter int RecordBytes = 16,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                            clk_i,
    input  wire                            rst_i,
    input  wire                            start_i,
    input  wire  [        AddressBits-1:0] table_i,
    input  wire                            whole_i,  // else only the entries of a table of bytes
    output logic                           read_o,
    output logic [        AddressBits-1:0] address_o,
    input  wire  [Lanes*RecordBytes*8-1:0] records_i,
    output logic                           write_o,
    output logic [                    7:0] index_o,
    output logic [               Bits-1:0] words_o
);
  localparam int LaneBits = Lanes > 1 ? $clog2(Lanes) : 1;

  logic [7:0] index_q;
  logic [LaneBits-1:0] lane_q;
  wire last_lane = lane_q == LaneBits'(Lanes - 1);
  wire last = index_q == 8'(whole_i ? takt_pkg::TableEntries - 1 : takt_pkg::ByteTableEntries - 1);
  always_ff @(posedge clk_i) begin
    read_o <= !rst_i && (start_i || (read_o && !last));
    if (start_i) begin
      {index_q, lane_q, address_o} <= {8'd0, LaneBits'(0), table_i};
    end else if (read_o) begin
      index_q <= index_q + 1'b1;
      lane_q  <= last_lane ? '0 : lane_q + 1'b1;
      if (last_lane) address_o <= address_o + AddressBits'(Lanes * RecordBytes);
    end
  end

  wire arrives;
  wire [7:0] index;
  wire [LaneBits-1:0] lane;
  takt_delay #(.Width(8 + LaneBits), .Cycles(takt_pkg::ScratchpadReadCycles)) u_reading (
      .clk_i, .rst_i, .valid_i(read_o), .data_i({index_q, lane_q}), .valid_o(arrives), .data_o({index, lane})
  );

  wire [Lanes*Bits-1:0] entries;
  wire [Bits-1:0] words;
  for (genvar n = 0; n < Lanes; n++) begin : g_entry
    assign entries[n*Bits+:Bits] = records_i[n*RecordBytes*8+:Bits];
  end
  takt_select_tree #(.Width(Bits), .Count(Lanes)) u_entry (.words_i(entries), .index_i(lane), .word_o(words));
  wire unused = ^records_i;

  always_ff @(posedge clk_i) begin
    if (arrives) words_o <= words;
    index_o <= index;
    write_o <= arrives && !rst_i;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) if (!rst_i && start_i) assert (!read_o) else $error("a table starts to load during another");
`endif
endmodule
