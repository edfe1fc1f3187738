// What else front ends write, for surveys. Those are not run, so nothing here needs a meaning.
#include "fuzz/gen/operations.h"

// ---- Instructions -------------------------------------------------------------------------------------

// Each "$" in a line stands for an operand, whose type follows it, "^" for the last result, and "^0" for the
// first.
// clang-format off
static const struct {
  GpuSet gpus;
  const char *result, *lines;
} idioms[] = {
    {GPUS_ALL, "i64", "call i64 @llvm.read_register.i64(metadata !{!\"exec\"})"},
    {GPUS_ALL, "i32", "call i32 @llvm.read_register.i32(metadata !{!\"exec_lo\"})"},
    {GPUS_ALL, "i32", "call i32 @llvm.read_register.i32(metadata !{!\"exec_hi\"})"},
    {GPUS_ALL, "i32", "call i32 @llvm.read_register.i32(metadata !{!\"m0\"})"},
    {GPUS(GFX7, GFX950), "i64", "call i64 @llvm.read_register.i64(metadata !{!\"flat_scratch\"})"},
    {GPUS_FROM(GFX8), "f16", "call half @llvm.fptrunc.round.f16.f32($f32, metadata !\"round.upward\")"},
    {GPUS_FROM(GFX8), "f16", "call half @llvm.fptrunc.round.f16.f32($f32, metadata !\"round.downward\")"},
    {GPUS_ALL, "f32", "call float @llvm.pow.f32($f32, $f32)"},
    {GPUS_ALL, "f16", "call half @llvm.pow.f16($f16, $f16)"},
    {GPUS_ALL, "f32", "call afn float @llvm.exp10.f32($f32)"},
    {GPUS_ALL, "f32", "fneg $f32\nfrem float ^, 3.0"},
    {GPUS_ALL, "f64", "fneg $f64\nfrem afn double 7.0, ^"},
    {GPUS_ALL, "i32", "and $i32, 252\ninttoptr i32 ^ to ptr addrspace(6)\naddrspacecast ptr addrspace(6) ^ to ptr addrspace(4)\nload i32, ptr addrspace(4) ^"},
    {GPUS_ALL, "v4i32", "call i32 @llvm.amdgcn.readfirstlane.i32($i32)\ninttoptr i32 ^ to ptr addrspace(6)\ngetelementptr inbounds i8, ptr addrspace(6) ^, i32 1024\nload <4 x i32>, ptr addrspace(6) ^"},
    {GPUS_ALL, "f32", "inttoptr $i64 to ptr addrspace(4)\nload ptr addrspace(8), ptr addrspace(4) ^\ncall float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) ^, $i32, $i32, i32 0)"},
    {GPUS_FROM(GFX7), "i32", "inttoptr $i64 to ptr addrspace(1)\nload ptr addrspace(7), ptr addrspace(1) ^\ngetelementptr i16, ptr addrspace(7) ^, $i32\nptrtoint ptr addrspace(7) ^ to i32"},
    {GPUS_FROM(GFX9), "i32", "inttoptr $i64 to ptr\naddrspacecast ptr ^ to ptr addrspace(3)\nload volatile i32, ptr addrspace(3) ^"},
    {GPUS_FROM(GFX9), "i32", "inttoptr $i64 to ptr\naddrspacecast ptr ^ to ptr addrspace(5)\nload volatile i32, ptr addrspace(5) ^"},
    {GPUS_FROM(GFX9), "i1", "inttoptr $i32 to ptr addrspace(3)\naddrspacecast ptr addrspace(3) ^ to ptr\ncall i1 @llvm.amdgcn.is.shared(ptr ^)"},
    {GPUS_FROM(GFX9), "i32", "inttoptr $i32 to ptr addrspace(3)\naddrspacecast ptr addrspace(3) ^ to ptr\ncall ptr @llvm.ptrmask.p0.i64(ptr ^, i64 -4)\nload i32, ptr ^"},
    {GPUS_ALL, "v2i64", "inttoptr $v2i64 to <2 x ptr addrspace(1)>\ngetelementptr i32, <2 x ptr addrspace(1)> ^, $v2i32\nptrtoint <2 x ptr addrspace(1)> ^ to <2 x i64>"},
    {GPUS(GFX7, GFX908) | GPUS(GFX101, GFX11), "i32", "inttoptr $i32 to ptr addrspace(2)\natomicrmw add ptr addrspace(2) ^, $i32 acq_rel"},
    {GPUS_ALL, "v4i32", "inttoptr $i64 to ptr addrspace(1)\ncall <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) ^, i32 4, $v4i1, $v4i32)"},
    {GPUS_ALL, "v2i32", "alloca [8 x i32], addrspace(5)\ncall void @llvm.memset.p5.i32(ptr addrspace(5) ^0, i8 7, i32 32, i1 false)\nand $i32, 3\ngetelementptr i32, ptr addrspace(5) ^0, i32 ^\nload <2 x i32>, ptr addrspace(5) ^"},
    {GPUS_ALL, "f32", "alloca <8 x float>, addrspace(5)\nstore $v8f32, ptr addrspace(5) ^0\ngetelementptr <8 x float>, ptr addrspace(5) ^0, i32 0, i32 2\ncall void @llvm.memmove.p5.p5.i32(ptr addrspace(5) ^0, ptr addrspace(5) ^, i32 12, i1 false)\ngetelementptr float, ptr addrspace(5) ^0, $i32\nload float, ptr addrspace(5) ^"},
    {GPUS_ALL, "i64", "alloca [4 x ptr addrspace(3)], addrspace(5)\nstore $v2i64, ptr addrspace(5) ^0\ngetelementptr i32, ptr addrspace(5) ^0, $i32\nstore $v2i32, ptr addrspace(5) ^\nload ptr addrspace(1), ptr addrspace(5) ^0\nptrtoint ptr addrspace(1) ^ to i64"},
    {GPUS_ALL, "i32", "alloca {i8, [5 x i32]}, addrspace(5)\ncall void @llvm.memset.p5.i32(ptr addrspace(5) ^0, $i8, i32 20, i1 false)\ngetelementptr inbounds i32, ptr addrspace(5) ^0, $i32\nselect $i1, ptr addrspace(5) ^, ptr addrspace(5) ^0\nload i32, ptr addrspace(5) ^"},
    {GPUS_ALL, "i1", "alloca [3 x i64], addrspace(5)\ncall void @llvm.lifetime.start.p5(i64 24, ptr addrspace(5) ^0)\ngetelementptr inbounds i64, ptr addrspace(5) ^0, $i32\nstore $i16, ptr addrspace(5) ^\nicmp eq ptr addrspace(5) ^, ^0"},
    {GPUS_FROM(GFX7), "i1", "inttoptr $i64 to ptr addrspace(4)\nload <2 x ptr addrspace(7)>, ptr addrspace(4) ^\ngetelementptr i32, <2 x ptr addrspace(7)> ^, $v2i32\nshufflevector <2 x ptr addrspace(7)> ^, <2 x ptr addrspace(7)> ^, <2 x i32> <i32 3, i32 0>\nextractelement <2 x ptr addrspace(7)> ^, i32 1\nicmp ne ptr addrspace(7) ^, null"},
    {GPUS_FROM(GFX7), "i64", "inttoptr $i64 to ptr addrspace(1)\nload {i32, [2 x ptr addrspace(7)]}, ptr addrspace(1) ^\nstore volatile {i32, [2 x ptr addrspace(7)]} ^, ptr addrspace(1) ^0\nextractvalue {i32, [2 x ptr addrspace(7)]} ^, 1, 1\nfreeze ptr addrspace(7) ^\ncall ptr addrspace(7) @llvm.ptrmask.p7.i32(ptr addrspace(7) ^, i32 -16)\nptrtoint ptr addrspace(7) ^ to i64"},
    {GPUS_FROM(GFX7), "i32", "zext $i128 to i160\ninttoptr i160 ^ to ptr addrspace(7)\nstore atomic volatile $i32, ptr addrspace(7) ^ release, align 4\nload atomic i32, ptr addrspace(7) ^ seq_cst, align 4"},
    {GPUS_FROM(GFX7), "f32", "inttoptr $i64 to ptr\natomicrmw fadd ptr ^, $f32 syncscope(\"agent\") monotonic"},
    {GPUS_ALL, "f32", "fpext $f16 to float\ncall float @llvm.amdgcn.fmed3.f32(float ^, float 2.0, float ^0)\nfptrunc float ^ to half\nfmul contract $f16, ^\nfpext half ^ to float\nfadd contract $f32, ^"},
    {GPUS_ALL, "i32", "call ptr addrspace(5) @llvm.stacksave.p5()\nload volatile i32, ptr addrspace(5) ^\ncall void @llvm.stackrestore.p5(ptr addrspace(5) ^0)"},
    {GPUS_ALL, "i64", "call ptr @llvm.returnaddress(i32 0)\ncall ptr @llvm.ptrmask.p0.i64(ptr ^, i64 4294967295)\nptrtoint ptr ^ to i64"},
    {GPUS_FROM(GFX9), "f16", "fpext $f16 to float\nfpext $f16 to float\ncall float @llvm.amdgcn.fmed3.f32(float ^, float 2.0, float ^0)\nfptrunc float ^ to half"},
    {GPUS_ALL, "f32", "call float @llvm.maxnum.f32(float 0x7FF8000000000000, $f32)\ncall float @llvm.amdgcn.fmed3.f32(float 3.0, float 0.0, float 1.0)\ncall float @llvm.canonicalize.f32(float ^)\nfadd float ^, ^0"},
    {GPUS_ALL, "i32", "fcmp ord $f32, 0.0\ncall i1 @llvm.amdgcn.class.f32($f32, i32 56)\nand i1 ^, ^0\nsext i1 ^ to i32\nand $i32, ^"},
    {GPUS_ALL, "v4i32", "shl $i32, 3\nor disjoint i32 ^, 4\ninttoptr i32 ^ to ptr addrspace(3)\nsub i32 1020, ^0\ninttoptr i32 ^ to ptr addrspace(3)\nload <4 x i32>, ptr addrspace(3) ^, align 8"},
    {GPUS_FROM(GFX7), "i32", "inttoptr $i64 to ptr addrspace(1)\ncall void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 ^, ptr addrspace(1) align 4 null, i64 1039, i1 false)\natomicrmw or ptr addrspace(1) ^, i32 0 seq_cst"},
    {GPUS_ALL, "f32", "fneg $f32\nfcmp ult float ^, 4.0\nselect i1 ^, float ^0, float 4.0\nfneg float ^"},
    {GPUS_ALL, "f32", "call float @llvm.vector.reduce.fadd.v4f32($f32, $v4f32)"},
    {GPUS_ALL, "f16", "call nnan half @llvm.vector.reduce.fmax.v4f16($v4f16)"},
    {GPUS_ALL, "i32", "call i32 asm \"; $$0 $$1 $$2 $$3\", \"=&v,v,I,n\"($i32, i32 17, i32 123456)"},
    {GPUS_ALL, "i64", "call i64 asm \"; $$0 $$1 $$2\", \"=s,A,B\"(float 0.5, i64 -70000)"},
    {GPUS_ALL, "v3i32", "call <3 x i32> asm sideeffect \"; $$0\", \"={v[4:6]},{v[8:9]}\"($i64)"},
    {GPUS_ALL, "v8i32", "call <8 x i32> asm sideeffect \"; $$0\", \"={s[40:47]},~{vcc},~{scc}\"()"},
    {GPUS_FROM(GFX8), "i16", "call i16 asm \"; $$0 $$1 $$2\", \"=v,v,J\"($f16, i16 -1000)"},
    {GPU_AGPRS, "v4i32", "call <4 x i32> asm sideeffect \"; $$0\", \"=s\"()\ncall <4 x i32> asm sideeffect \"; $$0\", \"={a[4:7]},{a[0:3]}\"(<4 x i32> ^)\ncall <4 x i32> asm sideeffect \"; $$0\", \"=a,{a[6:9]}\"(<4 x i32> ^)"},
    {GPU_AGPRS, "i32", "call i32 asm sideeffect \"; $$0\", \"={a1},a\"(i32 99)\ncall i32 asm sideeffect \"; $$0\", \"=v,{a2}\"(i32 ^)"},
};
// clang-format on

