// What lies between the transfer units and the scratchpads: the choice of the scratchpad that the store
// unit reads, the buffer, and with wide memories the two rotators that all scratchpads share. It adds
// no cycle. The store unit's own place in read_i stands for the buffer.
`default_nettype none
module takt_link #(
    parameter int Units = takt_pkg::UnitCount,
    parameter int BusBits = takt_pkg::BusBits,
    parameter int ByteBits = takt_pkg::ByteBits,
    parameter int AddressBits = takt_pkg::AddressBits
) (
    input  wire                     clk_i,
    input  wire takt_pkg::fill_t    load_i,
    input  wire takt_pkg::fill_t    move_i,
    output takt_pkg::fill_t         load_o,
    output takt_pkg::fill_t         move_o,
    input  wire [        Units-1:0] read_i,
    input  wire [  AddressBits-1:0] read_address_i,
    input  wire [     ByteBits-1:0] read_target_i,  // the low bits of where a MOVE writes; else zero
    input  wire [Units*BusBits-1:0] outputs_i,  // of each unit's output scratchpad
    output wire [      BusBits-1:0] read_data_o
);
  localparam int BusBytes = takt_pkg::BusBytes;

  wire [BusBits-1:0] buffered;
  takt_memory #(.Memory(takt_pkg::Buffer), .BusWrites(1), .BusReads(1)) u_buffer (
      .clk_i, .write_i(move_o.write[takt_pkg::Buffer]), .write_address_i(move_o.address),
      .write_data_i(move_o.data), .write_strobe_i(move_o.strobe),
      .read_i(read_i[takt_pkg::UnitStore]), .read_address_i, .read_data_o(buffered)
  );

  wire [Units-1:0] source;
  wire [ByteBits-1:0] distance;
  wire unused_valid;
  takt_delay #(.Width(Units + ByteBits), .Cycles(takt_pkg::ScratchpadReadCycles)) u_reading (
      .clk_i, .rst_i(1'b0), .valid_i(1'b0), .data_i({read_i, read_address_i[ByteBits-1:0] - read_target_i}),
      .valid_o(unused_valid), .data_o({source, distance})
  );

  localparam bit HasBuffer = takt_pkg::scratchpad_bytes(takt_pkg::Buffer) > 0;
  wire [Units-1:0] sources;
  for (genvar unit = 0; unit < Units; unit++) begin : g_source
    localparam bit Exists = unit >= takt_pkg::UnitConv ? takt_pkg::has_unit(unit) != 0 : unit == takt_pkg::UnitStore && HasBuffer;
    assign sources[unit] = Exists && source[unit];
  end

  logic [BusBits-1:0] chosen;
  always_comb begin
    chosen = sources[takt_pkg::UnitStore] ? buffered : '0;
    for (int unit = takt_pkg::UnitConv; unit < Units; unit++) begin
      if (sources[unit]) chosen = chosen | outputs_i[unit*BusBits+:BusBits];
    end
  end
  wire unused = ^{outputs_i, distance, sources};

  if (takt_pkg::WideMemories) begin : g_rotators
    // Wide scratchpads take each byte in the lane of its address. A MOVE's are read straight into those.
    wire [BusBits-1:0] load_data;
    wire [BusBytes-1:0] load_strobe, move_strobe;
    takt_rotator #(.Lanes(BusBytes)) u_read (.distance_i(distance), .data_i(chosen), .data_o(read_data_o));
    takt_rotator #(.Lanes(BusBytes), .Up(1)) u_load (
        .distance_i(load_i.address[ByteBits-1:0]), .data_i(load_i.data), .data_o(load_data)
    );
    takt_rotator #(.Lanes(BusBytes), .LaneBits(1), .Up(1)) u_load_strobe (
        .distance_i(load_i.address[ByteBits-1:0]), .data_i(load_i.strobe), .data_o(load_strobe)
    );
    takt_rotator #(.Lanes(BusBytes), .LaneBits(1), .Up(1)) u_move_strobe (
        .distance_i(move_i.address[ByteBits-1:0]), .data_i(move_i.strobe), .data_o(move_strobe)
    );
    assign load_o = {load_i.write, load_i.address, load_strobe, load_data};
    assign move_o = {move_i.write, move_i.address, move_strobe, move_i.data};
  end else begin : g_wires
    assign {load_o, move_o, read_data_o} = {load_i, move_i, chosen};
  end
endmodule
