#include "backend/worker/probes.h"

#include "backend/coverage.h"
#include "backend/worker/library.h"
#include "backend/worker/sancov.h"

#include <Zydis/Zydis.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static Mailbox *mailbox;
static ZydisDecoder decoder;

// ---- Block coverage -----------------------------------------------------------------------------------

static CoverageHeader *coverage;
static atomic_uchar *planted; // one bit for each byte of code: a probe is planted at most once

// The sorted table of .eh_frame_hdr, in the one encoding that linkers write.
typedef struct {
  uint8_t version, frame_encoding, count_encoding, table_encoding;
  int32_t frames;
  uint32_t count;
  struct {
    int32_t function, description;
  } rows[];
} FrameIndex;

static const FrameIndex *frame_index(void) { return (const void *)library.frame_index; }

static size_t function_start(size_t row) {
  if (row >= frame_index()->count) return library.text_size;
  return MIN((size_t)(library.frame_index + frame_index()->rows[row].function - library.text),
             library.text_size);
}

static void plant(size_t offset) {
  unsigned char bit = (unsigned char)(1 << offset % 8);
  if (!(atomic_fetch_or(&planted[offset / 8], bit) & bit)) library.text[offset] = COVERAGE_PROBE;
}

// Planting a function's blocks only when it is first entered keeps set-up short.
static void plant_blocks_if_entry(size_t start) {
  size_t low = 0, high = frame_index()->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (function_start(middle) <= start)
      low = middle + 1;
    else
      high = middle;
  }
  if (!low || function_start(low - 1) != start) return;
  // A probe that was rewound is met again and again, and decoding costs far more than the trap.
  if (low < COVERAGE_FUNCTIONS && __atomic_exchange_n(&coverage->is_planted[low], true, __ATOMIC_RELAXED))
    return;
  size_t end = function_start(low);
  ZydisDecodedInstruction decoded;
  for (size_t next = start; next < end;) {
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, library.pristine_text + next, end - next,
                                                  &decoded)))
      return;
    next += decoded.length;
    if (decoded.meta.category != ZYDIS_CATEGORY_COND_BR && decoded.meta.category != ZYDIS_CATEGORY_UNCOND_BR)
      continue;
    size_t target = next + (size_t)decoded.raw.imm[0].value.s;
    if (decoded.raw.imm[0].is_relative && target > start && target < end) plant(target);
    if (next < end) plant(next);
  }
}

static void count_block(size_t offset) {
  plant_blocks_if_entry(offset);
  // Another job's worker may have trapped here at the same moment; only one of them counts it.
  if (__atomic_exchange_n(&library.text[offset], library.pristine_text[offset], __ATOMIC_RELAXED) !=
      COVERAGE_PROBE)
    return;
  unsigned number = coverage->counts.blocks++;
  if (number < COVERAGE_JOURNAL_SIZE) coverage->journal[number] = (uint32_t)offset;
  mailbox->new_blocks++;
  if (mailbox->fired_count < MAILBOX_PROBES) mailbox->fired[mailbox->fired_count++] = (uint32_t)offset;
}

static bool map_coverage(int file, Error *problem) {
  size_t text_offset = coverage_text_offset(library.text_size);
  CoverageHeader *header = mmap(NULL, text_offset, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (header == MAP_FAILED) return FAIL(problem, "the map cannot be shared: %s", strerror(errno));
  bool is_first = !header->counts.text_size;
  if (!is_first && header->counts.text_size != library.text_size)
    return FAIL(problem, "the library has changed");
  if (is_first &&
      (ftruncate(file, (off_t)(text_offset + library.text_size)) ||
       pwrite(file, library.text, library.text_size, (off_t)text_offset) != (ssize_t)library.text_size))
    return FAIL(problem, "the library's code cannot be copied: %s", strerror(errno));
  // Mapped elsewhere first, so that a refusal leaves the library's own code in place.
  void *text =
      mmap(NULL, library.text_size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_SHARED, file, (off_t)text_offset);
  if (text == MAP_FAILED || mremap(text, library.text_size, library.text_size, MREMAP_MAYMOVE | MREMAP_FIXED,
                                   library.text) == MAP_FAILED)
    return FAIL(problem, "this host allows no writable code: %s", strerror(errno));
  coverage = header;
  planted = (atomic_uchar *)header + COVERAGE_HEADER_SIZE;
  for (size_t row = 0; is_first && row < frame_index()->count; row++)
    if (function_start(row) < library.text_size) plant(function_start(row));
  header->counts.text_size = library.text_size;
  return true;
}

static void install_coverage(int file, Error *problem) {
  if (!library.frame_index || memcmp(library.frame_index, "\x01\x1b\x03\x3b", 4) != 0) {
    error_set(problem, "the library has no usable table of its functions");
    return;
  }
  // A record lock belongs to a process, so it works on a descriptor that all jobs inherited.
  TEMP_FAILURE_RETRY(fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK}));
  map_coverage(file, problem);
  fcntl(file, F_SETLK, &(struct flock){.l_type = F_UNLCK});
}

// ---- The DAG probe ------------------------------------------------------------------------------------

typedef void Combine(void *dag, int level, void *alias_analysis, int optimisation_level);

