// x * m for signed words, plus 2^30 with rounds_i, four cycles later. Three cascaded DSP48E2 slices
// make it, where synthesis would take four and add their products in LUTs:
//
//   x * m = (x[4:0] * m[4:0] + (x[4:0] * m[31:5] << 5)) + (x[31:5] * m[16:0] << 5) + (x[31:5] * m[31:17] << 22)
`default_nettype none
module takt_word_product (
    input  wire        clk_i,
    input  wire        rounds_i,
    input  wire [31:0] x_i,
    input  wire [31:0] m_i,
    output wire [63:0] product_o
);
  if (takt_pkg::InstantiatesDsp48e2) begin : g_slices
    // The 5 x 5 corner is long multiplication, since synthesis gives any `*` a slice. Each row settles
    // one low bit of it. Three rows take the first cycle, and two the second.
    logic [4:0] m_q, carried_q;
    logic [4:3] x_q;
    wire [4:0] settled;
    wire [5*5-1:0] carried;  // by each row to the next
    for (genvar i = 0; i < 5; i++) begin : g_row
      wire [5:0] sum;
      if (i == 0) begin : g_first
        assign sum = {1'b0, m_i[4:0] & {5{x_i[0]}}};
      end else if (i < 3) begin : g_early
        assign sum = {1'b0, carried[(i-1)*5+:5]} + {1'b0, m_i[4:0] & {5{x_i[i]}}};
      end else begin : g_late
        assign sum = {1'b0, i == 3 ? carried_q : carried[(i-1)*5+:5]} + {1'b0, m_q & {5{x_q[i]}}};
      end
      assign {carried[i*5+:5], settled[i]} = sum;
    end

    wire [47:0] first, second, middle, top, unused_sum, unused_cascade;
    takt_dsp48e2 #(.ARegisters(0), .BRegisters(0), .CRegisters(1)) u_first (
        .clk_i, .a_first_i(1'b1), .a_last_i(1'b1), .d_i('0), .a_i(m_i[31:5]), .b_i({13'd0, x_i[4:0]}),
        .c_i({22'd0, rounds_i, 25'd0}), .cascade_i(48'd0), .cascade_o(first), .p_o(unused_sum)
    );
    takt_dsp48e2 #(.CRegisters(1), .Cascaded(1), .AlsoAddsC(1)) u_second (
        .clk_i, .a_first_i(1'b1), .a_last_i(1'b1), .d_i('0), .a_i(x_i[31:5]), .b_i({1'b0, m_i[16:0]}),
        .c_i(48'(carried[4*5+:5])), .cascade_i(first), .cascade_o(second), .p_o(middle)
    );
    takt_dsp48e2 #(.ARegisters(2), .BRegisters(2), .Cascaded(1), .Shifted(1)) u_third (
        .clk_i, .a_first_i(1'b1), .a_last_i(1'b1), .d_i('0), .a_i(x_i[31:5]), .b_i({{3{m_i[31]}}, m_i[31:17]}),
        .c_i(48'd0), .cascade_i(second), .cascade_o(unused_cascade), .p_o(top)
    );

    logic [2:0] early_q;
    logic [14:0] lowest_q;
    logic [16:0] middle_q;
    always_ff @(posedge clk_i) begin
      {m_q, x_q, carried_q, early_q} <= {m_i[4:0], x_i[4:3], carried[2*5+:5], settled[2:0]};
      lowest_q <= {lowest_q[9:0], settled[4:3], early_q};
      middle_q <= middle[16:0];
    end
    assign product_o = {top[41:0], middle_q, lowest_q[14:10]};
  end else begin : g_portable
    logic signed [31:0] x_q, m_q;
    logic signed [47:0] low_q, high_q;
    logic [1:0] rounds_q;
    logic [63:0] sum_q, product_q;
    always_ff @(posedge clk_i) begin
      product_q <= sum_q;
      sum_q <= {high_q, 16'd0} + 64'(low_q) + 64'({rounds_q[1], 30'd0});
      low_q <= x_q * $signed({1'b0, m_q[15:0]});
      high_q <= x_q * $signed(m_q[31:16]);
      {x_q, m_q, rounds_q} <= {x_i, m_i, rounds_q[0], rounds_i};
    end
    assign product_o = product_q;
  end
endmodule
