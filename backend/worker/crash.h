// Turns a worker's death into a log like llc's: the message, the pass and the stack.
#pragma once

#include "backend/mailbox.h"

void crash_install_handlers(Mailbox *mailbox);

// Makes the calling worker abort after `seconds` of CPU time; 0 turns that off.
void crash_limit_time(double seconds);

// Logs the frames that a dead worker left in the mailbox. For the server, which has the same address layout.
void crash_log_frames(const Mailbox *mailbox);
