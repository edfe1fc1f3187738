// Inline assembly means what the machine makes of it, so it goes to whoever set up the run.
#include "oracle/interp/intrinsic.h"

static void run_assembly(const IntrinsicCall *call) {
  if (!leads_wave(call)) return;
  const RefSetup *setup = call->machine->setup;
  AssemblyCall assembly = {.instr = call->instr, .lanes = call->lanes};
  FOR_LANES (lane, call->lanes) {
    assembly.contexts[lane] = &call->wave[lane].frame->context;
    assembly.results[lane] = result_in_lane(call, lane);
  }
  const char *problem =
      setup->run_assembly ? setup->run_assembly(setup->assembly_context, &assembly) : "inline assembly";
  if (problem) machine_stop(call->machine, REF_UNSUPPORTED, problem);
}

const IrIntrinsic assembly_intrinsics[] = {{"asm", run_assembly, .waits = WAITS_FOR_WAVE, .is_hint = true},
                                           {0}};
