// A model of the DSP48E2 slice, in the modes that takt_dsp48e2 uses; any other gives unknown bits. The
// proof rests on it, and dsp_cells.sh simulates it beside AMD's.
module DSP48E2 #(
    parameter int AREG = 1, ACASCREG = 1, BREG = 1, BCASCREG = 1, CREG = 1, DREG = 1, ADREG = 1, MREG = 1, PREG = 1,
    parameter int INMODEREG = 1, OPMODEREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1,
    parameter AMULTSEL = "A"
) (
    input  wire        CLK,
    input  wire [29:0] A, ACIN,
    input  wire [17:0] B, BCIN,
    input  wire [47:0] C, PCIN,
    input  wire [26:0] D,
    input  wire [ 4:0] INMODE,
    input  wire [ 8:0] OPMODE,
    input  wire [ 3:0] ALUMODE,
    input  wire [ 2:0] CARRYINSEL,
    input  wire        CARRYIN, CARRYCASCIN, MULTSIGNIN,
    input  wire        CEA1, CEA2, CEB1, CEB2, CEC, CED, CEAD, CEM, CEP, CEINMODE, CECTRL, CEALUMODE, CECARRYIN,
    input  wire        RSTA, RSTB, RSTC, RSTD, RSTM, RSTP, RSTINMODE, RSTCTRL, RSTALUMODE, RSTALLCARRYIN,
    output wire [47:0] PCOUT,
    output reg  [47:0] P
);
  reg [26:0] a1, a2, d_q, ad_q;
  reg [17:0] b1, b2;
  reg [47:0] c_q;
  reg signed [44:0] m_q;

  wire [26:0] a = INMODE[1] ? 27'd0 : INMODE[0] ? a1 : AREG == 0 ? A[26:0] : a2;
  wire [26:0] d = !INMODE[2] ? 27'd0 : DREG == 0 ? D : d_q;
  wire [26:0] ad = INMODE[3] ? d - a : d + a;
  wire signed [26:0] multiplicand = AMULTSEL == "A" ? a : ADREG == 0 ? ad : ad_q;
  wire signed [17:0] b = BREG == 0 ? B : b2;
  wire [47:0] c = CREG == 0 ? C : c_q;

  wire [47:0] w = OPMODE[8:7] == 2'b00 ? 48'd0 : OPMODE[8:7] == 2'b11 ? c : 48'bx;
  wire [47:0] z = OPMODE[6:4] == 3'b011 ? c : OPMODE[6:4] == 3'b001 ? PCIN :
      OPMODE[6:4] == 3'b101 ? {{17{PCIN[47]}}, PCIN[47:17]} : 48'bx;
  wire modelled = MREG == 1 && PREG == 1 && (INMODEREG | OPMODEREG | ALUMODEREG | CARRYINREG | CARRYINSELREG) == 0 &&
      OPMODE[3:0] == 4'b0101 && {INMODE[4], ALUMODE, CARRYINSEL, CARRYIN} == '0 &&
      {RSTA, RSTB, RSTC, RSTD, RSTM, RSTP, RSTINMODE, RSTCTRL, RSTALUMODE, RSTALLCARRYIN} == '0;

  always @(posedge CLK) begin
    if (CEA1) a1 <= A[26:0];
    if (CEA2) a2 <= AREG == 2 ? a1 : A[26:0];
    if (CEB1) b1 <= B;
    if (CEB2) b2 <= BREG == 2 ? b1 : B;
    if (CEC) c_q <= C;
    if (CED) d_q <= D;
    if (CEAD) ad_q <= ad;
    if (CEM) m_q <= multiplicand * b;
    if (CEP) P <= modelled ? {{3{m_q[44]}}, m_q} + z + w : 48'bx;
  end
  assign PCOUT = P;
endmodule
