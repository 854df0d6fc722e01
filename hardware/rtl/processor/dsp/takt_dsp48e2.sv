// An UltraScale+ DSP slice as p = a * b + addend, with registers after the product and the sum.
// With Subtracts, the factor is d - a, which has a register of its own after the pre-adder.
// Synthesis infers no cascade of these, so the cells that need one instantiate it. Simulation
// takes their portable bodies instead.
`default_nettype none
module takt_dsp48e2 #(
    parameter int ARegisters = 1,
    parameter int BRegisters = 1,
    parameter int CRegisters = 0,
    parameter bit Subtracts = 0,
    parameter bit Cascaded = 0,  // the addend is cascade_i, and not c_i
    parameter bit Shifted = 0,  // ... less its low 17 bits
    parameter bit AlsoAddsC = 0
) (
    input  wire        clk_i,
    input  wire        a_first_i,   // enables the first of two registers of the factor
    input  wire        a_last_i,    // enables the one that feeds the multiplier
    input  wire [26:0] a_i,
    input  wire [26:0] d_i,
    input  wire [17:0] b_i,
    input  wire [47:0] c_i,
    input  wire [47:0] cascade_i,
    output wire [47:0] cascade_o,
    output wire [47:0] p_o
);
`ifdef SYNTHESIS
  localparam logic [2:0] Addend = !Cascaded ? 3'b011 : Shifted ? 3'b101 : 3'b001;
  localparam int OwnRegisters = Subtracts ? 1 : ARegisters;

  DSP48E2 #(
      .AMULTSEL(Subtracts ? "AD" : "A"), .AREG(OwnRegisters), .ACASCREG(OwnRegisters),
      .BREG(BRegisters), .BCASCREG(BRegisters),
      .CREG(CRegisters), .DREG(32'(Subtracts)), .ADREG(32'(Subtracts)), .MREG(1), .PREG(1),
      .INMODEREG(0), .OPMODEREG(0), .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0)
  ) u_slice (
      .CLK(clk_i), .A({3'd0, a_i}), .B(b_i), .C(c_i), .D(d_i), .PCIN(cascade_i),
      .ACIN(30'd0), .BCIN(18'd0), .CARRYCASCIN(1'b0), .MULTSIGNIN(1'b0),
      .INMODE(Subtracts ? 5'b01100 : 5'd0), .OPMODE({{2{AlsoAddsC}}, Addend, 4'b0101}),
      .ALUMODE(4'd0), .CARRYIN(1'b0), .CARRYINSEL(3'd0),
      .CEA1(a_first_i), .CEA2(Subtracts ? a_first_i : a_last_i), .CED(a_first_i), .CEAD(a_last_i),
      .CEB1(1'b1), .CEB2(1'b1), .CEC(1'b1), .CEM(1'b1), .CEP(1'b1),
      .CEINMODE(1'b0), .CECTRL(1'b0), .CEALUMODE(1'b0), .CECARRYIN(1'b0),
      .RSTA(1'b0), .RSTB(1'b0), .RSTC(1'b0), .RSTD(1'b0), .RSTM(1'b0), .RSTP(1'b0),
      .RSTINMODE(1'b0), .RSTCTRL(1'b0), .RSTALUMODE(1'b0), .RSTALLCARRYIN(1'b0),
      .PCOUT(cascade_o), .P(p_o)
  );
`endif
endmodule
