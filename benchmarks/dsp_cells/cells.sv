// What bench.sv drives, and Yosys synthesises.
module cells (
    input  wire        clk,
    input  wire [15:0] weights,
    input  wire [11:0] load,
    input  wire [11:0] swap,
    input  wire [95:0] inputs,
    input  wire [31:0] sum,
    input  wire [31:0] bias,
    input  wire [31:0] multiplier,
    input  wire [31:0] x,
    input  wire [ 5:0] shift,
    input  wire [ 1:0] rounding,
    output wire [63:0] sums,
    output wire [63:0] product,
    output wire [ 7:0] result
);
  wire [63:0] either[2];
  assign sums = either[0] ^ {either[1][62:0], either[1][63]};
  for (genvar unpacks = 0; unpacks < 2; unpacks++) begin : g_pair
    takt_thread_pair #(.Taps(12), .ChainLength(8), .Unpacks(unpacks)) u_pair (
        .clk_i(clk), .bytes_i(x[0]), .takes_highest_i(x[1]), .takes_spacing_i(x[2]), .absent_i(2'b00),
        .weights_i(weights), .load_i(load), .swap_i(swap), .inputs_i(inputs), .sums_o(either[unpacks])
    );
  end
  takt_word_product u_product (.clk_i(clk), .rounds_i(load[0]), .x_i(x), .m_i(multiplier), .product_o(product));
  takt_narrow_result u_result (
      .clk_i(clk), .unscaled_i(1'b0), .twice_i(rounding == 0), .to_even_i(rounding == 2), .zero_i(9'd3),
      .lowest_i(9'h180), .highest_i(9'd127), .sum_i(sum), .record_i({shift, multiplier, bias}), .y_o(result)
  );
endmodule
