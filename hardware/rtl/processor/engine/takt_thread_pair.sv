// Two threads of takt_cascade_array. Their int8 weights lie 18 bits apart in one operand, so each
// multiplier gives both products, and a chain sums up to eight before the halves are parted. The
// weights can be loaded in the cycle after weights_i, or with Unpacks a cycle later. The sums come
// ChainLength + log2(Chains) + 3 cycles after the inputs of the chains' first positions.
`default_nettype none
module takt_thread_pair #(
    parameter int Taps = 8,
    parameter int ChainLength = 8,
    parameter bit Unpacks = 0
) (
    input  wire              clk_i,
    input  wire              bytes_i,    // these three are takt_weight_unpacker's
    input  wire              takes_highest_i,
    input  wire              takes_spacing_i,
    input  wire [       1:0] absent_i,   // the even or the odd tap's weights are zeros
    input  wire [      15:0] weights_i,
    input  wire [  Taps-1:0] load_i,
    input  wire [  Taps-1:0] swap_i,
    input  wire [Taps*8-1:0] inputs_i,
    output wire [      63:0] sums_o
);
  localparam int Chains = (Taps + ChainLength - 1) / ChainLength;
  localparam int Levels = $clog2(Chains);
  // Eight products sum to between -8 * 128 * 127 and 8 * 128 * 128. Raised by the first, the low half
  // fills 18 bits, and never borrows from the high one.
  localparam int Offset = 8 * 128 * 127;

  wire [2*27-1:0] weights, subtrahends;
  if (Unpacks) begin : g_unpacked
    wire [2*8-1:0] low, high;
    wire [2*6-1:0] low_fours, high_fours;
    takt_weight_unpacker u_low (.*, .byte_i(weights_i[7:0]), .minuends_o(low), .fours_o(low_fours));
    takt_weight_unpacker u_high (.*, .byte_i(weights_i[15:8]), .minuends_o(high), .fours_o(high_fours));
    for (genvar odd = 0; odd < 2; odd++) begin : g_bus
      logic [7:0] low_q, high_q;
      logic [5:0] low_fours_q, high_fours_q;
      always_ff @(posedge clk_i) begin
        {low_q, high_q, low_fours_q, high_fours_q} <=
            absent_i[odd] ? '0 : {low[odd*8+:8], high[odd*8+:8], low_fours[odd*6+:6], high_fours[odd*6+:6]};
      end
      // The low weight's sign is subtracted as 256, so the pre-adder borrows from the high one.
      assign weights[odd*27+:27] = {high_q[7], high_q, 10'd0, low_q};
      assign subtrahends[odd*27+:27] = {1'b0, high_fours_q, 11'd0, low_q[7], low_fours_q, 2'd0};
    end
  end else begin : g_bytes
    logic [26:0] pair_q;
    always_ff @(posedge clk_i) begin
      pair_q <= absent_i[0] ? '0 : {{weights_i[15], weights_i[15:8]} - 9'(weights_i[7]), {10{weights_i[7]}}, weights_i[7:0]};
    end
    assign {weights, subtrahends} = {pair_q, pair_q, 54'd0};
    wire unused = ^{bytes_i, takes_highest_i, takes_spacing_i, absent_i[1]};
  end

  for (genvar level = 0; level <= Levels; level++) begin : g_level
    localparam int Below = level == 0 ? 0 : ((Chains - 1) >> (level - 1)) + 1;
    for (genvar n = 0; n <= (Chains - 1) >> level; n++) begin : g_node
      logic [17+level:0] low;
      logic signed [18+level:0] high;
      if (level == 0) begin : g_chain
        localparam int First = n * ChainLength;
        localparam int Length = Taps - First < ChainLength ? Taps - First : ChainLength;
        wire [47:0] sum;
        takt_multiply_chain #(.Length(Length), .Offset(Offset), .FirstTap(First), .Subtracts(Unpacks)) u_chain (
            .clk_i, .load_i(load_i[First+:Length]), .swap_i(swap_i[First+:Length]), .weights_i(weights),
            .subtrahends_i(subtrahends), .inputs_i(inputs_i[First*8+:Length*8]), .sum_o(sum)
        );
        assign {high, low} = sum[36:0];
        wire unused = ^sum[47:37];
      end else begin : g_sum
        wire [16+level:0] left_low, right_low;
        wire [17+level:0] left_high, right_high;
        assign left_low  = g_level[level-1].g_node[2*n].low;
        assign left_high = g_level[level-1].g_node[2*n].high;
        if (2 * n + 1 < Below) begin : g_two
          assign right_low  = g_level[level-1].g_node[2*n+1].low;
          assign right_high = g_level[level-1].g_node[2*n+1].high;
        end else begin : g_one
          assign {right_low, right_high} = '0;
        end
        always_ff @(posedge clk_i) begin
          low  <= {1'b0, left_low} + {1'b0, right_low};
          high <= {left_high[17+level], left_high} + {right_high[17+level], right_high};
        end
      end
    end
  end

  logic [18+Levels:0] low_q, high_q;
  always_ff @(posedge clk_i) begin
    low_q  <= {1'b0, g_level[Levels].g_node[0].low} - (19 + Levels)'(Chains * Offset);
    high_q <= g_level[Levels].g_node[0].high;
  end
  assign sums_o = {{(13 - Levels) {high_q[18+Levels]}}, high_q, {(13 - Levels) {low_q[18+Levels]}}, low_q};
endmodule
