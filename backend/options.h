// Which of llc's options a case may use. People check files from bug trackers, and some options start
// programs or write files, so an option is allowed only if it is known to do no more than steer code
// generation.
#pragma once

#include "support/arena.h"

typedef enum {
  OPTION_IS_ALLOWED,
  OPTION_ONLY_PRINTS, // or says where to: it changes no code, and is left out without a word
  OPTION_IS_UNKNOWN,
} OptionStanding;

// `name` has no dashes in front. `value` is "" when there is none.
OptionStanding options_standing(Arena *arena, const char *name, const char *value);

// Whether the option's value may be the next word.
bool options_needs_value(const char *name);

// An option that the user has typed, such as "-name=value", is allowed from then on, in the whole process.
void options_add_users(const char *option);
bool options_are_users(const char *option);
