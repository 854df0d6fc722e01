// Two banks of wide words, one for the even words and one for the odd, so that consecutive bytes from
// any address on lie in one word of each. There is no rotator: both ports are *placed*, which means
// that the byte of address a travels in lane a modulo the port's width. All widths are powers of two.
// Addresses wrap, and a read has the timing of takt_scratchpad's.
`default_nettype none
module takt_wide_scratchpad #(
    parameter int Bytes = 1024,
    parameter int WordBytes = 16,
    parameter int WriteBytes = WordBytes,
    parameter int ReadBytes = WordBytes,
    parameter bit AlignedReads = 0,  // every read is from a multiple of ReadBytes
    parameter bit Ultra = 0,
    parameter int AddressBits = 11
) (
    input  wire                     clk_i,
    input  wire                     write_i,
    input  wire  [ AddressBits-1:0] write_address_i,
    input  wire  [WriteBytes*8-1:0] write_data_i,
    input  wire  [  WriteBytes-1:0] write_strobe_i,
    input  wire                     read_i,
    input  wire  [ AddressBits-1:0] read_address_i,
    output logic [ ReadBytes*8-1:0] read_data_o
);
  // Where each bank would be two UltraRAMs deep, four banks need no multiplexers between those.
  localparam int UltraRamRows = 4096;
  localparam int Stacked = (Bytes + 2 * WordBytes * UltraRamRows - 1) / (2 * WordBytes * UltraRamRows);
  localparam int Banks = Ultra && Stacked % 2 == 0 ? 4 : 2;
  localparam int LineBytes = Banks * WordBytes;
  localparam int Rows = Bytes > LineBytes ? (Bytes + LineBytes - 1) / LineBytes : 2;
  localparam int RowBits = $clog2(Rows);
  localparam int ColumnBytes = 8;  // of a block RAM or an UltraRAM
  localparam int Columns = WordBytes / ColumnBytes;
  localparam int LineBits = $clog2(LineBytes);
  localparam int WriteChunks = LineBytes / WriteBytes;
  localparam int ReadChunks = LineBytes / ReadBytes;
  localparam int ChunkBits = $clog2(ReadChunks);

  // Bytes that spill past the end of a line lie in the next row of the first bank.
  function automatic [2*RowBits-1:0] rows_of(input [AddressBits-1:0] address);
    logic [AddressBits-1:0] next_word;
    next_word = address + AddressBits'(WordBytes);
    rows_of   = {RowBits'(32'(address) >> LineBits), RowBits'(32'(next_word) >> LineBits)};
  endfunction

  wire [7:0] write_moves_on;
  wire [((WriteBytes+7)/8+1)*WriteChunks-1:0] write_chunks;
  takt_chunk_map #(.Lanes(WriteBytes), .ChunkBits($clog2(WriteChunks)), .OneHot(1)) u_write_map (
      .address_i(LineBits'(write_address_i)), .moves_on_o(write_moves_on), .chunks_o(write_chunks)
  );

  logic [LineBytes-1:0] enables_q;
  logic [WriteBytes*8-1:0] write_data_q;
  logic [2*RowBits-1:0] write_rows_q, read_rows_q;
  always_ff @(posedge clk_i) begin
    write_data_q <= write_data_i;
    write_rows_q <= rows_of(write_address_i);
    for (int n = 0; n < WriteBytes; n++) begin
      for (int c = 0; c < WriteChunks; c++) begin
        enables_q[c*WriteBytes+n] <= write_i && write_strobe_i[n] &&
            (write_moves_on[n%8] ? write_chunks[(n/8+1)*WriteChunks+c] : write_chunks[n/8*WriteChunks+c]);
      end
    end
  end

  logic read_q;
  logic [LineBits-1:0] asked_q, reading_q;
  wire [7:0] read_moves_on;
  wire [((ReadBytes+7)/8+1)*ChunkBits-1:0] read_chunks;
  takt_chunk_map #(.Lanes(ReadBytes), .ChunkBits(ChunkBits)) u_read_map (
      .address_i(reading_q), .moves_on_o(read_moves_on), .chunks_o(read_chunks)
  );
  wire unused_lanes = ^{write_moves_on, read_moves_on};

  logic [ReadBytes*ChunkBits-1:0] chunks_q;  // from which each lane takes its byte
  always_ff @(posedge clk_i) begin
    for (int n = 0; n < ReadBytes; n++) begin
      chunks_q[n*ChunkBits+:ChunkBits] <= AlignedReads ? reading_q[LineBits-1-:ChunkBits] :
          read_moves_on[n%8] ? read_chunks[(n/8+1)*ChunkBits+:ChunkBits] : read_chunks[n/8*ChunkBits+:ChunkBits];
    end
    reading_q <= asked_q;
    read_q <= read_i;
    if (read_i) begin
      asked_q <= LineBits'(read_address_i);
      read_rows_q <= rows_of(read_address_i);
    end
  end

  wire [WordBytes*8-1:0] write_word = {(WordBytes / WriteBytes) {write_data_q}};
  wire [LineBytes*8-1:0] line;
  for (genvar c = 0; c < Banks * Columns; c++) begin : g_column
    localparam int Row = c < Columns ? 0 : RowBits;
    takt_ram #(.Rows(Rows), .Bytes(ColumnBytes), .Ultra(Ultra)) u_ram (
        .clk_i, .write_i(enables_q[c*ColumnBytes+:ColumnBytes]),
        .write_row_i(write_rows_q[Row+:RowBits]),
        .write_data_i(write_word[c%Columns*ColumnBytes*8+:ColumnBytes*8]),
        .read_i(read_q), .read_row_i(read_rows_q[Row+:RowBits]),
        .read_data_o(line[c*ColumnBytes*8+:ColumnBytes*8])
    );
  end

  always_comb begin
    for (int n = 0; n < ReadBytes; n++) begin
      read_data_o[n*8+:8] = line[n*8+:8];
      for (int c = 1; c < ReadChunks; c++) begin
        if (chunks_q[n*ChunkBits+:ChunkBits] == ChunkBits'(c)) read_data_o[n*8+:8] = line[(c*ReadBytes+n)*8+:8];
      end
    end
  end
endmodule
