// One of Count words, or anything for an index beyond them. Each choice among four is a module, so that
// synthesis keeps it in one LUT a bit; a flat multiplexer of many words takes twice as many.
`default_nettype none

module takt_select_tree #(
    parameter int Width = 8,
    parameter int Count = 2,
    parameter int IndexBits = Count > 1 ? $clog2(Count) : 1
) (
    input  wire [Count*Width-1:0] words_i,
    input  wire [  IndexBits-1:0] index_i,
    output wire [      Width-1:0] word_o
);
  localparam int Levels = ($clog2(Count) + 1) / 2;

  for (genvar level = 0; level <= Levels; level++) begin : g_level
    localparam int Words = ((Count - 1) >> 2 * level) + 1;
    wire [Words*Width-1:0] words;
    if (level == 0) begin : g_input
      assign words = words_i;
    end else begin : g_chosen
      localparam int Below = ((Count - 1) >> 2 * (level - 1)) + 1;
      for (genvar n = 0; n < Words; n++) begin : g_word
        localparam int Rivals = Below - 4 * n < 4 ? Below - 4 * n : 4;
        if (Rivals == 1) begin : g_alone
          assign words[n*Width+:Width] = g_level[level-1].words[4*n*Width+:Width];
        end else begin : g_rivals
          takt_select #(.Width(Width), .Count(Rivals)) u_select (
              .words_i(g_level[level-1].words[4*n*Width+:Rivals*Width]),
              .index_i(index_i[2*(level-1)+:$clog2(Rivals)]), .word_o(words[n*Width+:Width])
          );
        end
      end
    end
  end
  assign word_o = g_level[Levels].words;
  wire unused_if_alone = ^index_i;
endmodule
