// The AXI4-Lite slave. It takes whole words, one access of each direction at a time. During a run
// it ignores writes to all but Control, Status and InterruptEnable.
`default_nettype none

module takt_registers #(
    parameter int Marks = 256,
    parameter int CycleBits = 48,
    parameter int IndexBits = 32,
    parameter logic [63:0] BaseAddress = 0,
    parameter logic [31:0] CodeAddress = 0,
    parameter logic [31:0] CodeBytes = 0
) (
    input  wire                                               clk_i,
    input  wire                                               rst_i,
    input  wire                                               s_axi_awvalid,
    output logic                                              s_axi_awready,
    input  wire  [            takt_pkg::RegisterAddressBits-1:0] s_axi_awaddr,
    input  wire                                               s_axi_wvalid,
    output logic                                              s_axi_wready,
    input  wire  [                                      31:0] s_axi_wdata,
    output logic                                              s_axi_bvalid,
    input  wire                                               s_axi_bready,
    input  wire                                               s_axi_arvalid,
    output logic                                              s_axi_arready,
    input  wire  [            takt_pkg::RegisterAddressBits-1:0] s_axi_araddr,
    output logic                                              s_axi_rvalid,
    input  wire                                               s_axi_rready,
    output logic [                                      31:0] s_axi_rdata,
    input  wire                                               start_i,
    output logic                                              busy_o,
    output logic                                              done_o,
    output logic                                              interrupt_o,
    output logic                                              start_o,
    output logic                                              abort_o,
    output logic [                takt_pkg::DramAddressBits-1:0] base_o,
    output logic [                       takt_pkg::CodeBits-1:0] code_address_o,
    output logic [                       takt_pkg::CodeBits-1:0] code_bytes_o,
    input  wire                                               clear_i,
    input  wire                                               launch_i,
    input  wire                                               running_i,
    input  wire  [                             CycleBits-1:0] cycles_i,
    input  wire  [takt_pkg::UnitCount*takt_pkg::CounterBits-1:0] retired_i,
    input  wire  [                      takt_pkg::ErrorBits-1:0] error_i,
    input  wire  [                       takt_pkg::UnitBits-1:0] error_unit_i,
    input  wire  [                             IndexBits-1:0] error_index_i
);
  localparam int BaseBits = takt_pkg::DramAddressBits;
  localparam int CodeBits = takt_pkg::CodeBits;
  localparam int OffsetBits = takt_pkg::RegisterAddressBits;
  localparam int MarkBits = Marks > 0 ? $clog2(Marks) : 0;
  // Bursts are cut before the base is added, so it must keep them inside their 4 KiB pages.
  localparam logic [63:0] PageMask = ~64'hfff;
  localparam logic [31:0] BeatMask = ~(32'(takt_pkg::BusBytes - 1));

  logic interrupt_enable_q, profiling;
  logic [MarkBits:0] mark_count_q;
  logic [31:0] mark, read_data;
  logic [takt_pkg::CounterBits-1:0] retired;

  wire writes = s_axi_awready;
  wire sets_up = writes && !busy_o;
  wire controls = writes && s_axi_awaddr == takt_pkg::RegisterControl;
  wire [63:0] base = 64'(base_o);
  wire [63:0] cycles = 64'(cycles_i);

  assign s_axi_wready = s_axi_awready;
  assign start_o = !busy_o && (start_i || (controls && s_axi_wdata[0]));
  assign interrupt_o = done_o && interrupt_enable_q;

  always_ff @(posedge clk_i) begin
    s_axi_bvalid <= writes || (s_axi_bvalid && !s_axi_bready);
    s_axi_awready <= s_axi_awvalid && s_axi_wvalid && !s_axi_awready && !s_axi_bvalid;
    abort_o <= controls && s_axi_wdata[1];
    if (writes && s_axi_awaddr == takt_pkg::RegisterStatus && s_axi_wdata[1]) done_o <= 1'b0;
    if (writes && s_axi_awaddr == takt_pkg::RegisterInterruptEnable) begin
      interrupt_enable_q <= s_axi_wdata[0];
    end
    if (sets_up) begin
      case (s_axi_awaddr)
        takt_pkg::RegisterBaseLow: base_o <= BaseBits'({base[63:32], s_axi_wdata} & PageMask);
        takt_pkg::RegisterBaseHigh: base_o <= BaseBits'({s_axi_wdata, base[31:0]} & PageMask);
        takt_pkg::RegisterCodeAddress: code_address_o <= CodeBits'(s_axi_wdata & BeatMask);
        takt_pkg::RegisterCodeBytes: code_bytes_o <= CodeBits'(s_axi_wdata & BeatMask);
        takt_pkg::RegisterMarkCount:
        mark_count_q <= (MarkBits + 1)'(s_axi_wdata > 32'(Marks) ? 32'(Marks) : s_axi_wdata);
        default: ;
      endcase
    end
    if (busy_o && !clear_i && !running_i && !profiling) {busy_o, done_o} <= 2'b01;
    if (start_o) {busy_o, done_o} <= 2'b10;
    if (rst_i) begin
      {s_axi_awready, s_axi_bvalid, busy_o, done_o, interrupt_enable_q, mark_count_q} <= '0;
      base_o <= BaseBits'(BaseAddress & PageMask);
      code_address_o <= CodeBits'(CodeAddress & BeatMask);
      code_bytes_o <= CodeBits'(CodeBytes & BeatMask);
    end
  end

  always_comb begin
    case (s_axi_araddr)
      takt_pkg::RegisterStatus: read_data = {29'b0, error_i != takt_pkg::ErrorNone, done_o, busy_o};
      takt_pkg::RegisterInterruptEnable: read_data = 32'(interrupt_enable_q);
      takt_pkg::RegisterFingerprint: read_data = takt_pkg::Fingerprint;
      takt_pkg::RegisterBaseLow: read_data = base[31:0];
      takt_pkg::RegisterBaseHigh: read_data = base[63:32];
      takt_pkg::RegisterCodeAddress: read_data = 32'(code_address_o);
      takt_pkg::RegisterCodeBytes: read_data = 32'(code_bytes_o);
      takt_pkg::RegisterError: read_data = 32'(error_unit_i) << takt_pkg::ErrorUnitShift | 32'(error_i);
      takt_pkg::RegisterErrorIndex: read_data = 32'(error_index_i);
      takt_pkg::RegisterCyclesLow: read_data = cycles[31:0];
      takt_pkg::RegisterCyclesHigh: read_data = cycles[63:32];
      takt_pkg::RegisterMarkCount: read_data = 32'(mark_count_q);
      takt_pkg::RegisterMarkCapacity: read_data = 32'(Marks);
      default: read_data = '0;
    endcase
    if ((s_axi_araddr & ~(OffsetBits'('h1f))) == takt_pkg::RegisterRetired) read_data = 32'(retired);
    if (s_axi_araddr >= takt_pkg::RegisterMarks) read_data = mark;
  end

  // An address stands for a cycle before it is accepted, which gives the marks' RAM time to answer.
  always_ff @(posedge clk_i) begin
    if (s_axi_arready) s_axi_rdata <= read_data;
    s_axi_rvalid  <= s_axi_arready || (s_axi_rvalid && !s_axi_rready);
    s_axi_arready <= s_axi_arvalid && !s_axi_arready && !s_axi_rvalid;
    if (rst_i) {s_axi_arready, s_axi_rvalid} <= '0;
  end

  takt_retired_count u_retired (
      .all_retired_i(retired_i),
      .unit_i(s_axi_araddr[2+:takt_pkg::UnitBits]),
      .retired_o(retired)
  );

  if (Marks > 0) begin : g_profiler
    takt_profiler #(
        .Marks(Marks)
    ) u_profiler (
        .clk_i,
        .rst_i,
        .launch_i,
        .running_i,
        .cycle_i(cycles[31:0]),
        .retired_i,
        .count_i(mark_count_q),
        .busy_o(profiling),
        .write_i(sets_up && s_axi_awaddr >= takt_pkg::RegisterMarks),
        .write_index_i(s_axi_awaddr[2+:MarkBits]),
        .data_i(s_axi_wdata),
        .read_index_i(s_axi_araddr[2+:MarkBits]),
        .data_o(mark)
    );
  end else begin : g_no_profiler
    wire unused_launch = launch_i;
    assign profiling = 1'b0;
    assign mark = '0;
  end
endmodule
