// LOAD. Each granted burst leaves a descriptor, which steers its beats when they arrive; so the
// operands are free from the last grant on.
`default_nettype none

module takt_load_unit (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire                        start_i,
    input  wire takt_pkg::transfer_t   transfer_i,
    input  wire  [takt_pkg::DramAddressBits-1:0] offset_i,  // of an indexed transfer
    output logic                       release_o,
    output logic                       done_o,
    output logic                       request_o,
    output takt_pkg::burst_t           burst_o,
    input  wire                        grant_i,
    input  wire                        arrival_i,
    input  wire  [takt_pkg::BusBits-1:0] data_i,
    output takt_pkg::fill_t            fill_o
);
  localparam int Memories = takt_pkg::MemoryCount;

  takt_pkg::descriptor_t granted, arriving;
  logic [takt_pkg::AddressBits-1:0] address, address_q;
  logic [takt_pkg::BusBytes-1:0] strobe, strobe_q;
  logic [takt_pkg::BusBits-1:0] data_q;
  logic [Memories-1:0] write_q;
  logic last, described;

  assign release_o = grant_i && granted.ends_instruction;
  assign fill_o = {write_q, address_q, strobe_q, data_q};

  always_ff @(posedge clk_i) begin
    write_q <= '0;
    done_o  <= 1'b0;
    if (arrival_i) {address_q, strobe_q, data_q} <= {address, strobe, data_i};
    if (arrival_i && !rst_i) begin
      write_q <= Memories'(1) << arriving.memory;
      done_o <= last && arriving.ends_instruction;
    end
  end

  takt_transfer_walker u_walker (
      .clk_i,
      .rst_i,
      .start_i,
      .beatwise_i(1'b0),
      .transfer_i,
      .offset_i,
      .grant_i,
      .valid_o(request_o),
      .burst_o,
      .descriptor_o(granted)
  );

  takt_fifo #(
      .Width(takt_pkg::DescriptorBits),
      .Depth(takt_pkg::Outstanding)
  ) u_descriptors (
      .clk_i,
      .rst_i,
      .push_i (grant_i),
      .data_i (granted),
      .pop_i  (arrival_i && last),
      .valid_o(described),
      .data_o (arriving)
  );

  takt_beat_counter u_beats (
      .clk_i,
      .rst_i,
      .descriptor_i(arriving),
      .advance_i(arrival_i),
      .address_o(address),
      .strobe_o(strobe),
      .last_o(last)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (arrival_i) assert (described) else $error("a beat arrives that no LOAD asked for");
    end
  end
`else
  wire unused_described = described;
`endif
endmodule
