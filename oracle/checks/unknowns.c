#include "oracle/checks/unknowns.h"

#include "oracle/isa/isa.h"
#include "oracle/isa/listing.h"

#include <ctype.h>
#include <fnmatch.h>

// The words that are modelled, or that cannot make a right compilation differ from the model. "*" is any
// text.

static const char keywords[] =
    // Linkage, and what else stands around a function's name
    "private internal external extern_weak weak weak_odr linkonce linkonce_odr available_externally common "
    "default hidden protected dso_local dso_preemptable dllimport dllexport unnamed_addr local_unnamed_addr "
    "addrspace section partition comdat gc personality ptr "
    // Of values
    "align alignstack allocalign allocptr captures dead_on_return dead_on_unwind dereferenceable* elementtype "
    "immarg initializes nest nocapture noext nofpclass nonnull range readnone readonly returned swiftself "
    "writable writeonly "
    // Of functions
    "allockind allocsize alwaysinline argmemonly builtin cold convergent denormal_fpenv "
    "disable_sanitizer_instrumentation flatten hot inaccessiblemem* inlinehint jumptable memory minsize "
    "mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate "
    "nofree noimplicitfloat noinline noipa nomerge nonlazybind nooutline noprofile norecurse noredzone noreturn "
    "nosanitize_* nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize returns_twice "
    "sanitize_* skipprofile speculatable ssp sspreq sspstrong strictfp uwtable vscale_range willreturn";

static const char string_attributes[] =
    "target-cpu target-features tune-cpu uniform-work-group-size denormal-fp-math denormal-fp-math-f32 "
    "unsafe-fp-math no-nans-fp-math no-infs-fp-math no-signed-zeros-fp-math approx-func-fp-math "
    "no-trapping-math less-precise-fpmad correctly-rounded-divide-sqrt-fp-math use-soft-float frame-pointer "
    "no-frame-pointer-elim* no-realign-stack stackrealign stack-protector-buffer-size disable-tail-calls "
    "min-legal-vector-width no-builtin* no-jump-tables nooutline alloc-family modular-format dontcall-* "
    "device-init device-fini enqueued-block runtime-handle calls-enqueue-kernel kernel omp_* llvm.assume "
    "InitialPSInputAddr amdgpu-no-* amdgpu-32bit-address-high-bits amdgpu-agpr-alloc amdgpu-calls "
    "amdgpu-cluster-dims amdgpu-color-export amdgpu-depth-export amdgpu-dispatch-* amdgpu-dx10-clamp "
    "amdgpu-flat-work-group-size amdgpu-gds-size amdgpu-git-ptr-high amdgpu-ieee amdgpu-implicitarg-* "
    "amdgpu-hidden-argument amdgpu-kernarg-segment-ptr amdgpu-lds-size amdgpu-max-* amdgpu-memory-bound "
    "amdgpu-nsa-threshold amdgpu-num-sgpr amdgpu-num-vgpr amdgpu-post-sched-strategy amdgpu-promote-alloca-* "
    "amdgpu-ps-wqm-outputs amdgpu-queue-ptr amdgpu-sched-strategy amdgpu-stack-objects amdgpu-tg-split "
    "amdgpu-unroll-threshold amdgpu-unsafe-fp-atomics amdgpu-wave-limiter amdgpu-wave-priority-threshold "
    "amdgpu-waves-per-eu amdgpu-work-group-* amdgpu-work-item-*";

static const char metadata_kinds[] =
    "dbg DIAssignID prof unpredictable annotation srcloc pcsections type callees callback callgraph nosanitize "
    "irr_loop llvm.loop llvm.access.group llvm.mem.parallel_loop_access tbaa tbaa.struct alias.scope noalias "
    "noalias.addrspace invariant.load invariant.group range nonnull noundef nofpclass align dereferenceable* "
    "fpmath nontemporal mmra structurizecfg.uniform amdgpu.uniform amdgpu.noclobber amdgpu.last.use "
    "amdgpu.no.fine.grained.memory amdgpu.no.remote.memory amdgpu.ignore.denormal.mode "
    "llvm.amdgcn.lds.kernel.id kernel_arg_* reqd_work_group_size work_group_size_hint vec_type_hint lgc.*";

// Only those of the target: the others are about linking and debugging.
static const char module_flags[] = "amdhsa_code_object_version amdgpu_code_object_version amdgpu_hostcall "
                                   "amdgpu_printf_kind amdgpu.xnack amdgpu.sramecc";

static const char directives[] =
    "text data rodata bss section pushsection popsection previous globl global no_dead_strip local weak weakref hidden "
    "protected internal type size set equ comm lcomm align balign* p2align* fill zero space skip byte short "
    "long int quad [248]byte float double ascii asciz string [su]leb128 file loc line ident addrsig* cfi_* "
    "cg_profile reloc end end_amd* amdgcn_target amd_amdgpu_* amd_kernel_code_t hsa_code_object_* "
    "amdgpu_hsa_kernel amdgpu_lds amdhsa_kernel amdhsa_code_object_version amdhsa_accum_offset "
    "amdhsa_dx10_clamp amdhsa_ieee_mode amdhsa_enable_private_segment amdhsa_exception_* amdhsa_float_* "
    "amdhsa_forward_progress amdhsa_fp16_overflow amdhsa_*_segment_fixed_size amdhsa_inst_pref_size "
    "amdhsa_kernarg_size amdhsa_memory_ordered amdhsa_named_barrier_count amdhsa_next_free_[sv]gpr amdhsa_reserve_* "
    "amdhsa_round_robin_scheduling amdhsa_shared_vgpr_count amdhsa_system_sgpr_workgroup_i* "
    "amdhsa_system_sgpr_private_segment_wavefront_offset amdhsa_system_vgpr_workitem_id amdhsa_tg_split "
    "amdhsa_user_sgpr_count amdhsa_user_sgpr_dispatch_id amdhsa_user_sgpr_dispatch_ptr "
    "amdhsa_user_sgpr_flat_scratch_init amdhsa_user_sgpr_kernarg_* amdhsa_user_sgpr_private_segment_* "
    "amdhsa_user_sgpr_queue_ptr amdhsa_uses_dynamic_stack amdhsa_wavefront_size32 "
    "amdhsa_workgroup_processor_mode";

