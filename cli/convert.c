/* cli/convert.c: plumbline convert. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/yaml_output.h"
#include "cli/arguments.h"
#include "cli/messages.h"

static const char *output_path(cli_arguments *arguments)
{
    arena *a = &arguments->arena;
    const char *output = arguments->output, *beside = path_with_extension(a, arguments->operands.items[0], ".yaml");
    if (!output || !beside) return beside;
    return file_is_folder(output) || text_ends_with(output, "/") ? path_join(a, output, path_name(beside)) : output;
}

static int convert(cli_arguments *arguments)
{
    diag d = {0};
    const model_options options = cli_model_options(arguments);
    const char *path = output_path(arguments);
    const mb_status status =
        path ? yaml_output_convert(arguments->operands.items[0], &options, path, arguments->force, &d)
             : diag_no_memory(&d);
    const int code = cli_conclude(status, &d, arguments->quiet);
    if (status == MB_OK && !arguments->quiet) fprintf(stderr, "Wrote %s.\n", path);
    return code;
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT, CLI_FIELD(output),
     "The YAML file, or a folder for it (default: beside the .fds)"},
    {"force", 0, NULL, CLI_FLAG, CLI_FIELD(force), "Replace a YAML file that has been edited"},
    {0},
};

const cli_command cli_convert = {
    .name = "convert",
    .usage = "MODEL.fds [-o FILE] [--force]",
    .summary = "Convert one FreeDyn model to YAML",
    .description = "Converts a FreeDyn model to YAML, and copies its data files beside that. Whatever is not carried "
                   "over, or is read by FreeDyn otherwise than it looks, is named with its line. Nothing is run or "
                   "checked; `migrate` does that too.",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = {options, cli_profile_options, cli_import_options, cli_quiet_options},
    .overrides = true,
    .run = convert,
};