static const char *expanded(Builder *builder, const char *line, StringList results, unsigned *operands) {
  Text text = {.arena = builder->arena};
  for (const char *at = line; *at; at++) {
    size_t length = *at == '$' ? strspn(at + 1, "fiv0123456789") : 0;
    if (length) {
      Type type = type_spelt(arena_strndup(builder->arena, at + 1, length));
      text_add(&text, typed(builder, operand_of(builder, (*operands)++ % 3, type, WANT_ANY)));
    } else if (*at == '^') {
      text_add(&text, at[1] == '0' ? (at++, results.at[0]) : results.at[results.count - 1]);
    } else {
      text_add_bytes(&text, at, 1);
    }
    at += length ?: str_after(at, "$$") != NULL;
  }
  return text_string(&text);
}

void write_oddity(Builder *builder, const Operation *operation) {
  (void)operation;
  Rng rng = record_rng(builder);
  size_t row = rng_below(&rng, COUNT_OF(idioms));
  if (!builder->catalogue || !gpu_has(builder->generation, idioms[row].gpus)) return;
  StringList lines = text_split(builder->arena, idioms[row].lines, "\n");
  StringList results = {0};
  Function *function = &builder->function;
  unsigned operands = 0;
  FOR_EACH (line, lines) {
    const char *text = expanded(builder, *line, results, &operands);
    if (str_after(text, "store") || str_after(text, "call void"))
      emit(builder, "%s", text);
    else
      VEC_PUSH(builder->arena, results, emit_named(builder, "%s", text));
    // Only in the entry block has it a fixed place.
    if (str_after(text, "alloca"))
      VEC_PUSH(builder->arena, function->prologue, function->lines.at[--function->lines.count]);
  }
  function->has_stack_objects = true;
  function->prototype.is_convergent = function->needs_many_registers = function->may_use_any_input = true;
  if (results.count)
    push(builder,
         (Value){results.at[results.count - 1], type_spelt(idioms[row].result), .may_be_open = true});
}

