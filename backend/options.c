#include "backend/options.h"

#include "support/text.h"

static const char switches[] =
    "verify-machineinstrs verify-misched verify-regalloc verify-coalescing verify-machine-dom-info "
    "verify-each disable-verify enable-new-pm regbankselect-fast regbankselect-greedy new-reg-bank-select "
    "disable-gisel-legality-check allow-ginsert-as-artifact fast-isel enable-unsafe-fp-math "
    "enable-no-nans-fp-math enable-no-infs-fp-math enable-no-signed-zeros-fp-math "
    "enable-approx-func-fp-math enable-no-trapping-fp-math enable-misched enable-post-misched "
    "post-RA-scheduler misched-cluster misched-regpressure misched-postra enable-aa-sched-mi stress-sched "
    "stress-early-ifcvt enable-ipra enable-amdgpu-aa enable-tail-merge enable-shrink-wrap "
    "enable-subreg-liveness early-live-intervals optimize-regalloc join-liveintervals "
    "greedy-regclass-priority-trumps-globalness greedy-reverse-local-assignment no-stack-slot-sharing "
    "no-stack-coloring tailcallopt disable-block-placement disable-branch-fold disable-cgp "
    "disable-copyprop disable-early-taildup disable-lsr disable-machine-cse disable-machine-dce "
    "disable-machine-licm disable-machine-sink disable-peephole disable-post-ra "
    "disable-postra-machine-licm disable-postra-machine-sink disable-tail-calls disable-tail-duplicate "
    "disable-promote-alloca-to-lds disable-promote-alloca-to-vector structurizecfg-skip-uniform-regions "
    "structurizecfg-relaxed-uniform-regions simplifycfg-require-and-preserve-domtree "
    "combiner-global-alias-analysis force-dwarf-frame-section function-sections data-sections "
    "simplify-mir try-experimental-debuginfo-iterators trap-unreachable amdgcn-skip-cache-invalidations "
    "amdgpu-any-address-space-out-arguments amdgpu-atomic-optimizations amdgpu-bypass-slow-div "
    "amdgpu-dce-in-ra amdgpu-disable-clustered-low-occupancy-reschedule amdgpu-disable-loop-alignment "
    "amdgpu-disable-unclustered-high-rp-reschedule amdgpu-dpp-combine amdgpu-early-ifcvt "
    "amdgpu-early-inline-all amdgpu-codegenprepare-break-large-phis "
    "amdgpu-codegenprepare-disable-fdiv-expansion amdgpu-codegenprepare-disable-idiv-expansion "
    "amdgpu-codegenprepare-expand-div64 amdgpu-codegenprepare-force-break-large-phis "
    "amdgpu-codegenprepare-mul24 amdgpu-codegenprepare-widen-16-bit-ops "
    "amdgpu-codegenprepare-widen-constant-loads amdgpu-late-codegenprepare-widen-constant-loads "
    "amdgpu-enable-delay-alu amdgpu-enable-flat-scratch amdgpu-enable-image-intrinsic-optimizer "
    "amdgpu-enable-lower-exec-sync amdgpu-enable-lower-module-lds "
    "amdgpu-enable-max-ilp-scheduling-strategy amdgpu-enable-merge-m0 amdgpu-enable-power-sched "
    "amdgpu-enable-pre-ra-optimizations amdgpu-enable-promote-kernel-arguments "
    "amdgpu-enable-remove-incompatible-functions amdgpu-enable-rewrite-partial-reg-uses "
    "amdgpu-enable-single-use-vdst amdgpu-enable-structurizer-workarounds "
    "amdgpu-enable-uniform-intrinsic-combine amdgpu-enable-vopd amdgpu-expert-scheduling-mode "
    "amdgpu-fixed-function-abi amdgpu-function-calls amdgpu-global-isel-new-legality "
    "amdgpu-igrouplp-exact-solver amdgpu-igrouplp-exact-solver-cost-heur amdgpu-internalize-symbols "
    "amdgpu-ir-lower-kernel-arguments amdgpu-kernarg-preload amdgpu-late-structurize "
    "amdgpu-load-store-vectorizer amdgpu-loop-prefetch amdgpu-lower-global-ctor-dtor "
    "amdgpu-mfma-vgpr-form amdgpu-mode-register amdgpu-opt-exec-mask-pre-ra amdgpu-opt-vgpr-liverange "
    "amdgpu-prealloc-sgpr-spill-vgprs amdgpu-prelink amdgpu-reassign-regs amdgpu-remove-redundant-endcf "
    "amdgpu-scalar-ir-passes amdgpu-scalarize-global-loads amdgpu-schedule-relaxed-occupancy "
    "amdgpu-sdwa-peephole amdgpu-set-wave-priority amdgpu-sgpr-hazard-boundary-cull "
    "amdgpu-sgpr-hazard-mem-wait-cull amdgpu-sgpr-hazard-wait amdgpu-simplify-libcall "
    "amdgpu-spill-sgpr-to-vgpr amdgpu-spill-vgpr-to-agpr amdgpu-sroa amdgpu-stress-function-calls "
    "amdgpu-super-align-lds-globals amdgpu-use-aa-in-codegen amdgpu-use-amdgpu-trackers "
    "amdgpu-use-divergent-register-indexing amdgpu-vgpr-index-mode amdgpu-waitcnt-forcezero "
    "amdgpu-waitcnt-load-forcezero";

