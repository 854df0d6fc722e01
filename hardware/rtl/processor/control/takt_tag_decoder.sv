// Reads the unit and the opcode in an instruction's first beat. It is a module so that synthesis gives
// each answer one LUT level, as the whole front end waits for them.
`default_nettype none

module takt_tag_decoder #(
    parameter int TagBits = takt_pkg::EncodedUnitBits + takt_pkg::EncodedOpcodeBits
) (
    input  wire [            TagBits-1:0] tag_i,
    input  wire [takt_pkg::UnitCount-1:0] room_i,
    output wire [takt_pkg::UnitCount-1:0] named_o,
    output wire                           legal_o,
    output wire                           has_room_o
);
  localparam int Opcodes = 2 ** takt_pkg::EncodedOpcodeBits;

  wire [2**TagBits-1:0] legal_tags;
  for (genvar unit = 0; unit < 2 ** takt_pkg::EncodedUnitBits; unit++) begin : g_unit
    localparam int Mask = takt_pkg::unit_opcodes(unit);
    assign legal_tags[unit*Opcodes+:Opcodes] = Opcodes'(Mask);
    if (unit < takt_pkg::UnitCount) begin : g_named
      assign named_o[unit] = Mask != 0 && 32'(tag_i[TagBits-1:takt_pkg::EncodedOpcodeBits]) == unit;
    end
  end
  for (genvar unit = 2 ** takt_pkg::EncodedUnitBits; unit < takt_pkg::UnitCount; unit++) begin : g_unencoded
    assign named_o[unit] = 1'b0;
  end

  assign legal_o = legal_tags[tag_i];
  assign has_room_o = (named_o & room_i) != '0;
endmodule
