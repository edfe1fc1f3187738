// Generating is cheap and compiling is not, so of many samples only those with a word that is still in doubt
// are tried. The refused words are the fewest that explain every failure.
#include "fuzz/acceptance.h"

#include "backend/target_id.h"
#include "fuzz/gen/config.h"
#include "fuzz/gen/gen.h"
#include "fuzz/gen/mutate.h"
#include "support/map.h"
#include "support/text.h"

#include <ctype.h>

enum { CONFIG_SAMPLES = 20000, PROGRAM_SAMPLES = 1500, TRIES_FOR_A_WORD = 4, LEAST_PERCENT_LEFT = 2 };

// ---- Words --------------------------------------------------------------------------------------------

static void add_config_words(Arena *arena, const Config *config, StringList *words) {
  StringList arguments = config_arguments(arena, config);
  FOR_EACH (argument, arguments) {
    const char *list = str_after(*argument, "-mattr=");
    StringList features = text_split(arena, list ?: "", ",");
    if (!list) VEC_PUSH(arena, *words, *argument);
    FOR_EACH (feature, features) VEC_PUSH(arena, *words, arena_printf(arena, "-mattr=%s", *feature));
  }
}

// Such as i32, v2f16 or p1.
static bool is_type(const char *word) {
  if (*word == 'v') word += 1 + strspn(word + 1, "0123456789");
  size_t letters = strspn(word, "bfip");
  return letters && letters <= 2 && isdigit((unsigned char)word[letters]);
}

static size_t without_type_suffixes(const char *name, size_t length) {
  for (const char *dot; (dot = memrchr(name, '.', length)) && is_type(dot + 1);)
    length = (size_t)(dot - name);
  return length;
}

