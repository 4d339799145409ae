#include "cli/arguments.h"

#include <getopt.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

/* getopt_long gives a long option as this plus its index, and an operand as OPERAND. */
enum { OPERAND = 1, FIRST_LONG_CODE = 256 };

static void add_option(arena *a, cli_options *options, cli_option option)
{
    cli_option *added = ARENA_PUSH(a, *options);
    if (added) *added = option;
}

cli_options cli_options_of(arena *a, const cli_command *command)
{
    cli_options options = {0};
    for (size_t group = 0; group < CLI_GROUP_LIMIT && command->groups[group]; group++)
        for (const cli_option *option = command->groups[group]; option->name; option++)
            add_option(a, &options, *option);
    add_option(a, &options, (cli_option){"help", 'h', NULL, CLI_FLAG, CLI_FIELD(help), "Show this help"});
    for (size_t i = 0; command->overrides && i < mb_option_count(); i++) {
        const mb_option *option = mb_option_at(i);
        add_option(a, &options, (cli_option){option->name, 0, option->argument, CLI_OVERRIDE, 0, option->help, true});
    }
    return options;
}

static void add_word(arena *a, cli_words *words, const char *word)
{
    const char **added = ARENA_PUSH(a, *words);
    if (added) *added = word;
}

/* The position from 1 of `word` in "a|b|c"; 0 if it is not there. */
static int find_choice(const char *choices, const char *word)
{
    for (int position = 1; choices && *choices; position++) {
        const size_t length = strcspn(choices, "|");
        if (length == strlen(word) && strncmp(choices, word, length) == 0) return position;
        choices += length + (choices[length] == '|');
    }
    return 0;
}

static mb_status wrong_value(const cli_option *option, const char *value, const char *wanted, diag *d)
{
    diag_error(d, DIAG_NOWHERE, "--%s needs %s, not \"%s\"", option->name, wanted, value);
    return MB_BAD_INPUT;
}

static mb_status store(const cli_option *option, const char *value, cli_arguments *out, diag *d)
{
    void *field = (char *)out + option->offset;
    if (option->argument && !*value) return wrong_value(option, value, option->argument, d);
    switch (option->kind) {
    case CLI_FLAG: *(bool *)field = true; break;
    case CLI_TEXT: *(const char **)field = value; break;
    case CLI_TEXTS: add_word(&out->arena, field, value); break;
    case CLI_COUNT:
        if (!number_parse_integer(value, field) || *(long *)field < 1)
            return wrong_value(option, value, "a whole number from 1", d);
        break;
    case CLI_POSITIVE:
        if (!number_parse(value, field) || *(double *)field <= 0)
            return wrong_value(option, value, "a number above 0", d);
        break;
    case CLI_CHOICE:
        *(int *)field = find_choice(option->argument, value);
        if (!*(int *)field) return wrong_value(option, value, option->argument, d);
        break;
    case CLI_OVERRIDE: {
        mb_override *added = ARENA_PUSH(&out->arena, out->overrides);
        if (added) *added = (mb_override){option->name, option->argument ? value : NULL};
    }
    }
    if (option->repeated) add_word(&out->arena, &out->repeated, arena_format(&out->arena, "--%s", option->name));
    if (option->repeated && option->argument) add_word(&out->arena, &out->repeated, value);
    return MB_OK;
}

static const cli_option *find_option(const cli_options *options, int code)
{
    if (code >= FIRST_LONG_CODE) return &options->items[code - FIRST_LONG_CODE];
    for (size_t i = 0; code && i < options->count; i++)
        if (options->items[i].letter == code) return &options->items[i];
    return NULL;
}

