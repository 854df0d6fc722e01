// Grants one burst a cycle, round-robin over fetch, load and store, while fewer than Outstanding are
// unfinished. The burst's address is on the bus from the next cycle until it is accepted.
`default_nettype none

module takt_arbiter (
    input  wire                                clk_i,
    input  wire                                rst_i,
    input  wire                                halt_i,
    input  wire  [takt_pkg::DramAddressBits-1:0] base_i,
    input  wire  [                        2:0] request_i,
    input  wire takt_pkg::burst_t              fetch_i,
    input  wire takt_pkg::burst_t              load_i,
    input  wire takt_pkg::burst_t              store_i,
    output logic [                        2:0] grant_o,
    output logic                               read_valid_o,
    input  wire                                read_ready_i,
    output logic                               read_is_load_o,
    output logic                               write_valid_o,
    input  wire                                write_ready_i,
    output logic [takt_pkg::DramAddressBits-1:0] address_o,
    output logic [     takt_pkg::LengthBits-1:0] length_o,
    input  wire                                read_done_i,
    input  wire                                write_done_i,
    output logic                               idle_o
);
  localparam int CountBits = $clog2(takt_pkg::Outstanding + 1);

  logic [CountBits-1:0] outstanding_q;
  logic [2:0] after_winner_q;
  logic full_q;  // of outstanding bursts

  wire blocked;
  wire [2:0] choice;
  takt_round_robin u_choice (
      .enable_i(!halt_i && !full_q), .request_i,
      .after_winner_i(after_winner_q), .choice_o(choice)
  );
  takt_grant u_grant (
      .choice_i(choice), .valid_i({read_valid_o, write_valid_o}), .ready_i({read_ready_i, write_ready_i}),
      .blocked_o(blocked), .grant_o
  );
  wire granting = !blocked && choice != '0;

  takt_pkg::burst_t chosen;
  assign chosen  = choice[0] ? fetch_i : choice[1] ? load_i : store_i;
  assign idle_o  = outstanding_q == '0;

  always_ff @(posedge clk_i) begin
    outstanding_q <= outstanding_q + CountBits'(granting) - CountBits'(read_done_i) -
        CountBits'(write_done_i);
    full_q <= !read_done_i && !write_done_i &&
        (full_q || (granting && outstanding_q == CountBits'(takt_pkg::Outstanding - 1)));
    if (!blocked) begin
      read_valid_o  <= grant_o[1:0] != '0;
      write_valid_o <= grant_o[2];
    end
    if (granting) begin
      after_winner_q <= {!choice[2], choice[0], 1'b0};
      read_is_load_o <= choice[1];
      address_o <= chosen.address + base_i;
      length_o <= chosen.length;
    end
    if (rst_i) {outstanding_q, full_q, after_winner_q, read_valid_o, write_valid_o} <= '0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      assert ($onehot0(grant_o) && (grant_o & ~request_i) == '0) else $error("a grant answers no request");
      assert (full_q == (32'(outstanding_q) == takt_pkg::Outstanding)) else $error("the count of bursts is lost");
      assert (32'(outstanding_q) >= 32'(read_done_i) + 32'(write_done_i))
      else $error("the bus ends a burst that was never granted");
      if ($past(blocked && !rst_i)) begin
        assert ($stable({read_valid_o, write_valid_o, read_is_load_o, address_o, length_o}))
        else $error("an address changes before the bus has taken it");
      end
    end
  end
`endif
endmodule
