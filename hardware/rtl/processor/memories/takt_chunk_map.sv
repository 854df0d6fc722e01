// A placed port sees a line of a wide scratchpad as chunks of its own width. This says which chunk each
// lane uses: that of the address, or the next for the lanes below the address's. The answer for lane n
// is entry n / 8 + moves_on_o[n % 8] of chunks_o, which costs the lane no LUT of its own.
`default_nettype none

module takt_chunk_map #(
    parameter int Lanes = 16,
    parameter int ChunkBits = 1,
    parameter bit OneHot = 0,  // an entry has a bit for each chunk, in place of a number
    parameter int EntryBits = OneHot ? 2 ** ChunkBits : ChunkBits,
    parameter int Entries = (Lanes + 7) / 8 + 1
) (
    input  wire  [ChunkBits+$clog2(Lanes)-1:0] address_i,
    output logic [                        7:0] moves_on_o,
    output logic [      Entries*EntryBits-1:0] chunks_o
);
  wire [31:0] first_lane = 32'(address_i) & (Lanes - 1);
  wire [ChunkBits-1:0] chunk = address_i[$clog2(Lanes)+:ChunkBits];
  wire [ChunkBits-1:0] next_chunk = chunk + 1'b1;

  function automatic [EntryBits-1:0] entry(input [ChunkBits-1:0] number);
    entry = OneHot ? EntryBits'(1) << number : EntryBits'(number);
  endfunction

  always_comb begin
    for (int n = 0; n < 8; n++) moves_on_o[n] = {1'b0, first_lane[2:0]} < 4'(n + 1);
    for (int e = 0; e < Entries; e++) begin
      chunks_o[e*EntryBits+:EntryBits] = entry(first_lane >> 3 < e ? chunk : next_chunk);
    end
  end
endmodule