// ---- Functions and modules ----------------------------------------------------------------------------

const char *oddity_shader(Builder *builder, const Record *record) {
  static const char *const names[] = {"ps", "ps", "ps", "ps", "ps", "vs", "gs", "hs", "es", "ls", "cs_chain"};
  return builder_format(builder, "amdgpu_%s ", names[record->operands[2] % COUNT_OF(names)]);
}

void oddity_add_attributes(Builder *builder, Text *text) {
  static const char *const attributes[] = {
      "\"no-nans-fp-math\"=\"true\" \"amdgpu-ieee\"=\"false\"",
      "\"no-signed-zeros-fp-math\"=\"true\"",
      "\"no-nans-fp-math\"=\"true\" \"no-infs-fp-math\"=\"true\" \"no-signed-zeros-fp-math\"=\"true\"",
      "\"unsafe-fp-math\"=\"true\" \"approx-func-fp-math\"=\"true\"",
      "\"amdgpu-dx10-clamp\"=\"false\"",
      "\"denormal-fp-math\"=\"preserve-sign,preserve-sign\"",
      "\"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"",
      "\"denormal-fp-math\"=\"dynamic,dynamic\"",
      "\"amdgpu-unsafe-fp-atomics\"=\"true\"",
      "\"amdgpu-memory-bound\"=\"true\" \"amdgpu-wave-limiter\"=\"true\"",
      "\"amdgpu-wave-priority-threshold\"=\"2\" \"amdgpu-nsa-threshold\"=\"2\"",
      "\"amdgpu-git-ptr-high\"=\"0x1234\" \"amdgpu-32bit-address-high-bits\"=\"0xffff8000\"",
      "\"amdgpu-color-export\"=\"0\" \"amdgpu-depth-export\"=\"0\"",
      "\"amdgpu-ps-wqm-outputs\"",
      "\"amdgpu-max-num-workgroups\"=\"4,2,1\" \"amdgpu-gds-size\"=\"128\"",
      "\"stackrealign\" alignstack(128)"};
  Rng rng = record_rng(builder);
  FOR_ARRAY (attribute, attributes)
    if (rng_one_in(&rng, 10)) text_printf(text, " %s", *attribute);
}

