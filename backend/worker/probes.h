// Breakpoints in an uninstrumented libLLVM: one-shot ones that count basic blocks, and a lasting one on
// SelectionDAG::Combine that shows each DAG.
#pragma once

#include "backend/mailbox.h"

// Sets up what this host and library allow, and notes in the mailbox what they do not.
// `coverage_file` is 0 when no coverage is wanted.
void probes_install(Mailbox *mailbox, int coverage_file);

// Installs the handler of SIGTRAP.
void probes_claim_signal(void);

// Whether this process dumps DAGs into the mailbox.
void probes_capture_dags(bool capture);
