// Offset plus the sum of Length products, each added to the one before as DSP slices cascade.
// Position k must get its input k cycles after position 0; the sum comes Length + 2 cycles after that
// first input. Each position holds a resident weight and the next one: load_i takes the next, and
// swap_i makes it resident for the input of the same cycle. The even taps have one bus of weights and
// the odd taps another. With Subtracts, a weight is less its bus's subtrahend.
`default_nettype none
module takt_multiply_chain #(
    parameter int Length = 8,
    parameter int Offset = 0,
    parameter int FirstTap = 0,
    parameter bit Subtracts = 0
) (
    input  wire                clk_i,
    input  wire [  Length-1:0] load_i,
    input  wire [  Length-1:0] swap_i,
    input  wire [    2*27-1:0] weights_i,
    input  wire [    2*27-1:0] subtrahends_i,
    input  wire [Length*8-1:0] inputs_i,
    output wire [        47:0] sum_o
);
  for (genvar k = 0; k < Length; k++) begin : g_position
    localparam int Bus = (FirstTap + k) % 2;
    wire [26:0] weight = weights_i[Bus*27+:27], subtrahend = Subtracts ? subtrahends_i[Bus*27+:27] : '0;
    wire [47:0] addend, passed_on, sum;
    if (k == 0) begin : g_first
      assign addend = 48'(Offset);
    end else begin : g_later
      assign addend = g_position[k-1].passed_on;
    end

    if (takt_pkg::InstantiatesDsp48e2) begin : g_slice
      takt_dsp48e2 #(.ARegisters(2), .Subtracts(Subtracts), .Cascaded(k > 0)) u_slice (
          .clk_i, .a_first_i(load_i[k]), .a_last_i(swap_i[k]), .a_i(Subtracts ? subtrahend : weight),
          .d_i(Subtracts ? weight : '0), .b_i({{10{inputs_i[k*8+7]}}, inputs_i[k*8+:8]}),
          .c_i(k == 0 ? addend : 48'd0), .cascade_i(k == 0 ? 48'd0 : addend), .cascade_o(passed_on), .p_o(sum)
      );
    end else begin : g_portable
      logic signed [26:0] next_q, weight_q;
      logic signed [7:0] input_q;
      logic signed [34:0] product_q;
      logic [47:0] sum_q;
      always_ff @(posedge clk_i) begin
        sum_q <= addend + 48'(product_q);
        product_q <= weight_q * input_q;
        input_q <= inputs_i[k*8+:8];
        if (swap_i[k]) weight_q <= next_q;
        if (load_i[k]) next_q <= weight - subtrahend;
      end
      assign passed_on = sum_q;
      assign sum = sum_q;
    end
    wire unused = ^{passed_on, sum};
  end
  assign sum_o = g_position[Length-1].sum;
  wire unused = ^{weights_i, subtrahends_i};  // a chain of one has one bus
endmodule
