`default_nettype none

// A queue in RAM with a registered output. A word pushed in cycle t is at the head from t + 2 at the
// earliest, and the head can be popped every cycle. The writer must know that there is room.
module takt_fifo #(
    parameter int Width = 8,
    parameter int Depth = 16
) (
    input  wire              clk_i,
    input  wire              rst_i,
    input  wire              push_i,
    input  wire  [Width-1:0] data_i,
    input  wire              pop_i,
    output logic             valid_o,
    output logic [Width-1:0] data_o
);
  if (Depth == 1) begin : g_register
    logic pushed_q;

    always_ff @(posedge clk_i) begin
      if (push_i) data_o <= data_i;
      valid_o  <= !rst_i && (pushed_q || (valid_o && !pop_i));
      pushed_q <= !rst_i && push_i;
    end
  end else begin : g_ram
    // The head's register holds one of the words, so the pointers of a full queue still differ.
    (* no_rw_check *) logic [Width-1:0] words_q[2**$clog2(Depth)];
    logic [$clog2(Depth)-1:0] write_q, read_q;

    wire advance = write_q != read_q && (pop_i || !valid_o);

    always_ff @(posedge clk_i) begin
      if (advance) begin
        data_o <= words_q[read_q];
        read_q <= read_q + 1'b1;
      end
      if (push_i) begin
        words_q[write_q] <= data_i;
        write_q <= write_q + 1'b1;
      end
      valid_o <= advance || (valid_o && !pop_i);
      if (rst_i) begin
        write_q <= '0;
        read_q  <= '0;
        valid_o <= 1'b0;
      end
    end
  end

`ifndef SYNTHESIS
  int held_q;
  always @(posedge clk_i) begin
    held_q <= rst_i ? 0 : held_q + 32'(push_i) - 32'(pop_i);
    if (!rst_i && push_i) assert (held_q < Depth || pop_i) else $error("a queue overflows");
    if (!rst_i && pop_i) assert (valid_o) else $error("an empty queue is popped");
  end
`endif
endmodule
