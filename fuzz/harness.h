// What both fuzz targets do with an input: generate, judge, record, and give feedback.
#pragma once

#include "fuzz/board.h"

// A block's probe fires only once, so an input that reaches new blocks sets a counter of its own. The rest
// count what was emitted.
enum { FEEDBACK_COUNTERS = USEFUL_SLOTS + EMITTED_COUNTERS };

typedef void Feedback(size_t counter);

// Ends the process on failure. With `replays`, a target that runs by itself aborts on a known finding too.
void harness_start(Feedback *feedback, bool replays);

void harness_run(const uint8_t *input, size_t size);

Board *harness_board(void);
