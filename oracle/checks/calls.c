// Calls to functions that the module only declares.
#include "oracle/checks/checks.h"

static bool report(Trial *trial, Rule rule, const char *title, unsigned thread, const RefCall *expected,
                   const OutsideCall *made) {
  Finding *finding = trial_report(trial, rule, title, (int)thread);
  finding->explanation = expected ? trial_quote(trial, expected->instr)
                                  : trial_text(trial, "IR makes no further call to @%s", made->callee->name);
  if (made) trial_blame(trial, finding, made->site);
  return false;
}

static bool arguments_agree(Trial *trial, unsigned thread, const RefCall *expected, const OutsideCall *made) {
  uint64_t bytes = 0;
  FOR_EACH (parameter, expected->callee->parameters) bytes += parameter->value.type->store_size;
  *(expected->is_open ? &trial->left_open : &trial->compared) += bytes;
  return expected->is_open || made->digest == expected->digest ||
         report(trial, RULE_ARGUMENT, "a call passes a wrong argument, or passes it in the wrong place",
                thread, expected, made);
}

// Calls that may have an effect happen as in IR: each once, and in order.
static bool effects_agree(Trial *trial, unsigned thread) {
  const OutsideCalls *made = &trial->outside_calls[thread];
  size_t next = 0;
  FOR_EACH (expected, trial->ref->threads[thread].outside_calls) {
    if (expected->callee->may_lack_effect) continue;
    while (next < made->count && made->at[next].callee->may_lack_effect) next++;
    const OutsideCall *call = next < made->count ? &made->at[next++] : NULL;
    if (!call || call->callee != expected->callee)
      return report(trial, RULE_CALL, "a call is missing, or out of order", thread, expected, call);
    trial->compared += sizeof(uint64_t); // its target
    if (!arguments_agree(trial, thread, expected, call)) return false;
  }
  while (next < made->count && made->at[next].callee->may_lack_effect) next++;
  return next == made->count ||
         report(trial, RULE_CALL, "a call is made that IR does not make", thread, NULL, &made->at[next]);
}

// LLVM may drop, merge or move any other call, so a wrong argument shows only in what becomes of its result.
bool calls_check(Trial *trial) {
  for (unsigned thread = 0; thread < dispatch_threads(&trial->dispatch); thread++)
    if (!effects_agree(trial, thread)) return false;
  return true;
}