static mb_status unknown_option(arena *a, const cli_command *command, const cli_options *options, const char *word,
                                diag *d)
{
    const char *name = arena_slice(a, word, strcspn(word, "="));
    const char **names = ARENA_NEW(a, const char *, options->count);
    if (a->failed) return diag_no_memory(d);
    for (size_t i = 0; i < options->count; i++)
        names[i] = options->items[i].name;
    const char *closest = text_closest(name + strspn(name, "-"), names, options->count);
    diag_error(d, DIAG_NOWHERE, "%s has no option %s", command->name, name);
    if (closest) diag_remedy(d, "did you mean --%s?", closest);
    return MB_BAD_INPUT;
}

/* After getopt_long has refused `word`. */
static mb_status wrong_option(arena *a, const cli_command *command, const cli_options *options, const char *word,
                              diag *d)
{
    const cli_option *option = find_option(options, optopt);
    if (!option) return unknown_option(a, command, options, word, d);
    if (option->argument)
        diag_error(d, DIAG_NOWHERE, "--%s needs a value: --%s %s", option->name, option->name, option->argument);
    else
        diag_error(d, DIAG_NOWHERE, "--%s takes no value", option->name);
    return MB_BAD_INPUT;
}

static mb_status count_operands(const cli_command *command, const cli_words *operands, diag *d)
{
    if (operands->count < command->fewest_operands)
        diag_error(d, DIAG_NOWHERE, "too few arguments");
    else if (operands->count > command->most_operands)
        diag_error(d, DIAG_NOWHERE, "\"%s\" is an argument too many", operands->items[command->most_operands]);
    else
        return MB_OK;
    diag_remedy(d, "the command reads: plumbline %s %s", command->name, command->usage);
    return MB_BAD_INPUT;
}

/* The two tables of getopt_long. The leading "-" keeps the operands in their places whatever the environment says, and
 * the ":" keeps it from printing. */
static const char *describe_for_getopt(arena *a, const cli_options *options, struct option **long_options)
{
    const char *letters = "-:";
    *long_options = ARENA_NEW(a, struct option, options->count + 1);
    for (size_t i = 0; !a->failed && i < options->count; i++) {
        const cli_option *option = &options->items[i];
        (*long_options)[i] = (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                                             FIRST_LONG_CODE + (int)i};
        if (option->letter) letters = arena_format(a, "%s%c%s", letters, option->letter, option->argument ? ":" : "");
    }
    return letters;
}

mb_status cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *out, diag *d)
{
    *out = (cli_arguments){.words = (const char *const *)argv};
    arena *a = &out->arena;
    const cli_options options = cli_options_of(a, command);
    struct option *long_options = NULL;
    const char *letters = describe_for_getopt(a, &options, &long_options);
    if (a->failed) return diag_no_memory(d);

    mb_status status = MB_OK;
    while (status == MB_OK) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, letters, long_options, NULL);
        if (code == -1) break;
        const cli_option *option = find_option(&options, code);
        if (code == OPERAND)
            add_word(a, &out->operands, optarg);
        else
            status = option ? store(option, optarg, out, d) : wrong_option(a, command, &options, word, d);
    }
    for (int i = optind; status == MB_OK && i < argc; i++) /* after "--" */
        add_word(a, &out->operands, argv[i]);
    if (a->failed) return diag_no_memory(d);
    return status == MB_OK && !out->help ? count_operands(command, &out->operands, d) : status;
}

model_options cli_model_options(const cli_arguments *arguments)
{
    static const fds_profile profiles[] = {FDS_PROFILE_MODERN, FDS_PROFILE_MODERN, FDS_PROFILE_LEGACY, FDS_PROFILE_V2};
    static const fds_reading readings[] = {FDS_READING_UNSET, FDS_READING_FREEDYN, FDS_READING_AUTHOR};
    return (model_options){.import = {.profile = profiles[arguments->profile],
                                      .reading = readings[arguments->reading],
                                      .data_paths = arguments->data_paths.items,
                                      .data_path_count = arguments->data_paths.count},
                           .overrides = arguments->overrides.items,
                           .override_count = arguments->overrides.count};
}
