// The message of a failure, on its way to the user.
#pragma once

#include "support/base.h"

typedef struct {
  char message[1024];
} Error;

void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);

// For `return FAIL(error, "...")` in a function that returns whether it succeeded.
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
