// The checks that judge a trial, one file each. Each returns whether its rules hold, and if not has added
// one finding to the trial's verdict.
#pragma once

#include "oracle/checks/tally.h"

// values.c: memory and results equal the interpreter's.
bool values_check(Trial *trial);

// calls.c: so do the calls to functions outside the module.
bool calls_check(Trial *trial);

// abi.c: a call preserves what it has to, and a kernel stays within what its descriptor asks for.
bool abi_check(Trial *trial);

// ordering.c: wait counters, and volatile and nontemporal accesses.
bool ordering_check_waits(Trial *trial);
bool ordering_check_accesses(Trial *trial);

// races.c: a trial whose values are wrong does not owe that to the order of its waves.
bool races_check(Trial *failed);

// atomics.c: the memory model.
bool atomics_check(Trial *trial);

// ---- checks.c: what they build their findings with ----

// Adds a finding about one thread, or about none with -1. Its strings are to live in the verdict's arena.
Finding *trial_report(Trial *trial, Rule rule, const char *title, int thread);
void trial_blame(Trial *trial, Finding *finding, const Statement *statement);
void trial_blame_all(Trial *trial, Finding *finding, Slice slice);

// Makes the first instruction that turned on a lane which never entered, if one did, the one at fault.
void trial_blame_waking(Trial *trial, Finding *finding);

// Notes that a family of rules has passed over an instruction, or has judged it. The verdict names the skip
// unless some run does the latter. `reason` is a constant. Both return true.
bool trial_skip(Trial *trial, RuleFamily family, const IrInstr *instr, const char *reason);
bool trial_judge(Trial *trial, RuleFamily family, const IrInstr *instr);

// Formats in the verdict's arena.
const char *trial_text(Trial *trial, const char *format, ...) PRINTF_LIKE(2);

// An IR instruction's text.
const char *trial_quote(Trial *trial, const IrInstr *instr);
