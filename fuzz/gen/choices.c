#include "fuzz/gen/choices.h"

// Inputs hold positions in these tables, so new rows go at their ends.
static const Choice features[] = {
    {"+enable-flat-scratch", 14, GPUS(GFX9, GFX103), GROUP_CALL},
    {"+cumode", 0, GPU_GROUP_PROCESSORS, GROUP_ATOMIC},
    {"+unaligned-access-mode", 12, GPUS_FROM(GFX8), GROUP_MEMORY},
    {"-unaligned-access-mode", 12, GPUS_FROM(GFX8), GROUP_MEMORY},
    {"-flat-for-global", 0, GPUS_ONLY(GFX7), GROUP_MEMORY},
    {"-promote-alloca", 0, GPUS_ALL, GROUP_TILE},
    {"+real-true16", 21, GPUS(GFX11, GFX12)},
    {"-real-true16", 21, GPUS_FROM(GFX11)},
    {"+max-private-element-size-16", 0, GPUS(GFX6, GFX103), GROUP_CALL},
    {"+enable-ds128", 0, GPUS_FROM(GFX7), GROUP_LOCAL},
    {"-xnack", 0, GPUS(GFX9, GFX950)},
    {"+precise-memory", 19, GPUS_ALL, GROUP_MEMORY},
    {"+si-scheduler", 0, GPUS_ALL, GROUP_TILE}, // -misched=si without this is a user's error
    {"+xnack", 0, GPUS(GFX9, GFX950), GROUP_TILE},
};