// Keywords, intrinsics, kinds of metadata and names of attributes; no names of the program's own.
static void add_program_words(Arena *arena, const char *text, StringList *words) {
  static const char word_characters[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-%@!";
  for (const char *at = text; *at;) {
    size_t length = strspn(at, word_characters);
    bool is_keyword =
        islower((unsigned char)at[*at == '!']) && at[length] != ':' && !is_type(at) && !str_after(at, "u0x");
    if (length && (is_keyword || str_after(at, "@llvm.")))
      VEC_PUSH(arena, *words, arena_strndup(arena, at, without_type_suffixes(at, length)));
    at = *at == ';' ? strchrnul(at, '\n') : at + MAX(length, (size_t)1);
  }
}

bool acceptance_allows(Arena *arena, const Scope *scope, const Case *subject) {
  if (!scope->refused || !*scope->refused) return true;
  StringList words = {0};
  add_config_words(arena, &subject->config, &words);
  add_program_words(arena, subject->text, &words);
  FOR_EACH (word, words)
    if (str_in_list(*word, scope->refused)) return false;
  return true;
}

// ---- Trials -------------------------------------------------------------------------------------------

typedef struct {
  const char *text;
  bool is_accepted;
  unsigned failures, score;
} Word;

typedef struct {
  VEC(Word *) words; // each once
  const char *log;
  bool is_explained;
} Failure;

typedef struct {
  Arena *arena, scratch;
  Compiler *compiler;
  Map words;
  VEC(Failure) failures;
  Text refused;
} Probe;

static bool is_taken(Probe *probe, const Case *subject, Product product, const char **log) {
  Compilation compilation =
      compiler_run(probe->compiler, &probe->scratch, subject, (CompileOptions){product});
  *log = compilation.log;
  // LLVM only warns of a feature that it has dropped, but the oracles would count on it.
  return compilation.status == COMPILE_OK && !strstr(*log, "is not a recognized feature");
}

static Word *word_for(Probe *probe, const char *text) {
  Word *word = map_find(&probe->words, text);
  if (word) return word;
  word = ARENA_NEW(probe->arena, Word, 1);
  word->text = arena_strdup(probe->arena, text);
  map_set(probe->arena, &probe->words, word->text, word);
  return word;
}

static void try_sample(Probe *probe, const Case *sample, StringList texts, Product product) {
  bool has_doubt = false;
  FOR_EACH (text, texts) {
    const Word *word = word_for(probe, *text);
    has_doubt |= !word->is_accepted && word->failures < TRIES_FOR_A_WORD;
  }
  if (!has_doubt) return;
  Failure failure = {0};
  bool is_accepted = is_taken(probe, sample, product, &failure.log);
  Map seen = {0};
  FOR_EACH (text, texts) {
    Word *word = word_for(probe, *text);
    word->is_accepted |= is_accepted;
    if (word->is_accepted || map_find(&seen, *text)) continue;
    map_set(&probe->scratch, &seen, *text, word);
    word->failures++;
    VEC_PUSH(probe->arena, failure.words, word);
  }
  failure.log = arena_strdup(probe->arena, failure.log);
  if (!is_accepted) VEC_PUSH(probe->arena, probe->failures, failure);
}

// The word that is in the most failures, and that their messages name; or NULL when all are explained.
static Word *likeliest_cause(const Probe *probe) {
  Word *best = NULL;
  FOR_EACH (failure, probe->failures)
    FOR_EACH (word, failure->words) (*word)->score = 0;
  FOR_EACH (failure, probe->failures)
    FOR_EACH (word, failure->words) {
      if (failure->is_explained || (*word)->is_accepted) continue;
      (*word)->score += 2 + (strstr(failure->log, (*word)->text + strspn((*word)->text, "-@")) != NULL);
      if (!best || (*word)->score > best->score) best = *word;
    }
  return best;
}

static void explain_failures(Probe *probe) {
  for (const Word *cause; (cause = likeliest_cause(probe));) {
    text_printf(&probe->refused, "%s%s", probe->refused.length ? " " : "", cause->text);
    FOR_EACH (failure, probe->failures)
      FOR_EACH (word, failure->words) failure->is_explained |= *word == cause;
  }
  probe->failures.count = 0;
}

// ---- Samples ------------------------------------------------------------------------------------------

static Case small_case(Config config, const char *text) {
  return (Case){config, FORMAT_IR, text, strlen(text)};
}

static void try_configurations(Probe *probe, const Scope *scope) {
  Rng rng = {1};
  for (int i = 0; i < CONFIG_SAMPLES; i++, arena_reset(&probe->scratch)) {
    InputHeader header = gen_random_header(scope, &rng);
    Case sample = small_case(gen_config(&probe->scratch, scope, &header),
                             "define amdgpu_kernel void @k() { ret void }\n");
    StringList words = {0};
    sample = target_id_for_release(&probe->scratch, &sample, scope->release);
    add_config_words(&probe->scratch, &sample.config, &words);
    try_sample(probe, &sample, words, PRODUCT_LISTING);
  }
  explain_failures(probe);
}

static Case sample_program(Arena *arena, const Scope *scope, uint64_t number) {
  uint8_t input[sizeof(InputHeader) + MAX_RECORDS * sizeof(Record)];
  arena_reset(arena);
  return gen_case(arena, scope, input,
                  mutate_fresh(&(Mutator){.scope = scope, .rng = {number}}, input, sizeof input));
}

// They are only read and verified: what fails later is a finding.
static void try_programs(Probe *probe, const Scope *scope) {
  for (int i = 0; i < PROGRAM_SAMPLES; i++) {
    Case sample = sample_program(&probe->scratch, scope, (uint64_t)i);
    if (!acceptance_allows(&probe->scratch, scope, &sample)) continue;
    StringList words = {0};
    add_program_words(&probe->scratch, sample.text, &words);
    sample.config.options = (StringList){0};
    try_sample(probe, &sample, words, PRODUCT_IR);
  }
  explain_failures(probe);
}

static bool leaves_enough(Arena *scratch, const Scope *scope) {
  int left = 0;
  for (int i = 0; i < PROGRAM_SAMPLES && 100 * left < LEAST_PERCENT_LEFT * PROGRAM_SAMPLES; i++) {
    Case sample = sample_program(scratch, scope, (uint64_t)i);
    left += acceptance_allows(scratch, scope, &sample);
  }
  return 100 * left >= LEAST_PERCENT_LEFT * PROGRAM_SAMPLES;
}

static bool reads_float(Probe *probe, const char *literal) {
  const char *log;
  Case sample = small_case((Config){"amdgcn-amd-amdhsa", "gfx900", ""},
                           arena_printf(&probe->scratch, "define half @f() { ret half %s }\n", literal));
  return is_taken(probe, &sample, PRODUCT_IR, &log);
}

bool acceptance_probe(Arena *arena, Compiler *compiler, Scope *scope, Error *error) {
  const CompilerInfo *info = compiler_info(compiler);
  scope->release = info->major;
  if (!scope_check(scope, error)) return false;
  if (info->major <= RELEASE_NEWEST_KNOWN) return true;
  Probe probe = {arena, .compiler = compiler, .refused.arena = arena};
  scope->lacks_old_floats = !reads_float(&probe, "0xH3C01") && reads_float(&probe, "f0x3C01");
  try_configurations(&probe, scope);
  scope->refused = arena_strdup(arena, text_string(&probe.refused));
  try_programs(&probe, scope);
  scope->refused = text_string(&probe.refused);
  bool is_usable = probe.refused.length < SCOPE_REFUSED_SIZE && leaves_enough(&probe.scratch, scope);
  arena_free(&probe.scratch);
  return is_usable ||
         FAIL(error, "LLVM %s refuses nearly all that gcnfuzz would write for it, because of: %.400s",
              info->version, scope->refused);
}
