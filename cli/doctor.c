#include "backend/coverage.h"
#include "backend/install.h"
#include "cli/cli.h"
#include "fuzz/engine.h"

#include <unistd.h>

static void print_ability(const char *name, const char *problem) {
  print_text("  %-16s %s%s\n", name, problem ? "no: " : "yes", problem ? problem : "");
}

static bool examine_llvm(const Arguments *arguments, const char *choice) {
  Error error;
  Install install;
  int coverage = coverage_create(&error);
  Compiler *compiler = coverage < 0 || !install_find(arguments->arena, choice, &install, &error)
                           ? NULL
                           : compiler_open(choice, coverage, &error);
  if (coverage >= 0) close(coverage);
  if (!compiler) return complain(&error), false;
  const CompilerInfo *info = compiler_info(compiler);
  const char *mir_problem = install.llc ? NULL : "there is no llc beside this library";
  if (argument(arguments, OPTION_JSON)) {
    print_json(json_pack("{ss ss so sb sb sb}", "what", "llvm", "version", info->version, "path",
                         json_text(info->path), "block_coverage", !info->coverage_problem, "chain",
                         !info->dag_problem, "mir", !mir_problem));
  } else {
    print_text("LLVM %s, %s\n", info->version, info->path);
    print_text("  %-16s %s\n", "checks",
               "crash, fatal-error, hang, verifier, ordering, hazard, abi, wrong-code");
    print_ability("chain check", info->dag_problem);
    print_ability("block coverage", info->coverage_problem);
    print_ability("MIR files", mir_problem);
  }
  compiler_close(compiler);
  return true;
}

static bool examine_engine(const Arguments *arguments, const Engine *engine) {
  Error error;
  bool is_ready =
      engine_plan(arguments->arena, engine, &(EngineJob){"", "", 0, 0}, &(ProcessPlan){0}, &error);
  if (argument(arguments, OPTION_JSON))
    print_json(json_pack("{ss ss sb ss?}", "what", "engine", "name", engine->name, "ready", is_ready,
                         "problem", is_ready ? NULL : error.message));
  else
    print_text("engine %s: %s\n", engine->name, is_ready ? "ready" : error.message);
  return is_ready;
}

static int run(const Arguments *arguments) {
  StringList choices =
      arguments->values[OPTION_LLVM].count ? arguments->values[OPTION_LLVM] : install_list(arguments->arena);
  bool has_llvm = !choices.count && examine_llvm(arguments, NULL), has_engine = false;
  FOR_EACH (choice, choices) has_llvm |= examine_llvm(arguments, *choice);
  FOR_ARRAY (engine, engines) has_engine |= examine_engine(arguments, engine);
  return has_llvm && has_engine ? STATUS_CLEAN : STATUS_BAD_INPUT;
}

const Command command_doctor = {
    "doctor",
    "",
    "list the LLVMs and engines found, and what each allows",
    "Loads each installed LLVM, or those that --llvm names. Exits 2 unless an LLVM and an engine are usable.",
    TAKES(LLVM) | TAKES(JSON),
    0,
    0,
    run};
