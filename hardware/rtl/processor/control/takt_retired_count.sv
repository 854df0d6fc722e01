// How many instructions one unit has retired: none, if the processor lacks it.
`default_nettype none

module takt_retired_count (
    input  wire  [takt_pkg::UnitCount*takt_pkg::CounterBits-1:0] all_retired_i,
    input  wire  [                       takt_pkg::UnitBits-1:0] unit_i,
    output logic [                    takt_pkg::CounterBits-1:0] retired_o
);
  localparam int Bits = takt_pkg::CounterBits;

  wire [takt_pkg::UnitCount-1:0] named;
  for (genvar unit = 0; unit < takt_pkg::UnitCount; unit++) begin : g_unit
    localparam bit Present = takt_pkg::has_unit(unit) != 0;
    assign named[unit] = Present && unit_i == takt_pkg::UnitBits'(unit);
  end

  always_comb begin
    retired_o = '0;
    for (int unit = 0; unit < takt_pkg::UnitCount; unit++) begin
      if (named[unit]) retired_o = retired_o | all_retired_i[unit*Bits+:Bits];
    end
  end
endmodule