static uint8_t *combine_entry;
static Combine *combine_original; // its first instruction, copied, and a jump to the second
static void (*dump_dag)(const void *dag, bool sorted);
static bool capturing, dumping;

// Stands in for libc's: LLVM prints a DAG to standard error a word at a time, which as system calls would
// cost more than the compilation.
ssize_t write(int fd, const void *buf, size_t n) {
  if (!dumping || fd != STDERR_FILENO) return syscall(SYS_write, fd, buf, n);
  size_t taken = MIN(n, sizeof mailbox->dags - mailbox->dags_size);
  memcpy(mailbox->dags + mailbox->dags_size, buf, taken);
  mailbox->dags_size += taken;
  return (ssize_t)n;
}

static void combine_hook(void *dag, int level, void *alias_analysis, int optimisation_level) {
  enum { AS_BUILT = 0, AFTER_LEGALISATION = 3 };
  if (level == AS_BUILT || level == AFTER_LEGALISATION) {
    char header[32];
    dumping = true;
    write(STDERR_FILENO, header, (size_t)snprintf(header, sizeof header, DAG_HEADER "%d\n", level));
    dump_dag(dag, false);
    dumping = false;
  }
  combine_original(dag, level, alias_analysis, optimisation_level);
}

static bool install_dag_probe(Error *problem) {
  uint8_t *entry = library_find_function("_ZN4llvm12SelectionDAG7CombineE");
  dump_dag = (__typeof__(dump_dag))library_find_function("_ZNK4llvm12SelectionDAG4dumpE");
  if (!entry || !dump_dag) return FAIL(problem, "this libLLVM does not export SelectionDAG::dump");
  size_t offset = (size_t)(entry - library.text), page = (size_t)getpagesize();
  ZydisDecodedInstruction first;
  if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, library.pristine_text + offset,
                                                ZYDIS_MAX_INSTRUCTION_LENGTH, &first)) ||
      first.attributes & ZYDIS_ATTRIB_IS_RELATIVE)
    return FAIL(problem, "SelectionDAG::Combine starts with an instruction that cannot be moved");
  int everything = PROT_READ | PROT_WRITE | PROT_EXEC;
  uint8_t *stub = mmap(NULL, page, everything, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stub == MAP_FAILED || mprotect(library.text + offset / page * page, page, everything))
    return FAIL(problem, "this host allows no writable code: %s", strerror(errno));
  static const uint8_t jump_to_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
  const uint8_t *second = entry + first.length;
  uint8_t *end = mempcpy(stub, library.pristine_text + offset, first.length);
  memcpy(mempcpy(end, jump_to_next_word, sizeof jump_to_next_word), (const void *)&second, sizeof second);
  combine_original = (Combine *)stub;
  combine_entry = entry;
  if (coverage) plant_blocks_if_entry(offset);
  *entry = COVERAGE_PROBE;
  return true;
}

void probes_capture_dags(bool capture) { capturing = capture; }

// ---- The trap -----------------------------------------------------------------------------------------

// These stand in for libc's. LLVM blocks every signal while it closes a file, and a blocked trap is fatal.
int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask) {
  sigset_t allowed;
  if (newmask) {
    allowed = *newmask;
    if (how != SIG_UNBLOCK) sigdelset(&allowed, SIGTRAP);
  }
  return syscall(SYS_rt_sigprocmask, how, newmask ? &allowed : NULL, oldmask, _NSIG / 8) ? errno : 0;
}

int sigprocmask(int how, const sigset_t *set, sigset_t *oset) {
  return pthread_sigmask(how, set, oset) ? -1 : 0;
}

#ifdef __x86_64__
static const bool host_is_supported = true;

static void on_trap(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  greg_t *pc = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  uint8_t *probe = (uint8_t *)*pc - 1;
  size_t offset = (size_t)(probe - library.text);
  if (probe == combine_entry) {
    *pc = (greg_t)(capturing ? combine_hook : combine_original);
  } else if (coverage && offset < library.text_size && library.pristine_text[offset] != COVERAGE_PROBE) {
    count_block(offset);
    *pc = (greg_t)probe;
  } else {
    abort(); // LLVM's own trap: a crash like any other
  }
}

void probes_claim_signal(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
}
#else
static const bool host_is_supported = false;

void probes_claim_signal(void) {}
#endif

void probes_install(Mailbox *shared, int coverage_file) {
  mailbox = shared;
  const char *refusal = !host_is_supported            ? "probes need an x86-64 host"
                        : getenv("GCNFUZZ_NO_PROBES") ? "GCNFUZZ_NO_PROBES is set"
                                                      : NULL;
  // A library that counts for itself needs no probes for that.
  bool counts_itself = sancov_is_present();
  if (counts_itself && coverage_file) sancov_install(coverage_file, &mailbox->coverage_problem);
  if (refusal) {
    error_set(&mailbox->dag_problem, "%s", refusal);
    if (!counts_itself) mailbox->coverage_problem = mailbox->dag_problem;
    return;
  }
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  probes_claim_signal();
  if (coverage_file && !counts_itself) install_coverage(coverage_file, &mailbox->coverage_problem);
  install_dag_probe(&mailbox->dag_problem);
}
