-- A database of schema version 1, as sqlite3's .dump writes it.
PRAGMA user_version = 1;
PRAGMA application_id = 1734569574;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE findings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  first_key TEXT NOT NULL,
  kind TEXT NOT NULL,
  rule TEXT NOT NULL,
  severity TEXT NOT NULL,
  title TEXT NOT NULL,
  pass TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'new',
  note TEXT NOT NULL DEFAULT '',
  link TEXT NOT NULL DEFAULT '',
  duplicate_of INTEGER REFERENCES findings,
  flaky INTEGER NOT NULL DEFAULT 0,
  hits INTEGER NOT NULL DEFAULT 0,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  first_run TEXT NOT NULL,
  llvm TEXT NOT NULL,
  cpu TEXT NOT NULL,
  level INTEGER NOT NULL,
  selector TEXT NOT NULL,
  reduced INTEGER NOT NULL,
  instructions INTEGER NOT NULL,
  reduce_seconds REAL NOT NULL,
  case_text TEXT NOT NULL,
  evidence TEXT NOT NULL,
  listing TEXT NOT NULL,
  original_text TEXT NOT NULL
);
INSERT INTO findings VALUES(1,'wrong-code|value|si-peephole-sdwa|a sign-extending SDWA operand','wrong-code|value|si-peephole-sdwa|a sign-extending SDWA operand','wrong-code','value','high','a wrong value is computed, with a sign-extending SDWA operand','si-peephole-sdwa','reported','kept for the migration test','https://example.org/1',NULL,0,1,'2026-12-25 15:36:56.252','2026-12-25 15:36:56.253','54520bd0c85f0d0e','22.1.8','gfx90a',2,'dag',1,5,0.44412949800062051508,replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s\n; gcnfuzz-seed: 4\ndefine void @k(i16 %half, i32 %w, ptr addrspace(1) %dst) {\n  n.0:\n  %top = ashr i16 %half, 8\n  %wide = zext i16 %top to i32\n  %res = add i32 %wide, %w\n  store i32 %res, ptr addrspace(1) %dst\n  ret void\n}\n\n','\n',char(10)),'{"kind":"wrong-code","severity":"high","rule":"value","detail":"","title":"a wrong value is computed","function":"k","pass":"","explanation":"at %dst + 65792, after `store i32 %res, ptr addrspace(1) %dst`","expected":"0xffa2","actual":"0xffffffa2","inputs":"%half = 0xa1a1\n%w = 0x1\n","log":"","lane":1,"data_set":0,"at_fault":[{"line":9,"text":"v_add_u32_sdwa v0, sext(v0), v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:DWORD"},{"line":10,"text":"global_store_dword v[2:3], v0, off"}]}',replace('	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"\n	.amdhsa_code_object_version 6\n	.text\n	.globl	k\n	.p2align	2\n	.type	k,@function\nk:\n	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n	v_add_u32_sdwa v0, sext(v0), v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:DWORD\n	global_store_dword v[2:3], v0, off\n	s_waitcnt vmcnt(0)\n	s_setpc_b64 s[30:31]\n.Lfunc_end0:\n	.size	k, .Lfunc_end0-k\n\n	.set k.num_vgpr, 4\n	.set k.num_agpr, 0\n	.set k.numbered_sgpr, 32\n	.set k.num_named_barrier, 0\n	.set k.private_seg_size, 0\n	.set k.uses_vcc, 0\n	.set k.uses_flat_scratch, 0\n	.set k.has_dyn_sized_stack, 0\n	.set k.has_recursion, 0\n	.set k.has_indirect_call, 0\n	.p2alignl 6, 3212836864\n	.fill 256, 4, 3212836864\n	.section	.AMDGPU.gpr_maximums,"",@progbits\n	.set amdgpu.max_num_vgpr, 4\n	.set amdgpu.max_num_agpr, 0\n	.set amdgpu.max_num_sgpr, 32\n	.set amdgpu.max_num_named_barrier, 0\n	.text\n	.section	".note.GNU-stack","",@progbits\n	.amdgpu_metadata\n---\namdhsa.kernels:  []\namdhsa.target:   amdgcn-amd-amdhsa--gfx90a\namdhsa.version:\n  - 1\n  - 2\n...\n\n	.end_amdgpu_metadata\n','\n',char(10)),replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s\n; gcnfuzz-seed: 1\n; kind: wrong-code\n; fails: 15 16 17 18 19 20 21 22\n; passes:\n; witness: in[0]=0x00008000 -> right 0x00017f80, wrong 0x00007f80 (derived from the assembly; FuzzX saw the same fault on gfx950 with its own kernel)\n; what: The 16-bit arithmetic shift is merged into the 32-bit add as an SDWA sext(BYTE_1) operand, so the sign also fills bits 16..31, which the zext must leave clear.\n\ndefine amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {\n  %lane = call i32 @llvm.amdgcn.workitem.id.x()\n  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane\n  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane\n  %w = load i32, ptr addrspace(1) %src\n  %half = trunc i32 %w to i16\n  %top = ashr i16 %half, 8\n  %wide = zext i16 %top to i32\n  %res = add i32 %wide, %w\n  store i32 %res, ptr addrspace(1) %dst\n  ret void\n}\n\ndeclare i32 @llvm.amdgcn.workitem.id.x()\n','\n',char(10)));
INSERT INTO findings VALUES(2,'ordering|volatile-missing|AMDGPU DAG->DAG Pattern Instruction Selection|a volatile update does not happen, or only in part','ordering|volatile-missing|AMDGPU DAG->DAG Pattern Instruction Selection|a volatile update does not happen, or only in part','ordering','volatile-missing','high','a volatile update does not happen, or only in part','AMDGPU DAG->DAG Pattern Instruction Selection','new','','',NULL,0,1,'2026-12-25 15:36:57.428','2026-12-25 15:36:57.428','eec0db500aa506db','22.1.8','gfx900',2,'dag',1,2,0.098135114999422512482,replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s\n; gcnfuzz-seed: 24\ndefine void @touch(ptr addrspace(1) %reg) {\n  n.0:\n  %old = atomicrmw volatile or ptr addrspace(1) %reg, i32 0 syncscope("agent") monotonic, align 4\n  ret void\n}\n\n','\n',char(10)),'{"kind":"ordering","severity":"high","rule":"volatile-missing","detail":"a volatile update does not happen, or only in part","title":"a volatile update does not happen, or only in part","function":"touch","pass":"","explanation":"`%old = atomicrmw volatile or ptr addrspace(1) %reg, i32 0 syncscope(\"agent\") monotonic, align 4`, at %reg + 0","expected":"","actual":"","inputs":"[%reg + 0] = 0x1\n","log":"","lane":0,"data_set":2,"at_fault":[]}',replace('	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n	.amdhsa_code_object_version 6\n	.text\n	.globl	touch\n	.p2align	2\n	.type	touch,@function\ntouch:\n	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n	global_load_dword v0, v[0:1], off glc\n	s_waitcnt vmcnt(0)\n	s_setpc_b64 s[30:31]\n.Lfunc_end0:\n	.size	touch, .Lfunc_end0-touch\n\n	.set touch.num_vgpr, 2\n	.set touch.num_agpr, 0\n	.set touch.numbered_sgpr, 32\n	.set touch.num_named_barrier, 0\n	.set touch.private_seg_size, 0\n	.set touch.uses_vcc, 0\n	.set touch.uses_flat_scratch, 0\n	.set touch.has_dyn_sized_stack, 0\n	.set touch.has_recursion, 0\n	.set touch.has_indirect_call, 0\n	.section	.AMDGPU.gpr_maximums,"",@progbits\n	.set amdgpu.max_num_vgpr, 2\n	.set amdgpu.max_num_agpr, 0\n	.set amdgpu.max_num_sgpr, 32\n	.set amdgpu.max_num_named_barrier, 0\n	.text\n	.section	".note.GNU-stack","",@progbits\n	.amdgpu_metadata\n---\namdhsa.kernels:  []\namdhsa.target:   amdgcn-amd-amdhsa--gfx900\namdhsa.version:\n  - 1\n  - 2\n...\n\n	.end_amdgpu_metadata\n','\n',char(10)),replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s\n; gcnfuzz-seed: 1\n; kind: ordering\n; fails: 17 18 19 20 21 22\n; passes: 15 16\n; what: A volatile `atomicrmw or ..., 0` is emitted as `global_load_dword ... glc` with no global_atomic_or, so the volatile write is gone.\n\ndefine i32 @touch(ptr addrspace(1) %reg) {\n  %old = atomicrmw volatile or ptr addrspace(1) %reg, i32 0 syncscope("agent") monotonic, align 4\n  ret i32 %old\n}\n','\n',char(10)));
INSERT INTO findings VALUES(3,'fatal-error|fatal-error|Legalizer|unable to legalize G_ZEXTLOAD of over 64 bits','fatal-error|fatal-error|Legalizer|unable to legalize G_ZEXTLOAD of over 64 bits','fatal-error','fatal-error','low','unable to legalize G_ZEXTLOAD of over 64 bits','Legalizer','new','','',NULL,0,1,'2026-12-25 15:36:58.449','2026-12-25 15:36:58.449','814224f649cd3b80','22.1.8','gfx900',2,'global',0,3,0.0,replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s\n; gcnfuzz-seed: 1\ndefine i128 @get(ptr addrspace(1) %p) {\n  n.0:\n  %v = load i64, ptr addrspace(1) %p, align 8\n  %w = zext i64 %v to i128\n  ret i128 %w\n}\n\n','\n',char(10)),'{"kind":"fatal-error","severity":"low","rule":"fatal-error","detail":"unable to legalize G_ZEXTLOAD of over 64 bits","title":"unable to legalize G_ZEXTLOAD of over 64 bits","function":"get","pass":"Legalizer","explanation":"","expected":"","actual":"","inputs":"","log":"LLVM ERROR: unable to legalize instruction: %12:_(s128) = G_ZEXTLOAD %0:_(p1) :: (load (s64) from %ir.p, addrspace 1) (in function: get)\nStack dump:\n0.\tRunning pass ''CallGraph Pass Manager'' on module ''<stdin>''.\n1.\tRunning pass ''Legalizer'' on function ''@get''\n#0 0x7f641bbf9a06 llvm::report_fatal_error(llvm::Twine const&, bool) (libLLVM.so.22.1+0x4df9a06)\n#1 0x7f641bbf9bd8 llvm::reportFatalUsageError(llvm::Twine const&) (libLLVM.so.22.1+0x4df9bd8)\n#2 0x7f641c8481a4 (libLLVM.so.22.1+0x5a481a4)\n#3 0x7f641c8484ac llvm::reportGISelFailure(llvm::MachineFunction&, llvm::MachineOptimizationRemarkEmitter&, char const*, llvm::StringRef, llvm::MachineInstr const&) (libLLVM.so.22.1+0x5a484ac)\n#4 0x7f641c7e818b llvm::Legalizer::runOnMachineFunction(llvm::MachineFunction&) (libLLVM.so.22.1+0x59e818b)\n#5 0x7f641c110359 llvm::MachineFunctionPass::runOnFunction(llvm::Function&) (libLLVM.so.22.1+0x5310359)","lane":null,"data_set":0,"at_fault":[]}','',replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s\n; gcnfuzz-seed: 1\n; kind: fatal-error\n; fails: 15 16 17 18 19 20 21 22\n; passes:\n; what: A 64-bit load and its extension to i128 are fused into a G_ZEXTLOAD that the legalizer cannot narrow: "unable to legalize instruction". The upstream fix describes the same generic gap on RISC-V and MIPS.\n\ndefine i128 @get(ptr addrspace(1) %p) {\n  %v = load i64, ptr addrspace(1) %p, align 8\n  %w = zext i64 %v to i128\n  ret i128 %w\n}\n','\n',char(10)));
CREATE TABLE hits (
  finding INTEGER NOT NULL REFERENCES findings,
  run TEXT NOT NULL,
  day TEXT NOT NULL,
  cpu TEXT NOT NULL,
  level INTEGER NOT NULL,
  selector TEXT NOT NULL,
  llvm TEXT NOT NULL,
  count INTEGER NOT NULL,
  last_time TEXT NOT NULL,
  PRIMARY KEY (finding, cpu, level, selector, run, day)
) WITHOUT ROWID;
INSERT INTO hits VALUES(1,'54520bd0c85f0d0e','2026-12-25','gfx90a',2,'dag','22.1.8',1,'2026-12-25 15:36:56.253');
INSERT INTO hits VALUES(2,'eec0db500aa506db','2026-12-25','gfx900',2,'dag','22.1.8',1,'2026-12-25 15:36:57.428');
INSERT INTO hits VALUES(3,'814224f649cd3b80','2026-12-25','gfx900',2,'global','22.1.8',1,'2026-12-25 15:36:58.449');
CREATE TABLE marks (
  finding INTEGER NOT NULL REFERENCES findings,
  time TEXT NOT NULL,
  state TEXT NOT NULL,
  note TEXT NOT NULL,
  link TEXT NOT NULL,
  duplicate_key TEXT NOT NULL,
  llvm TEXT NOT NULL,
  PRIMARY KEY (finding, time, state, note, link, duplicate_key)
) WITHOUT ROWID;
INSERT INTO marks VALUES(1,'2026-12-25 15:36:58.680','reported','kept for the migration test','https://example.org/1','','');
CREATE TABLE examples (
  finding INTEGER NOT NULL REFERENCES findings,
  pattern TEXT NOT NULL,
  agreed INTEGER NOT NULL,
  disagreed INTEGER NOT NULL,
  case_text TEXT NOT NULL,
  PRIMARY KEY (finding, pattern)
);
INSERT INTO examples VALUES(1,'add ashr i16 isel:dag rule:value: with:sdwa zext',0,0,replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s\n; gcnfuzz-seed: 4\ndefine void @k(i16 %half, i32 %w, ptr addrspace(1) %dst) {\n  n.0:\n  %top = ashr i16 %half, 8\n  %wide = zext i16 %top to i32\n  %res = add i32 %wide, %w\n  store i32 %res, ptr addrspace(1) %dst\n  ret void\n}\n\n','\n',char(10)));
INSERT INTO examples VALUES(2,'isel:dag rule:volatile-missing:a-volatile-update-does-not-happen,-or-only-in-part',0,0,replace('; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s\n; gcnfuzz-seed: 24\ndefine void @touch(ptr addrspace(1) %reg) {\n  n.0:\n  %old = atomicrmw volatile or ptr addrspace(1) %reg, i32 0 syncscope("agent") monotonic, align 4\n  ret void\n}\n\n','\n',char(10)));
CREATE TABLE affects (
  finding INTEGER NOT NULL REFERENCES findings,
  cpu TEXT NOT NULL,
  level INTEGER NOT NULL,
  selector TEXT NOT NULL,
  result TEXT NOT NULL,
  PRIMARY KEY (finding, cpu, level, selector)
) WITHOUT ROWID;
CREATE TABLE releases (
  finding INTEGER NOT NULL REFERENCES findings,
  llvm TEXT NOT NULL,
  time TEXT NOT NULL,
  result TEXT NOT NULL,
  PRIMARY KEY (finding, llvm)
) WITHOUT ROWID;
INSERT INTO releases VALUES(1,'22.1.8','2026-12-25 15:36:58.994','affected');
INSERT INTO releases VALUES(2,'22.1.8','2026-12-25 15:36:59.094','affected');
INSERT INTO releases VALUES(3,'22.1.8','2026-12-25 15:36:59.160','affected');
CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  started TEXT NOT NULL,
  llvm TEXT NOT NULL,
  engine TEXT NOT NULL,
  seed INTEGER NOT NULL,
  jobs INTEGER NOT NULL
);
INSERT INTO runs VALUES('54520bd0c85f0d0e','2026-12-25 15:36:54.824','22.1.8','standalone',0,1);
INSERT INTO runs VALUES('eec0db500aa506db','2026-12-25 15:36:56.776','22.1.8','standalone',0,1);
INSERT INTO runs VALUES('814224f649cd3b80','2026-12-25 15:36:58.116','22.1.8','standalone',0,1);
CREATE TABLE progress (
  run TEXT NOT NULL REFERENCES runs,
  seconds REAL NOT NULL,
  cases INTEGER NOT NULL,
  inconclusive INTEGER NOT NULL,
  blocks INTEGER NOT NULL,
  findings INTEGER NOT NULL,
  PRIMARY KEY (run, seconds)
) WITHOUT ROWID;
CREATE TABLE inconclusive (
  run TEXT NOT NULL REFERENCES runs,
  reason TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (run, reason)
) WITHOUT ROWID;
CREATE TABLE generations (
  run TEXT NOT NULL REFERENCES runs,
  generation TEXT NOT NULL,
  cases INTEGER NOT NULL,
  inconclusive INTEGER NOT NULL,
  PRIMARY KEY (run, generation)
) WITHOUT ROWID;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('findings',3);
CREATE INDEX findings_by_first_key ON findings (first_key);
CREATE VIEW summary AS
  SELECT id, kind, severity, state, hits, title, pass, rule, key, flaky, reduced, instructions,
         llvm, cpu, level, selector, first_seen, last_seen, note, link, duplicate_of
  FROM findings;
CREATE VIEW new_since_last_run AS
  SELECT * FROM summary WHERE first_seen >= (SELECT max(started) FROM runs);
CREATE VIEW regressions AS
  SELECT * FROM summary WHERE state = 'regressed';
CREATE VIEW by_pass AS
  SELECT pass, count(*) AS findings, sum(hits) AS hits FROM findings GROUP BY pass ORDER BY findings DESC, pass;
CREATE VIEW hits_per_day AS
  SELECT day, sum(count) AS hits, count(DISTINCT finding) AS findings FROM hits GROUP BY day ORDER BY day;
CREATE VIEW by_generation AS
  SELECT generation, sum(cases) AS cases, round(100.0 * sum(inconclusive) / sum(cases), 2) AS percent_inconclusive
  FROM generations GROUP BY generation;
COMMIT;
