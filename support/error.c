#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, const char *format, ...) {
  // Formatted aside, so that a caller can wrap the old message in a new one.
  Error formatted;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
  va_end(arguments);
  *error = formatted;
}
