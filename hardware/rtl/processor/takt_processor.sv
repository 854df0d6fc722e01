// The processor: AXI4 masters to memory, AXI4-Lite registers, and a retire port. Each m_axi signal
// holds that of every port side by side, with port 0 in the low bits.
`default_nettype none

module takt_processor #(
    parameter int Marks = takt_pkg::Marks,  // of the profiler: 0, or a power of two from 2 to 1024
    parameter int CycleBits = takt_pkg::CycleBits,
    // What the registers hold after reset, so that start_i can run a program without them.
    parameter logic [63:0] BaseAddress = 0,
    parameter logic [31:0] CodeAddress = 0,
    parameter logic [31:0] CodeBytes = 0
) (
    input wire clk_i,
    input wire rst_i,

    input  wire  start_i,  // as writing 1 to Control
    output logic busy_o,
    output logic done_o,
    output logic error_o,
    output logic interrupt_o,

    // The retire port. running_o rises in cycle 0. The others pulse, a bit for each unit, and a
    // unit's n-th pulse belongs to its n-th instruction.
    output logic                         running_o,
    output logic [takt_pkg::UnitCount-1:0] dispatch_o,
    output logic [takt_pkg::UnitCount-1:0] start_o,
    output logic [takt_pkg::UnitCount-1:0] end_o,
    output logic                         read_is_load_o,  // and not a fetch, for the address on offer

    output logic [takt_pkg::Ports-1:0] m_axi_arvalid,
    input  wire  [takt_pkg::Ports-1:0] m_axi_arready,
    output logic [takt_pkg::Ports-1:0] m_axi_arid,
    output logic [takt_pkg::Ports*takt_pkg::DramAddressBits-1:0] m_axi_araddr,
    output logic [takt_pkg::Ports*8-1:0] m_axi_arlen,
    output logic [takt_pkg::Ports*3-1:0] m_axi_arsize,
    output logic [takt_pkg::Ports*2-1:0] m_axi_arburst,
    input  wire  [takt_pkg::Ports-1:0] m_axi_rvalid,
    output logic [takt_pkg::Ports-1:0] m_axi_rready,
    input  wire  [takt_pkg::Ports-1:0] m_axi_rid,
    input  wire  [takt_pkg::BusBits-1:0] m_axi_rdata,
    input  wire  [takt_pkg::Ports*2-1:0] m_axi_rresp,
    input  wire  [takt_pkg::Ports-1:0] m_axi_rlast,
    output logic [takt_pkg::Ports-1:0] m_axi_awvalid,
    input  wire  [takt_pkg::Ports-1:0] m_axi_awready,
    output logic [takt_pkg::Ports-1:0] m_axi_awid,
    output logic [takt_pkg::Ports*takt_pkg::DramAddressBits-1:0] m_axi_awaddr,
    output logic [takt_pkg::Ports*8-1:0] m_axi_awlen,
    output logic [takt_pkg::Ports*3-1:0] m_axi_awsize,
    output logic [takt_pkg::Ports*2-1:0] m_axi_awburst,
    output logic [takt_pkg::Ports-1:0] m_axi_wvalid,
    input  wire  [takt_pkg::Ports-1:0] m_axi_wready,
    output logic [takt_pkg::BusBits-1:0] m_axi_wdata,
    output logic [takt_pkg::BusBytes-1:0] m_axi_wstrb,
    output logic [takt_pkg::Ports-1:0] m_axi_wlast,
    input  wire  [takt_pkg::Ports-1:0] m_axi_bvalid,
    output logic [takt_pkg::Ports-1:0] m_axi_bready,
    input  wire  [takt_pkg::Ports-1:0] m_axi_bid,
    input  wire  [takt_pkg::Ports*2-1:0] m_axi_bresp,

    input  wire                                    s_axi_awvalid,
    output logic                                   s_axi_awready,
    input  wire  [takt_pkg::RegisterAddressBits-1:0] s_axi_awaddr,
    input  wire                                    s_axi_wvalid,
    output logic                                   s_axi_wready,
    input  wire  [                           31:0] s_axi_wdata,
    input  wire  [                            3:0] s_axi_wstrb,
    output logic                                   s_axi_bvalid,
    input  wire                                    s_axi_bready,
    output logic [                            1:0] s_axi_bresp,
    input  wire                                    s_axi_arvalid,
    output logic                                   s_axi_arready,
    input  wire  [takt_pkg::RegisterAddressBits-1:0] s_axi_araddr,
    output logic                                   s_axi_rvalid,
    input  wire                                    s_axi_rready,
    output logic [                           31:0] s_axi_rdata,
    output logic [                            1:0] s_axi_rresp
);
  localparam int Units = takt_pkg::UnitCount;
  localparam int Ports = takt_pkg::Ports;
  localparam int BusBits = takt_pkg::BusBits;
  localparam int CounterBits = takt_pkg::CounterBits;
  localparam int IndexBits = CounterBits > 29 ? 32 : CounterBits + 3;
  localparam logic [1:0] Incrementing = 2'b01, Okay = 2'b00;

  logic start, abort, clear, launch, halt;
  logic [takt_pkg::DramAddressBits-1:0] base;
  logic [takt_pkg::CodeBits-1:0] code_address, code_bytes;
  logic [CycleBits-1:0] cycles;
  logic [Units*CounterBits-1:0] retired;
  logic [takt_pkg::ErrorBits-1:0] error;
  logic [takt_pkg::UnitBits-1:0] error_unit;
  logic [IndexBits-1:0] error_index, dispatch_index;
  logic [1:0] illegal_opcode, cut_off;
  logic outside_table, all_retired, bus_idle;
  logic [Units-1:0] illegal_operands;
  logic [2:0] request, grant;
  logic [takt_pkg::LengthBits-1:0] length;
  takt_pkg::burst_t fetch_burst, load_burst, store_burst;

  // The bus as the core sees it: one wide master that is always ready for responses.
  logic read_valid, read_ready, read_is_load, write_valid, write_ready;
  logic [takt_pkg::DramAddressBits-1:0] address;
  logic arrival, arrival_is_load, arrival_last, arrival_failed, response, response_failed;
  logic beat_valid, beat_ready, beat_last;
  logic [BusBits-1:0] read_data, beat_data;
  logic [takt_pkg::BusBytes-1:0] beat_strobe;

  // All but the registers and run control are reset before each run. So wide a reset needs a register.
  logic reset_q;
  initial reset_q = 1'b1;
  always @(posedge clk_i) reset_q <= rst_i || start;

  // The core has room for whatever it asked for, so responses go straight into registers.
  logic code_arrival_q, load_arrival_q, read_last_q, read_failed_q, response_q, write_failed_q;
  logic [BusBits-1:0] read_data_q;
  logic [2:0] bus_error_q;

  always_ff @(posedge clk_i) begin
    bus_error_q <= {write_failed_q, {load_arrival_q, code_arrival_q} & {2{read_failed_q}}};
    code_arrival_q <= arrival && !arrival_is_load;
    load_arrival_q <= arrival && arrival_is_load;
    read_last_q <= arrival && arrival_last;
    read_failed_q <= arrival_failed;
    read_data_q <= read_data;
    response_q <= response;
    write_failed_q <= response && response_failed;
  end

  // At most one port has an address on offer, so all share its wires.
  wire [7:0] port_length = 8'(length) << $clog2(Ports) | 8'(Ports - 1);
  assign {m_axi_araddr, m_axi_awaddr} = {(2 * Ports) {address}};
  assign {m_axi_arlen, m_axi_awlen} = {(2 * Ports) {port_length}};
  assign {m_axi_arsize, m_axi_awsize} = {(2 * Ports) {3'($clog2(takt_pkg::PortBytes))}};
  assign {m_axi_arburst, m_axi_awburst} = {(2 * Ports) {Incrementing}};
  assign {m_axi_awid, m_axi_bready} = {{Ports{1'b0}}, {Ports{1'b1}}};
  assign {s_axi_bresp, s_axi_rresp} = {Okay, Okay};
  assign {error_o, read_is_load_o} = {halt, read_is_load};
  wire unused_inputs = ^{s_axi_wstrb, m_axi_rid, m_axi_bid, m_axi_bresp, m_axi_rresp};

  logic [Ports-1:0] port_read_failed, port_write_failed;
  for (genvar port = 0; port < Ports; port++) begin : g_failed
    assign port_read_failed[port]  = m_axi_rresp[2*port+1];
    assign port_write_failed[port] = m_axi_bresp[2*port+1];
  end

  if (Ports == 1) begin : g_one_port
    assign {m_axi_arvalid, m_axi_arid, read_ready} = {read_valid, read_is_load, m_axi_arready};
    assign {m_axi_awvalid, write_ready} = {write_valid, m_axi_awready};
    assign {arrival, arrival_is_load, arrival_last} = {m_axi_rvalid, m_axi_rid, m_axi_rlast};
    assign {read_data, arrival_failed, m_axi_rready} = {m_axi_rdata, port_read_failed, 1'b1};
    assign {m_axi_wvalid, m_axi_wlast, beat_ready} = {beat_valid, beat_last, m_axi_wready};
    assign {m_axi_wdata, m_axi_wstrb} = {beat_data, beat_strobe};
    assign {response, response_failed} = {m_axi_bvalid, port_write_failed};
  end else begin : g_ports
    // The cycle of the run, modulo Ports.
    logic [$clog2(Ports)-1:0] phase_q;
    always_ff @(posedge clk_i) phase_q <= reset_q ? '0 : phase_q + 1'b1;

    assign m_axi_arid = '0;  // so that each port answers in order

    takt_read_ports u_reads (
        .clk_i,
        .rst_i(reset_q),
        .phase_i(phase_q),
        .address_valid_i(read_valid),
        .address_ready_o(read_ready),
        .is_load_i(read_is_load),
        .length_i(length),
        .word_valid_o(arrival),
        .word_is_load_o(arrival_is_load),
        .word_last_o(arrival_last),
        .word_failed_o(arrival_failed),
        .word_o(read_data),
        .arvalid_o(m_axi_arvalid),
        .arready_i(m_axi_arready),
        .rvalid_i(m_axi_rvalid),
        .rready_o(m_axi_rready),
        .rdata_i(m_axi_rdata),
        .rfailed_i(port_read_failed),
        .rlast_i(m_axi_rlast)
    );

    takt_write_ports u_writes (
        .clk_i,
        .rst_i(reset_q),
        .phase_i(phase_q),
        .grant_i(grant[2]),
        .granted_address_i(store_burst.address),
        .address_valid_i(write_valid),
        .address_ready_o(write_ready),
        .word_valid_i(beat_valid),
        .word_ready_o(beat_ready),
        .word_i(beat_data),
        .strobe_i(beat_strobe),
        .word_last_i(beat_last),
        .response_o(response),
        .response_failed_o(response_failed),
        .awvalid_o(m_axi_awvalid),
        .awready_i(m_axi_awready),
        .wvalid_o(m_axi_wvalid),
        .wready_i(m_axi_wready),
        .wdata_o(m_axi_wdata),
        .wstrb_o(m_axi_wstrb),
        .wlast_o(m_axi_wlast),
        .bvalid_i(m_axi_bvalid),
        .bfailed_i(port_write_failed)
    );
  end

  takt_registers #(
      .Marks(Marks),
      .CycleBits(CycleBits),
      .IndexBits(IndexBits),
      .BaseAddress(BaseAddress),
      .CodeAddress(CodeAddress),
      .CodeBytes(CodeBytes)
  ) u_registers (
      .start_o(start),
      .abort_o(abort),
      .base_o(base),
      .code_address_o(code_address),
      .code_bytes_o(code_bytes),
      .clear_i(clear),
      .launch_i(launch),
      .running_i(running_o),
      .cycles_i(cycles),
      .retired_i(retired),
      .error_i(error),
      .error_unit_i(error_unit),
      .error_index_i(error_index),
      .*
  );

  takt_run_control #(
      .IndexBits(IndexBits),
      .CycleBits(CycleBits)
  ) u_run_control (
      .clk_i,
      .rst_i,
      .start_i(start),
      .abort_i(abort),
      .clear_o(clear),
      .launch_o(launch),
      .running_o,
      .halt_o(halt),
      .cycles_o(cycles),
      .all_retired_i(all_retired),
      .bus_idle_i(bus_idle),
      .retired_i(retired),
      .dispatch_index_i(dispatch_index),
      .illegal_opcode_i(illegal_opcode),
      .cut_off_i(cut_off),
      .outside_table_i(outside_table),
      .illegal_operands_i(illegal_operands),
      .bus_error_i(bus_error_q),
      .error_o(error),
      .error_unit_o(error_unit),
      .error_index_o(error_index)
  );

  takt_arbiter u_arbiter (
      .clk_i,
      .rst_i(reset_q),
      .halt_i(halt),
      .base_i(base),
      .request_i(request),
      .fetch_i(fetch_burst),
      .load_i(load_burst),
      .store_i(store_burst),
      .grant_o(grant),
      .read_valid_o(read_valid),
      .read_ready_i(read_ready),
      .read_is_load_o(read_is_load),
      .write_valid_o(write_valid),
      .write_ready_i(write_ready),
      .address_o(address),
      .length_o(length),
      .read_done_i(read_last_q),
      .write_done_i(response_q),
      .idle_o(bus_idle)
  );

  takt_core #(
      .IndexBits(IndexBits)
  ) u_core (
      .clk_i,
      .rst_i(reset_q),
      .launch_i(launch),
      .halt_i(halt),
      .code_address_i(code_address),
      .code_bytes_i(code_bytes),
      .request_o(request),
      .fetch_burst_o(fetch_burst),
      .load_burst_o(load_burst),
      .store_burst_o(store_burst),
      .grant_i(grant),
      .code_arrival_i(code_arrival_q),
      .load_arrival_i(load_arrival_q),
      .read_data_i(read_data_q),
      .beat_valid_o(beat_valid),
      .beat_ready_i(beat_ready),
      .beat_data_o(beat_data),
      .beat_strobe_o(beat_strobe),
      .beat_last_o(beat_last),
      .response_i(response_q),
      .dispatch_o,
      .start_o,
      .end_o,
      .retired_o(retired),
      .all_retired_o(all_retired),
      .dispatch_index_o(dispatch_index),
      .illegal_opcode_o(illegal_opcode),
      .cut_off_o(cut_off),
      .outside_table_o(outside_table),
      .illegal_operands_o(illegal_operands)
  );
endmodule
