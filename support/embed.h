// Text files that are built into the program.
#pragma once

// Defines `name` as a string with the contents of `path`, which is relative to the top of the source tree.
// CMakeLists.txt has to name the file too, so that a change to it is rebuilt.
#define EMBED_TEXT(name, path)                                                                               \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");                    \
  extern const char name[] __attribute__((visibility("hidden"))) // NOLINT(bugprone-macro-parentheses)
