// Debug information, as with -g. It must change no result, though every pass has to step over it.
#include "fuzz/gen/builder.h"

// Numbers of metadata nodes. Each function has two.
enum { UNIT = 100, SOURCE_FILE, FIRST_FUNCTION };

static unsigned scope_of(const Builder *builder) { return FIRST_FUNCTION + 2 * builder->functions; }

static const char *location(Builder *builder) {
  return builder_format(builder, "!DILocation(line: %u, scope: !%u)", 1 + builder->function.names,
                        scope_of(builder));
}

const char *debug_place(Builder *builder) {
  return builder->has_debug_info ? builder_format(builder, ", !dbg %s", location(builder)) : "";
}

void debug_note_value(Builder *builder, Value value) {
  if (!builder->has_debug_info) return;
  VEC_PUSH(builder->arena, builder->function.lines,
           builder_format(builder, "    #dbg_value(%s, !%u, !DIExpression(), %s)", typed(builder, value),
                          scope_of(builder) + 1, location(builder)));
}

const char *debug_describe_function(Builder *builder) {
  if (!builder->has_debug_info) return "";
  Text *text = &builder->declarations;
  unsigned scope = scope_of(builder);
  if (builder->functions == 1)
    text_printf(text,
                "!llvm.module.flags = !{!%d}\n!%d = !{i32 2, !\"Debug Info Version\", i32 3}\n"
                "!llvm.dbg.cu = !{!%d}\n!%d = !DIFile(filename: \"case.c\", directory: \"\")\n"
                "!%d = distinct !DICompileUnit(language: DW_LANG_C99, file: !%d, emissionKind: FullDebug)\n",
                FIRST_FUNCTION, FIRST_FUNCTION, UNIT, SOURCE_FILE, UNIT, SOURCE_FILE);
  text_printf(text,
              "!%u = distinct !DISubprogram(name: \"%s\", file: !%d, type: !DISubroutineType(types: !{}), "
              "spFlags: DISPFlagDefinition, unit: !%d)\n"
              "!%u = !DILocalVariable(name: \"v\", scope: !%u, type: !DIBasicType(name: \"any\"))\n",
              scope, builder->function.prototype.name, SOURCE_FILE, UNIT, scope + 1, scope);
  return builder_format(builder, " !dbg !%u", scope);
}
