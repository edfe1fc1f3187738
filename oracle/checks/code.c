#include "oracle/checks/code.h"

Finding *code_report(const Code *code, Rule rule, const char *title) {
  Finding *finding = verdict_add(code->verdict, rule, title);
  finding->function = code->ir ? code->ir->name : code->function->name;
  return finding;
}

void code_blame(const Code *code, Finding *finding, size_t position) {
  const Statement *statement = &code->flow->listing->statements.at[position];
  VEC_PUSH(code->verdict->arena, finding->culprits, (Culprit){statement->line, statement->text});
}
