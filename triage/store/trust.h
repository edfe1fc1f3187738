// A campaign's folder remembers its --llc-option, so that its findings replay with options that are not known
// to be harmless. That holds for the very folder only: a copy may have come from anybody.
#pragma once

#include "support/file.h"

bool trust_remember(const char *folder, StringList options, Error *error);

// Hands what was remembered to options_add_users.
void trust_recall(const char *folder);