// Beyond those that every instruction is decoded with.
static const char modifiers[] =
    "gds lds idxen tfe lwe swz format dfmt nfmt dmask dim unorm da r128 a16 d16 done compr vm row_en high "
    "wait_* cbsz abid blgp neg byte_sel index_key matrix_* offset th scope off null depctr_* inst* "
    "[vsa][0-9[]* vcc* exec* m0 ttmp*";

static bool is_among(Arena *arena, const char *word, const char *vocabulary) {
  if (str_in_list(word, vocabulary)) return true;
  StringList patterns = text_split(arena, vocabulary, " ");
  FOR_EACH (pattern, patterns)
    if (!fnmatch(*pattern, word, 0)) return true;
  return false;
}

// Each of these names the first unknown word, or returns NULL.

static const char *find_in_function(Arena *arena, const IrFunction *function) {
  FOR_EACH (span, function->annotations) {
    const char *word = span_text(arena, *span);
    bool is_known = *word == '!'   ? is_among(arena, word + 1, metadata_kinds)
                    : *word == '"' ? is_among(arena, arena_strndup(arena, word + 1, strcspn(word + 1, "\"")),
                                              string_attributes)
                                   : is_among(arena, word, keywords);
    if (!is_known) return arena_printf(arena, "%s in the IR", word);
  }
  return NULL;
}

static const char *find_in_module_flags(Arena *arena, const IrModule *module) {
  static const char start[] = ", !\"amd";
  for (const char *at = module->text; (at = strstr(at, start)); at++) {
    const char *name = strchr(at, '"') + 1;
    name = arena_strndup(arena, name, strcspn(name, "\"\n"));
    if (at > module->text && isdigit((unsigned char)at[-1]) && !is_among(arena, name, module_flags))
      return arena_printf(arena, "module flag \"%s\"", name);
  }
  return NULL;
}

static bool makes_calls(const IrFunction *function) {
  FOR_INSTRS (instr, function)
    if (instr->opcode == OP_CALL) return true;
  return false;
}

static const char *find_in_ir(Arena *arena, const IrModule *module, const char *name) {
  const IrFunction *own = NULL;
  FOR_EACH (function, module->functions)
    if (str_equal((*function)->name, name)) own = *function;
  const char *found = own ? find_in_function(arena, own) : NULL;
  if (own && makes_calls(own))
    FOR_EACH (global, module->globals)
      if (!found && (*global)->function && !str_after((*global)->name, "llvm."))
        found = find_in_function(arena, (*global)->function);
  return found ?: find_in_module_flags(arena, module);
}

static const char *find_in_directives(Arena *arena, const Listing *listing) {
  FOR_EACH (name, listing->directives)
    if (!is_among(arena, *name + 1, directives)) return arena_printf(arena, "directive %s", *name);
  return NULL;
}

// A run stops at such a modifier, but the static checks read past it.
static const char *find_in_culprits(Arena *arena, const Finding *finding) {
  FOR_EACH (culprit, finding->culprits) {
    if (!culprit->line || !culprit->text) continue;
    const Instr *instr = isa_decode(arena, culprit->text);
    if (instr->definition) continue;
    FOR_EACH (word, instr->modifiers.own) {
      const char *name = arena_strndup(arena, *word, strcspn(*word, ":("));
      if (islower((unsigned char)*name) && !is_among(arena, name, modifiers))
        return arena_printf(arena, "modifier %s", name);
    }
  }
  return NULL;
}

static void leave_open(Verdict *verdict, const char *function, const char *word) {
  const char *reason = arena_printf(verdict->arena, "a mismatch that the unknown %s may explain", word);
  if (verdict->outcome == OUTCOME_FINDING) verdict->outcome = OUTCOME_INCONCLUSIVE, verdict->reason = reason;
  FOR_EACH (result, verdict->functions)
    if (str_equal(result->name, function)) result->outcome = OUTCOME_INCONCLUSIVE, result->reason = reason;
}

void unknowns_withdraw_findings(Verdict *verdict, const IrModule *module) {
  if (!verdict->findings.count) return;
  Arena scratch = {0};
  const char *directive = find_in_directives(verdict->arena, verdict->listing);
  size_t kept = 0;
  FOR_EACH (finding, verdict->findings) {
    arena_reset(&scratch);
    const char *word = (module ? find_in_ir(&scratch, module, (*finding)->function) : NULL) ?: directive ?: find_in_culprits(&scratch, *finding);
    if (word && (*finding)->kind != KIND_CHAIN)
      leave_open(verdict, (*finding)->function, word);
    else
      verdict->findings.at[kept++] = *finding;
  }
  arena_free(&scratch);
  verdict->findings.count = kept;
  FOR_EACH (finding, verdict->findings) {
    verdict->outcome = OUTCOME_FINDING;
    FOR_EACH (result, verdict->functions)
      if (result->outcome == OUTCOME_INCONCLUSIVE && (*finding)->kind != KIND_CHAIN &&
          str_equal(result->name, (*finding)->function))
        result->outcome = OUTCOME_FINDING, result->reason = NULL;
  }
}
