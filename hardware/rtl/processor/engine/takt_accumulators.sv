// Two banks of sums, which blocks use in turn: one accumulates while the other drains. A pixel is
// announced two cycles before its terms, and its sum lies at pixel * block_groups + group. A bank has
// one read port. The drain may keep it during the next block's first step, which needs no sums.
`default_nettype none

module takt_accumulators #(
    parameter int Threads = 1,
    parameter int Accumulators = 8,
    parameter bit Float = 0,
    parameter bit Sums = 1,
    parameter bit Maxima = 0,
    parameter bit Wide = 0,
    parameter int Bits = 32,  // of a sum
    parameter int IndexBits = 3,
    parameter int Lanes = 1,  // in a slice of the threads, which the drain takes at once
    parameter int SliceBits = 1
) (
    input  wire                    clk_i,
    input  wire                    rst_i,
    input  wire                    start_i,
    input  wire                    resume_i,
    input  wire                    maximum_i,
    input  wire                    wide_i,
    input  wire [            31:0] empty_i,  // the sum of nothing
    input  wire [   IndexBits-1:0] block_groups_i,
    input  wire                    pixel_i,
    input  wire [             1:0] loops_ended_i,
    input  wire [  Threads*32-1:0] terms_i,
    input  wire                    drain_i,
    input  wire                    drain_bank_i,
    input  wire [   IndexBits-1:0] drain_index_i,
    input  wire [   SliceBits-1:0] drain_slice_i,
    output logic [ Lanes*Bits-1:0] drained_o  // three cycles after drain_i
);
  localparam int WordBits = Threads * Bits;
  localparam int AddCycles = Float ? takt_pkg::FloatAddCycles : 1;

  logic bank_q, first_step_q;
  logic [IndexBits-1:0] index_q, group_q;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {bank_q, index_q, group_q} <= '0;
      first_step_q <= !resume_i;
    end else if (pixel_i) begin
      case (loops_ended_i)
        2'd0: index_q <= index_q + block_groups_i;
        2'd1: {index_q, group_q} <= {2{group_q + 1'b1}};
        default: begin
          {index_q, group_q} <= '0;
          first_step_q <= loops_ended_i[0];
          bank_q <= bank_q ^ loops_ended_i[0];
        end
      endcase
    end
  end

  // Whatever steers a whole word of sums comes straight from a register.
  wire adds, adds_bank, adds_first, unused_writes;
  wire [1:0] writes;
  wire [IndexBits-1:0] write_index;
  wire [WordBits-1:0] sums;
  takt_delay #(.Width(2), .Cycles(2)) u_adding (
      .clk_i, .rst_i, .valid_i(pixel_i), .data_i({bank_q, first_step_q}),
      .valid_o(adds), .data_o({adds_bank, adds_first})
  );
  takt_delay #(.Width(IndexBits + 2), .Cycles(AddCycles + 2)) u_place (
      .clk_i, .rst_i, .valid_i(1'b0), .data_i({pixel_i && bank_q, pixel_i && !bank_q, index_q}),
      .valid_o(unused_writes), .data_o({writes, write_index})
  );

  for (genvar b = 0; b < 2; b++) begin : g_bank
    (* no_rw_check *) logic [WordBits-1:0] words[Accumulators > 1 ? Accumulators : 2];
    logic [WordBits-1:0] word_q;
    logic [IndexBits-1:0] read_index_q;

    always_ff @(posedge clk_i) begin
      word_q <= words[read_index_q];
      read_index_q <= drain_i && drain_bank_i == 1'(b) ? drain_index_i : index_q;
      if (writes[b]) words[write_index] <= sums;
    end
  end

  wire [WordBits-1:0] first_word = g_bank[0].word_q, second_word = g_bank[1].word_q;

  localparam int Slices = (Threads + Lanes - 1) / Lanes;
  localparam int DrainedBits = Lanes * Bits;
  wire draining;
  wire [$clog2(2*Slices)-1:0] drained_place;
  wire [2*Slices*DrainedBits-1:0] slices;
  wire [DrainedBits-1:0] drained;
  for (genvar s = 0; s < Slices; s++) begin : g_slice
    localparam int Low = s * DrainedBits;
    localparam int Width = WordBits - Low < DrainedBits ? WordBits - Low : DrainedBits;
    assign slices[2*Low+:2*DrainedBits] = {
      DrainedBits'(second_word[Low+:Width]), DrainedBits'(first_word[Low+:Width])
    };
  end
  takt_delay #(.Width($clog2(2 * Slices)), .Cycles(2)) u_draining (
      .clk_i, .rst_i, .valid_i(drain_i), .data_i($clog2(2 * Slices)'({drain_slice_i, drain_bank_i})),
      .valid_o(draining), .data_o(drained_place)
  );
  takt_select_tree #(.Width(DrainedBits), .Count(2 * Slices)) u_drained (
      .words_i(slices), .index_i(drained_place), .word_o(drained)
  );
  always_ff @(posedge clk_i) if (draining) drained_o <= drained;

  logic maximum_q;
  always_ff @(posedge clk_i) maximum_q <= maximum_i;
  wire maximum = Maxima && (!Sums || maximum_q);

  if (Float) begin : g_float
    wire compared, unused_added, unused_waited;
    wire [WordBits-1:0] larger, maxima, totals;
    wire [WordBits-1:0] old =
        adds_first ? {Threads{Maxima ? empty_i : 32'd0}} : adds_bank ? second_word : first_word;

    takt_fp32_add #(.Lanes(Threads)) u_add (
        .clk_i, .rst_i, .valid_i(Sums && adds), .a_i(old), .b_i(terms_i),
        .valid_o(unused_added), .y_o(totals)
    );
    takt_fp32_clamp #(.Lanes(Threads)) u_maximum (
        .clk_i, .rst_i, .valid_i(adds && maximum), .x_i(terms_i), .lowest_i(old),
        .highest_i({Threads{32'h7f800000}}), .valid_o(compared), .y_o(larger)
    );
    takt_pipe #(.Width(WordBits), .Cycles(AddCycles - 1)) u_wait (
        .clk_i, .rst_i, .valid_i(compared), .data_i(larger), .valid_o(unused_waited), .data_o(maxima)
    );
    assign sums = maximum ? maxima : totals;
    wire unused = wide_i ^ Wide;
  end else if (Sums) begin : g_integer
    for (genvar n = 0; n < Threads; n++) begin : g_lane
      wire carry_in, carry_out;
      // With wide_i, an even lane carries into the next.
      if (Wide && n % 2 == 1) begin : g_high_half
        assign carry_in = wide_i && g_lane[n-1].carry_out;
      end else begin : g_whole
        assign carry_in = 1'b0;
      end
      takt_integer_sum #(.Bits(Bits), .Maxima(Maxima)) u_sum (
          .clk_i, .valid_i(adds), .first_i(adds_first), .bank_i(adds_bank), .maximum_i(maximum),
          .banks_i({second_word[n*Bits+:Bits], first_word[n*Bits+:Bits]}), .term_i(terms_i[n*32+:Bits]),
          .carry_i(carry_in), .carry_o(carry_out), .sum_o(sums[n*Bits+:Bits])
      );
      wire unused = carry_out;
    end
    wire unused = ^{empty_i, wide_i};
  end else begin : g_only_maxima
    for (genvar n = 0; n < Threads; n++) begin : g_lane
      wire signed [Bits-1:0] term = terms_i[n*32+:Bits];
      wire signed [Bits-1:0] old = adds_bank ? second_word[n*Bits+:Bits] : first_word[n*Bits+:Bits];
      logic [Bits-1:0] maximum_so_far_q;
      always_ff @(posedge clk_i) if (adds) maximum_so_far_q <= !adds_first && old > term ? old : term;
      assign sums[n*Bits+:Bits] = maximum_so_far_q;
    end
    wire unused = ^{empty_i, wide_i, Wide, terms_i, maximum};
  end
  wire unused_if_one_slice = ^drain_slice_i;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (pixel_i) assert (32'(index_q) < Accumulators) else $error("a block has more sums than a bank");
      if (pixel_i && drain_i && bank_q == drain_bank_i) begin
        assert (first_step_q) else $error("the array and the drain read one bank at once");
      end
    end
  end
`endif
endmodule
