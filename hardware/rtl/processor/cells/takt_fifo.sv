`default_nettype none

// A queue in RAM. A word pushed in cycle t is at the head from t + 2 at the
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
    // pop_i comes too late to enable a wide register. A wide queue that suits LUT memory therefore holds
    // only its head's low byte in one, on which the reader decides, and reads the rest at a held address.
    localparam int Held = Width > 256 && Depth <= 64 ? 8 : Width;
    // read_q is past the head, so the pointers of a full queue still differ.
    (* no_rw_check *) logic [Held-1:0] words_q[2**$clog2(Depth)];
    logic [Held-1:0] head_q;
    logic [$clog2(Depth)-1:0] write_q, read_q;

    wire advance = write_q != read_q && (pop_i || !valid_o);

    always_ff @(posedge clk_i) begin
      if (advance) begin
        head_q <= words_q[read_q];
        read_q <= read_q + 1'b1;
      end
      if (push_i) begin
        words_q[write_q] <= data_i[Held-1:0];
        write_q <= write_q + 1'b1;
      end
      valid_o <= advance || (valid_o && !pop_i);
      if (rst_i) begin
        write_q <= '0;
        read_q  <= '0;
        valid_o <= 1'b0;
      end
    end

    if (Held == Width) begin : g_whole
      assign data_o = head_q;
    end else begin : g_rest
      logic [Width-1:Held] rests_q[2**$clog2(Depth)];
      logic [$clog2(Depth)-1:0] head_at_q;
      always_ff @(posedge clk_i) begin
        if (push_i) rests_q[write_q] <= data_i[Width-1:Held];
        if (advance) head_at_q <= read_q;
      end
      assign data_o = {rests_q[head_at_q], head_q};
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
