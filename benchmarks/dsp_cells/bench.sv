// Drives the two cells that have DSP48E2 bodies with seeded operands, often extreme ones, and prints
// every output. Each way of building them must print the same.
module bench;
  localparam int Taps = 12, ChainLength = 8;
  logic clk = 0;
  logic [15:0] weights;
  logic [Taps-1:0] load, swap;
  logic [Taps*8-1:0] inputs;
  logic [31:0] sum, bias, multiplier, x;
  logic [5:0] shift;
  logic [1:0] rounding;
  wire [63:0] sums, product;
  wire [7:0] result;

  cells u_cells (.*);

  integer seed = 1;
  function automatic [31:0] draw(input [31:0] extreme, input bit mostly_extreme);
    draw = $random(seed);
    if (($random(seed) & 15) < (mostly_extreme ? 15 : 2)) draw = extreme;
  endfunction

  initial begin
    #200000;  // the model of the slice stays in reset for 100 ns
    for (int cycle = 0; cycle < 6000; cycle++) begin
      weights = 16'(draw(cycle[7] ? 32'h8080 : 32'h7f7f, cycle[8]));
      {load, swap} = cycle < 8 ? '1 : 24'($random(seed));
      for (int t = 0; t < Taps; t++) inputs[t*8+:8] = 8'(draw(32'h80, cycle[8]));
      x = draw(cycle[0] ? 32'h80000000 : 32'h7fffffff, 0);
      if (cycle < 4) x[2:0] = 3'b011;  // defines the unpackers' registers
      multiplier = draw(cycle[1] ? 32'h80000000 : 32'h40000000, 0);
      shift = 6'(8 - {$random(seed)} % 40);
      sum = $signed(draw(0, 0)) >>> (22 + $signed(shift) > 0 ? 22 + $signed(shift) : 0);
      bias = draw(0, 1);
      rounding = 2'(cycle / 2000);
      #1000 clk = 1;
      #1000 clk = 0;
      if (cycle > 20) $display("%h %h %h", sums, product, result);
    end
    $finish(0);
  end
endmodule
