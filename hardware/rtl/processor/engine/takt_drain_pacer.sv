// The drain runs a whole pipeline behind the walker, too late to say when a bank is free. So the
// pacer counts the cycles that a block will need to drain, and times them at the walker. drained_o
// is valid from the third cycle of a block, which is the soonest that it can end.
`default_nettype none

module takt_drain_pacer #(
    parameter int Threads = 4,
    parameter int Requantisers = 1,
    parameter int Accumulators = 8,
    parameter int LongestWait = 0
) (
    input  wire                         clk_i,
    input  wire                         start_i,
    input  wire [                 31:0] first_wait_i,  // stands for the drain before the first block
    input  wire                         sum_ends_i,    // a pixel of a block's last step
    input  wire [$clog2(Threads+1)-1:0] lanes_i,       // of its group
    input  wire [                  1:0] pass_shift_i,  // log2 of the cycles that a slice takes
    input  wire                         block_end_i,
    output logic                        drained_o      // the block before ends by this cycle
);
  localparam int Slices = (Threads + Requantisers - 1) / Requantisers;
  localparam int SliceBits = $clog2(Slices + 1);
  localparam int CountBits = $clog2(Slices * Accumulators + 1);
  localparam int WaitBits = $clog2(LongestWait + 2);
  localparam int CycleBits = CountBits + 2 > WaitBits ? CountBits + 2 : WaitBits;

  function automatic [SliceBits-1:0] slices_of(input [$clog2(Threads+1)-1:0] lanes);
    slices_of = 1;
    for (int s = 1; s < Slices; s++) if (32'(lanes) > s * Requantisers) slices_of = SliceBits'(s + 1);
  endfunction

  logic ended_q;
  logic [SliceBits-1:0] slices_q;
  logic [CountBits-1:0] total_q;
  logic [CycleBits-1:0] cycles_left_q;
  wire [CountBits-1:0] total = total_q + CountBits'(slices_q);
  wire [CycleBits-1:0] cycles = CycleBits'(total) << pass_shift_i;
  wire unused = ^first_wait_i;

  always_ff @(posedge clk_i) begin
    ended_q <= block_end_i;
    if (sum_ends_i) slices_q <= slices_of(lanes_i);
    else slices_q <= '0;
    total_q <= start_i || ended_q ? '0 : total;
    // A block's count is loaded two cycles after its end, and the first wait one after the start.
    if (start_i) begin
      cycles_left_q <= LongestWait == 0 ? '0 : CycleBits'(first_wait_i) + 1'b1;
      drained_o <= LongestWait == 0 || CycleBits'(first_wait_i) <= 1;
    end else if (ended_q) begin
      cycles_left_q <= cycles;
      drained_o <= cycles <= 2;
    end else begin
      cycles_left_q <= cycles_left_q - 1'b1;
      if (cycles_left_q == 3) drained_o <= 1'b1;
    end
  end
endmodule
