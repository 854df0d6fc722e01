// The sum of a row's terms, or the largest of their low nine bits. A step goes down a tree, a level a
// cycle, and then joins the total, which is whole a cycle later if the step ends its row.
`default_nettype none

module takt_row_fold #(
    parameter int Lanes = 1
) (
    input  wire                clk_i,
    input  wire                rst_i,
    input  wire                maximum_i,  // steady
    input  wire                valid_i,
    input  wire                row_ends_i,
    input  wire                last_i,
    input  wire [Lanes*32-1:0] terms_i,
    output logic               valid_o,
    output logic               last_o,
    output wire [        31:0] total_o
);
  localparam int Levels = $clog2(Lanes);
  localparam int Leaves = 2 ** Levels;

  function automatic [31:0] joined(input [31:0] p, input [31:0] q);
    joined = p + q;
    if (maximum_i) joined[8:0] = $signed(p[8:0]) > $signed(q[8:0]) ? p[8:0] : q[8:0];
  endfunction

  wire [31:0] nothing = {23'd0, maximum_i, 8'd0};
  for (genvar i = 2 * Leaves - 1; i > 0; i--) begin : g_node
    logic [31:0] word;
    if (i < Leaves) begin : g_inner
      always_ff @(posedge clk_i) word <= joined(g_node[2*i].word, g_node[2*i+1].word);
    end else if (i < Leaves + Lanes) begin : g_term
      assign word = terms_i[(i-Leaves)*32+:32];
    end else begin : g_padding
      assign word = nothing;
    end
  end

  wire arrives, row_ends, last;
  takt_delay #(.Width(2), .Cycles(Levels)) u_beside (
      .clk_i, .rst_i, .valid_i, .data_i({row_ends_i, last_i}), .valid_o(arrives), .data_o({row_ends, last})
  );

  logic row_starts_q;
  logic [31:0] total_q;
  always_ff @(posedge clk_i) begin
    if (arrives) total_q <= joined(g_node[1].word, row_starts_q ? nothing : total_q);
    if (rst_i || arrives) row_starts_q <= rst_i || row_ends;
    valid_o <= arrives && row_ends && !rst_i;
    last_o  <= last;
  end
  assign total_o = maximum_i ? {{23{total_q[8]}}, total_q[8:0]} : total_q;
endmodule