void oddity_add_definitions(Builder *builder) {
  static const char *const definitions[] = {
      "@llvm.global_ctors = appending addrspace(1) global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @start, ptr null}]\n"
      "@llvm.global_dtors = appending addrspace(1) global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 2, ptr @start, ptr null}]\n"
      "define internal void @start() {\n  ret void\n}\n",
      "@other_name = hidden alias void (), ptr @named\n"
      "define hidden void @named() {\n  ret void\n}\n"
      "define amdgpu_kernel void @calls_alias() {\n  call void @other_name()\n  ret void\n}\n",
      "define void @recursive(i32 %n) {\n  %stop = icmp eq i32 %n, 0\n  br i1 %stop, label %end, label %more\n"
      "more:\n  %m = lshr i32 %n, 1\n  call void @recursive(i32 %m)\n  call void @elsewhere()\n  br label %end\n"
      "end:\n  ret void\n}\ndeclare void @elsewhere()\n",
      "@kept = internal addrspace(3) global [3 x i16] undef\n@sized_at_launch = external addrspace(3) global [0 x i64]\n"
      "@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @kept to ptr)], section \"llvm.metadata\"\n"
      "define void @uses_both() noinline {\n  %x = load i16, ptr addrspace(3) @kept\n  store i16 %x, ptr addrspace(3) @sized_at_launch\n  ret void\n}\n"
      "define amdgpu_kernel void @calls_any(ptr %f) {\n  store ptr @uses_both, ptr %f\n  call void %f()\n  ret void\n}\n",
      "define i32 @needs_more(i32 %x) \"target-features\"=\"+gfx11-insts,+dot8-insts\" {\n  ret i32 %x\n}\n",
      "@table = addrspace(4) constant [2 x ptr addrspace(3)] [ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)), ptr addrspace(3) null]\n",
      "!opencl.ocl.version = !{!90}\n!90 = !{i32 2, i32 0}\n!llvm.printf.fmts = !{!91}\n!91 = !{!\"1:1:4:%d\"}\n"
      "define amdgpu_kernel void @takes_objects(ptr addrspace(1) %a, i32 %b, ptr addrspace(1) %c) \"runtime-handle\"=\"h\" \"device-init\" "
      "!kernel_arg_base_type !{!\"image2d_t\", !\"sampler_t\", !\"queue_t\"} !kernel_arg_access_qual !{!\"read_only\", !\"none\", !\"write_only\"} "
      "!kernel_arg_type_qual !{!\"\", !\"\", !\"pipe\"} !reqd_work_group_size !{i32 8, i32 4, i32 2} {\n  ret void\n}\n"};
  Rng rng = record_rng(builder);
  FOR_ARRAY (definition, definitions)
    if (rng_one_in(&rng, 24)) text_add(&builder->module, *definition);
}
