// Turns a transfer into bursts: the first two cycles after start_i, then one in the cycle after each
// grant, across runs too.
`default_nettype none

module takt_transfer_walker (
    input  wire                   clk_i,
    input  wire                   rst_i,
    input  wire                   start_i,
    input  wire                   beatwise_i,  // a beat a cycle, without grants
    /* verilator lint_off UNUSEDSIGNAL */  // far_memory, and the signs of strides that wrap anyway
    input  wire takt_pkg::transfer_t transfer_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire  [takt_pkg::DramAddressBits-1:0] offset_i,  // of an indexed transfer
    input  wire                   grant_i,
    output logic                  valid_o,
    output takt_pkg::burst_t      burst_o,
    output takt_pkg::descriptor_t descriptor_o
);
  localparam int FarBits = takt_pkg::DramAddressBits;
  localparam int NearBits = takt_pkg::AddressBits;
  localparam int CountBits = takt_pkg::CountBits;

  logic run_valid_q, last_run_q;
  logic [CountBits-1:0] rows_left_q, planes_left_q;
  logic [FarBits-1:0] far_q, far_plane_q;
  logic [NearBits-1:0] near_q, near_plane_q;

  logic final_burst;
  logic [FarBits-1:0] far;
  logic [NearBits-1:0] near;
  logic [takt_pkg::LengthBits-1:0] length;
  logic [takt_pkg::ByteBits-1:0] first_byte, last_byte;

  wire [FarBits-1:0] first_far = transfer_i.far_address + (transfer_i.indexed ? offset_i : '0);
  wire advances = grant_i || (beatwise_i && valid_o);
  wire take_run = run_valid_q && (!valid_o || (advances && final_burst));
  wire last_row = rows_left_q == CountBits'(1);
  wire last_run = last_row && planes_left_q == CountBits'(1);
  wire [FarBits-1:0] far_d = (last_row ? far_plane_q : far_q) +
      (last_row ? transfer_i.far_plane_stride : transfer_i.far_row_stride);
  wire [NearBits-1:0] near_d = (last_row ? near_plane_q : near_q) +
      NearBits'(last_row ? transfer_i.plane_stride : transfer_i.row_stride);

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      run_valid_q <= 1'b1;
      rows_left_q <= transfer_i.rows;
      planes_left_q <= transfer_i.planes;
      far_q <= first_far;
      far_plane_q <= first_far;
      near_q <= transfer_i.address;
      near_plane_q <= transfer_i.address;
    end else if (take_run) begin
      run_valid_q <= !last_run;
      last_run_q <= last_run;
      rows_left_q <= last_row ? transfer_i.rows : rows_left_q - 1'b1;
      far_q <= far_d;
      near_q <= near_d;
      if (last_row) begin
        planes_left_q <= planes_left_q - 1'b1;
        far_plane_q <= far_d;
        near_plane_q <= near_d;
      end
    end
    if (rst_i) run_valid_q <= 1'b0;
  end

  takt_burst_cutter #(
      .Beats(takt_pkg::BurstBeats),
      .SizeBits(NearBits)
  ) u_cutter (
      .clk_i,
      .rst_i,
      .load_i(take_run),
      .beatwise_i,
      .far_i(far_q),
      .near_i(near_q),
      .bytes_i(transfer_i.bytes),
      .grant_i(advances),
      .valid_o,
      .far_o(far),
      .near_o(near),
      .length_o(length),
      .first_byte_o(first_byte),
      .last_byte_o(last_byte),
      .final_o(final_burst)
  );

  assign burst_o = {far, length};
  assign descriptor_o = {
    transfer_i.memory, near, length, first_byte, last_byte, final_burst && last_run_q
  };
endmodule