static const char with_values[] =
    "run-pass passes start-before start-after stop-before stop-after opt-bisect-limit global-isel-abort "
    "relocation-model code-model exception-model frame-pointer fp-contract denormal-fp-math "
    "denormal-fp-math-f32 regalloc sgpr-regalloc vgpr-regalloc wwm-regalloc stress-regalloc "
    "split-spill-mode misched misched-only-block misched-cutoff misched-limit misched-prera-direction "
    "misched-postra-direction pre-RA-sched mem-intrinsic-expand-size expand-div-rem-bits "
    "expand-fp-convert-bits tail-dup-size tail-dup-placement-threshold "
    "machine-sink-split-probability-threshold memdep-block-scan-limit combiner-tokenfactor-inline-limit "
    "spec-exec-max-speculation-cost align-all-blocks align-all-functions amdhsa-code-object-version "
    "amdgpuprelegalizercombiner-disable-rule amdgpuprelegalizercombiner-only-enable-rule "
    "amdgpupostlegalizercombiner-disable-rule amdgpupostlegalizercombiner-only-enable-rule "
    "amdgpuregbankcombiner-disable-rule amdgpuregbankcombiner-only-enable-rule "
    "amdgpu-assume-dynamic-stack-object-size amdgpu-assume-external-call-stack-size "
    "amdgpu-atomic-optimizer-strategy amdgpu-barrier-signal-wait-latency "
    "amdgpu-codegenprepare-break-large-phis-threshold amdgpu-hard-clause-length-limit "
    "amdgpu-igrouplp-exact-solver-cutoff amdgpu-igrouplp-exact-solver-max-branches "
    "amdgpu-kernarg-preload-count amdgpu-limit-wave-threshold amdgpu-long-branch-factor "
    "amdgpu-lower-module-lds-strategy amdgpu-max-memory-clause amdgpu-membound-threshold "
    "amdgpu-memcpy-loop-unroll amdgpu-mfma-padding-ratio amdgpu-nsa-threshold "
    "amdgpu-promote-alloca-to-vector-limit amdgpu-promote-alloca-to-vector-max-regs "
    "amdgpu-promote-alloca-to-vector-vgpr-ratio amdgpu-s-branch-bits amdgpu-sched-strategy "
    "amdgpu-schedule-metric-bias amdgpu-scheduler-pending-queue-limit "
    "amdgpu-set-wave-priority-valu-insts-threshold amdgpu-sgpr-hazard-mem-wait-cull-threshold "
    "amdgpu-skip-threshold amdgpu-snop-padding";

// Some passes write files or start a viewer too. Those of the AMDGPU target and those named machine* do not.
static const char passes[] =
    "none block-placement branch-folder branch-relaxation dead-mi-elimination detect-dead-lanes "
    "early-ifcvt early-machinelicm early-tailduplication finalize-isel greedy instruction-select "
    "irtranslator legalizer liveintervals livevars localizer opt-phis peephole-opt phi-node-elimination "
    "post-RA-hazard-rec post-RA-sched postmisched postra-machine-sink postrapseudos processimpdefs "
    "prologepilog regallocfast regallocbasic regbankselect register-coalescer simple-register-coalescing "
    "rename-independent-subregs stack-coloring stack-slot-coloring tailduplication "
    "two-address-instruction twoaddressinstruction unreachable-mbb-elimination virtregrewriter "
    "virt-reg-rewriter";

static bool starts_with_any(const char *word, const char *const *prefixes) {
  while (*prefixes && !str_after(word, *prefixes)) prefixes++;
  return *prefixes;
}

static bool passes_are_known(Arena *arena, const char *pipeline) {
  StringList names = text_split(arena, pipeline, ",()");
  FOR_EACH (name, names)
    if (!str_in_list(*name, passes) &&
        !starts_with_any(
            *name, (const char *[]){"si-", "amdgpu-", "gcn-", "machine", "require<", "regallocfast<", NULL}))
      return false;
  return true;
}

static struct {
  Arena arena;
  StringList options;
} users;

void options_add_users(const char *option) {
  if (!options_are_users(option)) VEC_PUSH(&users.arena, users.options, arena_strdup(&users.arena, option));
}

bool options_are_users(const char *option) {
  return str_index(option, users.options.at, users.options.count) >= 0;
}

OptionStanding options_standing(Arena *arena, const char *name, const char *value) {
  if (options_are_users(arena_printf(arena, "-%s%s%s", name, *value ? "=" : "", value)))
    return OPTION_IS_ALLOWED;
  if (str_in_list(name, "run-pass passes") && !passes_are_known(arena, value)) return OPTION_IS_UNKNOWN;
  if (str_in_list(name, switches) || str_in_list(name, with_values)) return OPTION_IS_ALLOWED;
  bool prints =
      str_in_list(
          name,
          "o x filetype debug debug-only debug-pass stats show-mc-encoding show-mc-inst asm-verbose asm-show-inst amdgpu-dump-hsa-metadata amdgpu-verify-hsa-metadata") ||
      starts_with_any(name, (const char *[]){"print-", "pass-remarks", NULL});
  return prints ? OPTION_ONLY_PRINTS : OPTION_IS_UNKNOWN;
}

bool options_needs_value(const char *name) {
  return str_in_list(name, with_values) ||
         str_in_list(name, "mtriple march mcpu mattr O o x filetype debug-only");
}
