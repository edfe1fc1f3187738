// One compilation through LLVM's C API, as llc would do it.
#pragma once

#include "backend/mailbox.h"

void compile_initialize(void);

// Sets LLVM's process-wide options. A bad one ends the process with LLVM's message.
void compile_set_options(const char *lines);

// Answers the request in the mailbox. It does not return when LLVM crashes or gives up.
void compile_request(Mailbox *mailbox);

// Builds a target machine and its subtarget now, so that workers forked later inherit them. It waits
// until it is asked for the same one twice, and lets go of those that it is no longer asked for.
void compile_warm_up(const MachineKey *key, unsigned most_machines);
