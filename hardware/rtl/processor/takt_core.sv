// Fetch, the dispatcher, and each unit that the processor has, behind its sequencer.
`default_nettype none

module takt_core #(
    parameter int IndexBits = 32
) (
    input wire                        clk_i,
    input wire                        rst_i,
    input wire                        launch_i,
    input wire                        halt_i,
    input wire [takt_pkg::CodeBits-1:0] code_address_i,
    input wire [takt_pkg::CodeBits-1:0] code_bytes_i,

    output logic [                 2:0] request_o,       // fetch, load, store
    output takt_pkg::burst_t            fetch_burst_o,
    output takt_pkg::burst_t            load_burst_o,
    output takt_pkg::burst_t            store_burst_o,
    input  wire  [                 2:0] grant_i,
    input  wire                         code_arrival_i,
    input  wire                         load_arrival_i,
    input  wire  [ takt_pkg::BusBits-1:0] read_data_i,
    output logic                        beat_valid_o,
    input  wire                         beat_ready_i,
    output logic [ takt_pkg::BusBits-1:0] beat_data_o,
    output logic [takt_pkg::BusBytes-1:0] beat_strobe_o,
    output logic                        beat_last_o,
    input  wire                         response_i,

    output logic [                      takt_pkg::UnitCount-1:0] dispatch_o,
    output logic [                      takt_pkg::UnitCount-1:0] start_o,
    output logic [                      takt_pkg::UnitCount-1:0] end_o,
    output logic [takt_pkg::UnitCount*takt_pkg::CounterBits-1:0] retired_o,
    output logic                                              all_retired_o,
    output logic [                             IndexBits-1:0] dispatch_index_o,
    output logic [                                       1:0] illegal_opcode_o,  // of a loop, or else
    output logic [                                       1:0] cut_off_o,         // of an instruction
    output logic                                              outside_table_o,
    output logic [                      takt_pkg::UnitCount-1:0] illegal_operands_o
);
  localparam int Units = takt_pkg::UnitCount;
  localparam int BusBits = takt_pkg::BusBits;
  localparam int CounterBits = takt_pkg::CounterBits;

  logic fetched_valid, fetched_pop, all_fetched, dispatched_last;
  logic unrolled_valid, unrolled_pop, exhausted, loop_header, between_instructions;
  logic illegal_loop, illegal_opcode, loop_cut_off, instruction_cut_off;
  logic [BusBits-1:0] fetched, unrolled, dispatched;
  logic [takt_pkg::DramAddressBits-1:0] index_offset;
  logic [Units-1:0] room, push, idle;
  /* verilator lint_off UNUSEDSIGNAL */  // the bits of absent units
  logic [Units-1:0] claim;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [Units-1:0] output_read;
  logic [takt_pkg::AddressBits-1:0] output_address;
  logic [takt_pkg::ByteBits-1:0] output_target;
  logic [Units*BusBits-1:0] output_data;
  logic [BusBits-1:0] read_data;
  takt_pkg::fill_t load_fill, move_fill, loaded, moved;

  assign dispatch_o = dispatched_last ? push : '0;
  assign illegal_opcode_o = {illegal_loop, illegal_opcode};
  assign cut_off_o = {loop_cut_off, instruction_cut_off};
  assign all_retired_o = exhausted && &idle;

  takt_fetch u_fetch (
      .clk_i,
      .rst_i,
      .launch_i,
      .code_address_i,
      .code_bytes_i,
      .request_o(request_o[0]),
      .burst_o(fetch_burst_o),
      .grant_i(grant_i[0]),
      .arrival_i(code_arrival_i),
      .data_i(read_data_i),
      .beat_valid_o(fetched_valid),
      .beat_o(fetched),
      .pop_i(fetched_pop),
      .exhausted_o(all_fetched)
  );

  if (takt_pkg::LoopBytes > 0) begin : g_loops
    takt_unroller u_unroller (
        .clk_i,
        .rst_i,
        .valid_i(fetched_valid),
        .beat_i(fetched),
        .exhausted_i(all_fetched),
        .pop_o(fetched_pop),
        .valid_o(unrolled_valid),
        .beat_o(unrolled),
        .exhausted_o(exhausted),
        .header_o(loop_header),
        .first_i(between_instructions),
        .pop_i(unrolled_pop),
        .illegal_o(illegal_loop),
        .cut_off_o(loop_cut_off)
    );
  end else begin : g_no_loops
    wire unused = between_instructions;
    assign {unrolled_valid, unrolled, exhausted} = {fetched_valid, fetched, all_fetched};
    assign fetched_pop = unrolled_pop;
    assign {loop_header, illegal_loop, loop_cut_off} = '0;
  end

  takt_dispatcher #(
      .IndexBits(IndexBits)
  ) u_dispatcher (
      .clk_i,
      .rst_i,
      .halt_i,
      .beat_valid_i(unrolled_valid),
      .beat_i(unrolled),
      .header_i(loop_header),
      .exhausted_i(exhausted),
      .first_o(between_instructions),
      .pop_o(unrolled_pop),
      .room_i(room),
      .claim_o(claim),
      .push_o(push),
      .beat_o(dispatched),
      .last_o(dispatched_last),
      .index_o(dispatch_index_o),
      .illegal_o(illegal_opcode),
      .cut_off_o(instruction_cut_off)
  );

  takt_link u_link (
      .clk_i,
      .load_i(load_fill),
      .move_i(move_fill),
      .load_o(loaded),
      .move_o(moved),
      .read_i(output_read),
      .read_address_i(output_address),
      .read_target_i(output_target),
      .outputs_i(output_data),
      .read_data_o(read_data)
  );

  for (genvar unit = 0; unit < Units; unit++) begin : g_unit
    localparam int Present = takt_pkg::has_unit(unit);

    if (Present == 0 || unit < takt_pkg::UnitConv) begin : g_no_output
      assign output_data[unit*BusBits+:BusBits] = '0;
    end

    if (Present == 0) begin : g_absent
      assign {room[unit], idle[unit], start_o[unit], end_o[unit]} = 4'b0100;
      assign illegal_operands_o[unit] = 1'b0;
      assign retired_o[unit*CounterBits+:CounterBits] = '0;
    end else begin : g_present
      logic execute, released, done;
      /* verilator lint_off UNUSEDSIGNAL */
      logic [ takt_pkg::OpcodeBits-1:0] opcode;
      logic [takt_pkg::OperandBits-1:0] operands;
      /* verilator lint_on UNUSEDSIGNAL */

      takt_sequencer #(
          .Unit(unit)
      ) u_sequencer (
          .clk_i,
          .rst_i,
          .halt_i,
          .room_o(room[unit]),
          .claim_i(claim[unit]),
          .push_i(push[unit]),
          .beat_i(dispatched),
          .all_retired_i(retired_o),
          .retired_o(retired_o[unit*CounterBits+:CounterBits]),
          .execute_o(execute),
          .opcode_o(opcode),
          .operands_o(operands),
          .release_i(released),
          .done_i(done),
          .start_o(start_o[unit]),
          .end_o(end_o[unit]),
          .illegal_o(illegal_operands_o[unit]),
          .idle_o(idle[unit])
      );

      if (unit == takt_pkg::UnitLoad) begin : g_load
        takt_pkg::transfer_t named, transfer;
        logic load_released, load_done;
        assign named = takt_pkg::unpack_transfer(operands);

        if (takt_pkg::HasIndex) begin : g_index
          takt_pkg::transfer_t index_transfer;
          logic reading, index_done;
          wire is_index = opcode == takt_pkg::OpIndex;

          takt_index_unit u_index (
              .clk_i,
              .rst_i,
              .is_index_i(is_index),
              .index_i(takt_pkg::unpack_index(operands)),
              .start_i(execute),
              .transfer_o(index_transfer),
              .arrival_i(load_arrival_i),
              .filled_i(load_fill.data),
              .read_i(load_done),
              .reading_o(reading),
              .done_o(index_done),
              .outside_o(outside_table_o),
              .offset_o(index_offset)
          );
          assign transfer = is_index ? index_transfer : named;
          assign released = (load_released && !reading) || index_done;
          assign done = (load_done && !reading) || index_done;
        end else begin : g_no_index
          assign {transfer, released, done} = {named, load_released, load_done};
          assign {outside_table_o, index_offset} = '0;
        end

        takt_load_unit u_load (
            .clk_i,
            .rst_i,
            .start_i(execute),
            .transfer_i(transfer),
            .offset_i(index_offset),
            .release_o(load_released),
            .done_o(load_done),
            .request_o(request_o[1]),
            .burst_o(load_burst_o),
            .grant_i(grant_i[1]),
            .arrival_i(load_arrival_i),
            .data_i(read_data_i),
            .fill_o(load_fill)
        );
      end else if (unit == takt_pkg::UnitStore) begin : g_store
        takt_store_unit u_store (
            .clk_i,
            .rst_i,
            .start_i(execute),
            .moves_i(takt_pkg::HasLink != 0 && opcode == takt_pkg::OpMove),
            .transfer_i(takt_pkg::unpack_transfer(operands)),
            .offset_i(index_offset),
            .release_o(released),
            .done_o(done),
            .request_o(request_o[2]),
            .burst_o(store_burst_o),
            .grant_i(grant_i[2]),
            .beat_valid_o,
            .beat_ready_i,
            .beat_data_o,
            .beat_strobe_o,
            .beat_last_o,
            .response_i,
            .read_o(output_read),
            .read_address_o(output_address),
            .read_target_o(output_target),
            .read_data_i(read_data),
            .fill_o(move_fill)
        );
      end else begin : g_compute
        assign released = done;

        takt_compute_slot #(
            .Unit(unit)
        ) u_slot (
            .clk_i,
            .rst_i,
            .start_i(execute),
            .opcode_i(opcode),
            .operands_i(operands),
            .load_i(loaded),
            .move_i(moved),
            .done_o(done),
            .output_read_i(output_read[unit]),
            .output_address_i(output_address),
            .output_data_o(output_data[unit*BusBits+:BusBits])
        );
      end
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (!rst_i) begin
      assert ((load_fill.write & move_fill.write) == '0) else $error("a LOAD and a MOVE fill one scratchpad at once");
      assert ($onehot0(output_read)) else $error("the store unit reads two scratchpads at once");
      assert ((claim & ~room) == '0) else $error("an instruction is sent to a full queue");
    end
  end
`endif
endmodule
