// MAP's operations that need no rounding of a float, in three cycles. operation_i is steady.
// One adder serves sums and comparisons, and a shift is a product with a power of two.
`default_nettype none

module takt_alu_integer #(
    parameter int Lanes = 1
) (
    input  wire                               clk_i,
    input  wire                               rst_i,
    input  wire                               valid_i,
    input  wire  [takt_pkg::SelectorBits-1:0] operation_i,
    input  wire  [              Lanes*32-1:0] a_i,
    input  wire  [              Lanes*32-1:0] b_i,
    output wire                               valid_o,
    output logic [              Lanes*32-1:0] y_o
);
  // What the second cycle makes of a, b and the first cycle's word.
  localparam logic [2:0] TakeWord = 3'd0, TakeA = 3'd1, TakeB = 3'd2, TakeAnd = 3'd3;
  localparam logic [2:0] TakeOr = 3'd4, TakeXor = 3'd5, TakeZeros = 3'd6, TakeOnes = 3'd7;

  logic subtracts_q, shifts_q, shifts_right_q, rounds_away_q, rounds_q, multiplies_q, takes_high_q;
  logic matches_q, counts_zeros_q;
  logic [2:0] if_true_q, if_false_q;  // as the comparison turns out
  wire shifts_right = operation_i == takt_pkg::MapShiftRight || operation_i == takt_pkg::MapRoundingShift;
  wire shifts = shifts_right || operation_i == takt_pkg::MapShiftLeft;
  always_ff @(posedge clk_i) begin
    {shifts_q, shifts_right_q} <= {shifts, shifts_right};
    subtracts_q <= operation_i != takt_pkg::MapAdd;
    rounds_away_q <= operation_i == takt_pkg::MapRoundingShift;
    rounds_q <= operation_i == takt_pkg::MapRoundingShift || operation_i == takt_pkg::MapMultiplyHigh;
    multiplies_q <= shifts || operation_i == takt_pkg::MapMultiply || operation_i == takt_pkg::MapMultiplyHigh;
    takes_high_q <= shifts_right || operation_i == takt_pkg::MapMultiplyHigh;
    matches_q <= takt_pkg::AluHasMatcher && operation_i == takt_pkg::MapEqual;
    counts_zeros_q <= takt_pkg::AluHasNormaliser && operation_i == takt_pkg::MapLeadingZeros;
    case (operation_i)
      takt_pkg::MapAdd, takt_pkg::MapSubtract, takt_pkg::MapLeadingZeros, takt_pkg::MapFloatLess,
          takt_pkg::MapFloatScale, takt_pkg::MapExponent, takt_pkg::MapMantissa:
      {if_true_q, if_false_q} <= {2{TakeWord}};
      takt_pkg::MapMinimum: {if_true_q, if_false_q} <= {TakeA, TakeB};
      takt_pkg::MapMaximum: {if_true_q, if_false_q} <= {TakeB, TakeA};
      takt_pkg::MapLess, takt_pkg::MapEqual: {if_true_q, if_false_q} <= {TakeOnes, TakeZeros};
      takt_pkg::MapAnd: {if_true_q, if_false_q} <= {2{TakeAnd}};
      takt_pkg::MapOr: {if_true_q, if_false_q} <= {2{TakeOr}};
      takt_pkg::MapXor: {if_true_q, if_false_q} <= {2{TakeXor}};
      default: {if_true_q, if_false_q} <= {2{TakeA}};
    endcase
  end

  function automatic [31:0] leading_zeros(input [31:0] a);
    leading_zeros = 32;
    for (int i = 0; i < 32; i++) if (a[i]) leading_zeros = 31 - i;
  endfunction

  function automatic float_less(input [31:0] a, input [31:0] b);
    if (a[30:0] > 31'h7f800000 || b[30:0] > 31'h7f800000) float_less = 1'b0;
    else if (a[30:23] == 0 && b[30:23] == 0) float_less = 1'b0;
    else if (a[31] != b[31]) float_less = a[31];
    else float_less = a[31] ? b[30:0] < a[30:0] : a[30:0] < b[30:0];
  endfunction

  function automatic [31:0] float_scale(input [31:0] a, input [31:0] power);
    logic [32:0] exponent;
    exponent = {power[31], power} + 33'(a[30:23]);
    if (a[30:0] > 31'h7f800000) float_scale = 32'h7fc00000;
    else if (&a[30:23]) float_scale = a;
    else if (a[30:23] == 0 || exponent[32] || exponent == 0) float_scale = {a[31], 31'd0};
    else if (exponent >= 255) float_scale = {a[31], 31'h7f800000};
    else float_scale = {a[31], exponent[7:0], a[22:0]};
  endfunction

  function automatic [31:0] word_of(input [31:0] a, input [31:0] b, input [31:0] sum);
    word_of = counts_zeros_q ? leading_zeros(a) : sum;
    if (takt_pkg::AluHasFloat && operation_i == takt_pkg::MapFloatLess) word_of = {32{float_less(a, b)}};
    if (takt_pkg::AluHasExponential && operation_i == takt_pkg::MapFloatScale) word_of = float_scale(a, b);
    if (takt_pkg::AluHasLogarithm && operation_i == takt_pkg::MapExponent) word_of = 32'(a[30:23]) - 127;
    if (takt_pkg::AluHasLogarithm && operation_i == takt_pkg::MapMantissa) word_of = {9'd127, a[22:0]};
  endfunction

  function automatic [31:0] taken(input [2:0] what, input [31:0] a, input [31:0] b, input [31:0] word);
    case (what)
      TakeWord: taken = word;
      TakeA: taken = a;
      TakeB: taken = b;
      TakeAnd: taken = a & b;
      TakeOr: taken = a | b;
      TakeXor: taken = a ^ b;
      TakeZeros: taken = '0;
      TakeOnes: taken = '1;
    endcase
  endfunction

  logic [2:0] valid_q;
  always_ff @(posedge clk_i) valid_q <= rst_i ? '0 : {valid_q[1:0], valid_i};
  assign valid_o = valid_q[2];

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    wire [31:0] a = a_i[n*32+:32], b = b_i[n*32+:32];
    wire [32:0] sum = {a[31], a} + ({b[31], b} ^ {33{subtracts_q}}) + 33'(subtracts_q);
    // A right shift takes the product's bits from 31 up.
    wire [31:0] power = 32'd1 << (b[4:0] ^ {5{shifts_right_q}});

    logic signed [31:0] a_q;
    logic [32:0] b_q;
    logic [31:0] word_q, direct_q;
    logic [2:0] what_q;
    logic signed [47:0] high_q;  // a times each half of b
    logic signed [48:0] low_q;
    // A negative tie goes away from zero, for which a little less than a half is added.
    wire [30:0] half = !rounds_q ? '0 : rounds_away_q && a_q[31] ? 31'h3fffffff : 31'h40000000;
    wire [63:0] product = {high_q + 48'($signed(low_q[48:16])), low_q[15:0]};
    wire overflows = product[63:62] == 2'b01;  // only -2^31 squared does
    wire [31:0] y;
    takt_select #(.Width(32), .Count(4)) u_result (
        .words_i({32'h7fffffff, product[62:31], product[31:0], direct_q}),
        .index_i({takes_high_q, takes_high_q ? overflows : multiplies_q}), .word_o(y)
    );

    always_ff @(posedge clk_i) begin
      if (valid_q[1]) y_o[n*32+:32] <= y;
      if (valid_q[0]) begin
        direct_q <= taken(what_q, a_q, b_q[31:0], word_q);
        low_q <= a_q * $signed({1'b0, b_q[15:0]}) + $signed(49'(half));
        high_q <= a_q * $signed(b_q[32:16]);
      end
      word_q <= word_of(a, b, sum[31:0]);
      if (valid_i) begin
        a_q <= a;
        b_q <= shifts_q ? {1'b0, power} : {b[31], b};
        what_q <= (matches_q ? a == b : sum[32]) ? if_true_q : if_false_q;
      end
    end
  end
endmodule