// Each has a worker of its own, which starts cold, so they are drawn rarely.
static const Choice options[] = {
    {"-amdgpu-scalarize-global-loads=0", 0, GPUS_ALL, GROUP_MEMORY},
    {"-amdgpu-load-store-vectorizer=0", 0, GPUS_ALL, GROUP_MEMORY},
    {"-amdgpu-codegenprepare-widen-constant-loads", 0, GPUS_ALL, GROUP_MEMORY},
    {"-amdgpu-codegenprepare-expand-div64", 11, GPUS_ALL, GROUP_DIVIDE},
    {"-amdgpu-early-ifcvt", 0, GPUS_ALL, GROUP_BRANCH},
    {"-amdgpu-atomic-optimizer-strategy=DPP", 17, GPUS_FROM(GFX8), GROUP_ATOMIC},
    {"-amdgpu-atomic-optimizer-strategy=None", 17, GPUS_ALL, GROUP_ATOMIC},
    {"-amdgpu-spill-sgpr-to-vgpr=0", 0, GPUS_ALL, GROUP_CROWDING},
    {"-amdgpu-use-divergent-register-indexing", 0, GPUS_ALL, GROUP_VECTOR},
    {"-amdgpu-vgpr-index-mode", 0, GPUS(GFX8, GFX950), GROUP_VECTOR},
    {"-amdgpu-sched-strategy=max-ilp", 20, GPUS_ALL, GROUP_TILE},
    {"-amdgpu-sched-strategy=max-memory-clause", 20, GPUS_ALL, GROUP_TILE},
    {"-amdgpu-sched-strategy=iterative-minreg", 21, GPUS_ALL, GROUP_TILE},
    {"-amdgpu-s-branch-bits=5", 0, GPUS_ALL, GROUP_BRANCH},
    {"-amdgpu-codegenprepare-force-break-large-phis", 17, GPUS_ALL, GROUP_LOOP},
    {"-amdgpu-scalar-ir-passes=0", 0, GPUS_ALL},
    {"-amdgpu-use-aa-in-codegen=0", 0, GPUS_ALL, GROUP_MEMORY},
    {"-misched=gcn-iterative-minreg", 16, GPUS_ALL, GROUP_CROWDING},
    {"-misched=gcn-iterative-ilp", 16, GPUS_ALL, GROUP_CROWDING},
    {"-misched=gcn-iterative-max-occupancy-experimental", 16, GPUS_ALL, GROUP_CROWDING},
    {"-amdgpu-enable-max-ilp-scheduling-strategy", 16, GPUS_ALL, GROUP_TILE, .until = 19},
    {"-amdgpu-igrouplp-exact-solver-cutoff=8", 16, GPUS_FROM(GFX908), GROUP_SCHEDULE},
    {"-amdgpu-schedule-relaxed-occupancy", 17, GPUS_ALL, GROUP_CROWDING},
    {"-amdgpu-use-amdgpu-trackers", 20, GPUS_ALL, GROUP_CROWDING},
    {"-amdgpu-enable-power-sched", 15, GPU_AGPRS, GROUP_MATRIX, .until = 19},
    {"-enable-misched=0", 0, GPUS_ALL},
    {"-enable-post-misched=0", 0, GPUS_ALL},
    {"-amdgpu-set-wave-priority", 15, GPUS_ALL, GROUP_TILE},
    {"-amdgpu-lower-module-lds-strategy=table", 17, GPUS_FROM(GFX7), GROUP_LOCAL},
    {"-amdgpu-lower-module-lds-strategy=module", 17, GPUS_ALL, GROUP_LOCAL},
    {"-amdgpu-mfma-vgpr-form", 22, GPU_UNIFIED_AGPRS, GROUP_MATRIX},
    {"-amdgpu-mfma-padding-ratio=50", 15, GPU_AGPRS, GROUP_MATRIX},
    {"-amdgpu-spill-vgpr-to-agpr=0", 11, GPU_AGPRS, GROUP_CROWDING},
    {"-amdgpu-prealloc-sgpr-spill-vgprs", 18, GPUS_ALL},
    {"-amdgpu-loop-prefetch", 18, GPUS_FROM(GFX12), GROUP_LOOP},
    {"-amdgpu-nsa-threshold=2", 16, GPUS_FROM(GFX101), GROUP_RESOURCE},
    {"-amdgpu-function-calls=0", 11, GPUS_ALL, GROUP_CALL},
    {"-enable-ipra", 0, GPUS_ALL, GROUP_CALL},
    {"-regbankselect-greedy", 0, GPUS_ALL},
    {"-structurizecfg-skip-uniform-regions", 0, GPUS_ALL, GROUP_BRANCH},
    {"-disable-promote-alloca-to-vector", 0, GPUS_ALL, GROUP_TILE},
    {"-amdgpu-codegenprepare-disable-idiv-expansion", 11, GPUS_ALL, GROUP_DIVIDE},
    {"-amdgpu-codegenprepare-disable-fdiv-expansion", 17, GPUS_ALL, GROUP_FLOAT_LIBRARY},
    {"-amdgpu-codegenprepare-mul24=0", 11, GPUS_ALL, GROUP_MULTIPLY},
    {"-amdgpu-opt-vgpr-liverange=0", 13, GPUS_ALL, GROUP_BRANCH},
    {"-amdgpu-enable-single-use-vdst", 18, GPUS_ONLY(GFX12), .until = 19},
    {"-early-live-intervals", 0, GPUS_ALL, GROUP_LOOP},
    {"-fp-contract=fast", 0, GPUS_ALL, GROUP_FLOAT},
    {"-amdgpu-early-ifcvt -stress-early-ifcvt", 0, GPUS_ALL, GROUP_BRANCH},
    {"-amdgpu-igrouplp-exact-solver -amdgpu-igrouplp-exact-solver-max-branches=200", 16, GPUS_FROM(GFX908),
     GROUP_SCHEDULE},
    {"-amdgpu-set-wave-priority -amdgpu-set-wave-priority-valu-insts-threshold=4", 16, GPUS_ALL, GROUP_TILE},
    {"-amdgpu-s-branch-bits=4 -amdgpu-long-branch-factor=0", 17, GPUS_ALL, GROUP_BRANCH},
    {"-vgpr-regalloc=basic -sgpr-regalloc=basic", 14, GPUS_ALL, GROUP_CROWDING},
    {"-amdhsa-code-object-version=4", 15, GPUS_ALL},
    {"-amdgpu-stress-function-calls", 0, GPUS_ALL, GROUP_CALL},
    {"-amdgpu-waitcnt-forcezero", 0, GPUS_UNTIL(GFX12)},
    {"-enable-new-pm", 19, GPUS_ALL},
    {"-pass-remarks-analysis=kernel-resource-usage -pass-remarks=si-lower", 15, GPUS_ALL, GROUP_ATOMIC},
    {"-amdgpu-kernarg-preload-count=8", 19, GPUS_ONLY(GFX942), GROUP_CALL},
    {"-amdgpu-sdwa-peephole=0", 0, GPUS(GFX8, GFX103), GROUP_CAST},
    {"-amdgpu-codegenprepare-widen-16-bit-ops=0", 11, GPUS_FROM(GFX8), .until = 20},
    {"-amdgpu-global-isel-new-legality", 11, GPUS_ALL, GROUP_MEMORY},
    {"-amdgpu-dce-in-ra=0", 0, GPUS_ALL, GROUP_VECTOR},
    {"-amdgpu-opt-exec-mask-pre-ra=0", 0, GPUS_ALL, GROUP_BRANCH},
    {"-amdgpu-max-memory-clause=3", 0, GPUS_FROM(GFX8), GROUP_TILE},
    {"-amdgpu-schedule-metric-bias=100", 16, GPUS_ALL, GROUP_CROWDING},
    {"-disable-machine-cse -disable-peephole", 0, GPUS_ALL},
    {"-disable-machine-sink -disable-machine-licm", 0, GPUS_ALL, GROUP_LOOP},
    {"-disable-block-placement -disable-branch-fold", 0, GPUS_ALL, GROUP_BRANCH},
    {"-join-liveintervals=0", 0, GPUS_ALL, GROUP_VECTOR},
};

const size_t gen_feature_count = COUNT_OF(features), gen_option_count = COUNT_OF(options);

const Choice *choice_of_feature(const InputHeader *header) {
  return header->feature - 1u < input_version(header)->features ? &features[header->feature - 1] : NULL;
}

const Choice *choice_of_option(const InputHeader *header) {
  return header->option - 1u < input_version(header)->options ? &options[header->option - 1] : NULL;
}

const char *choice_text(const Choice *choice, int release, const char *cpu) {
  return choice && release >= choice->since && (!choice->until || release <= choice->until) &&
                 gpu_named_has(cpu, choice->gpus)
             ? choice->text
             : NULL;
}
