/* cli/accept.c: plumbline accept. */
#include "batch/baselines/accept.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/messages.h"
#include "reports/terminal.h"
#include "reports/text/wording.h"

static const char *user_name(arena *a)
{
    const char *name = getenv("USER");
    if (name && *name) return name;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_name : wording_format(a, "user %lu", (unsigned long)getuid());
}

static verdict print_outcomes(arena *a, const accept_outcomes *outcomes, const char *baseline, bool quiet)
{
    static const char *const deeds[] = {"accepted", "retired", "refused"};
    size_t with[COUNT_OF(deeds)] = {0};
    verdict worst = outcomes->count ? VERDICT_PASS : VERDICT_UNPROVEN;
    for (size_t i = 0; i < outcomes->count; i++) {
        with[outcomes->items[i].deed]++;
        worst = verdict_worst(worst, outcomes->items[i].verdict);
    }
    word_list parts = {0};
    for (size_t k = 0; k < COUNT_OF(deeds); k++)
        if (with[k] || k == ACCEPT_WRITTEN) word_list_add(a, &parts, wording_format(a, "%zu %s", with[k], deeds[k]));
    terminal_print_outcome(stdout, worst,
                           wording_format(a, "Baselines in %s: %s.", baseline, word_list_text(a, parts)));
    for (size_t i = 0; i < outcomes->count; i++) {
        const accept_outcome *one = &outcomes->items[i];
        if (!quiet || one->deed == ACCEPT_REFUSED)
            terminal_print_item(stdout, one->verdict, deeds[one->deed], one->name, one->remark);
    }
    return worst;
}

static int accept_results(cli_arguments *arguments)
{
    if (!arguments->baseline) return cli_wrong_usage("accept", "accept needs a folder to write to; add --baseline DIR");
    if (!arguments->reason || !arguments->reason[strspn(arguments->reason, " \t\n")])
        return cli_wrong_usage("accept", "say why these results are right; add --reason TEXT");
    arena *a = &arguments->arena;
    const accept_request request = {.run = arguments->operands.items[0],
                                    .names = arguments->operands.items + 1,
                                    .name_count = arguments->operands.count - 1,
                                    .baseline = arguments->baseline,
                                    .by = arguments->by ? arguments->by : user_name(a),
                                    .reason = arguments->reason};
    accept_outcomes outcomes = {0};
    diag d = {0};
    if (cli_conclude(accept_run(a, &request, &outcomes, &d), &d, arguments->quiet)) return CLI_EXIT_ERROR;
    return verdict_exit_code(print_outcomes(a, &outcomes, request.baseline, arguments->quiet));
}

static const cli_option options[] = {
    {"baseline", 0, "DIR", CLI_TEXT, CLI_FIELD(baseline), "The folder of baselines, with a file for each model"},
    {"reason", 0, "TEXT", CLI_TEXT, CLI_FIELD(reason), "Why these results are right; every later note quotes it"},
    {"by", 0, "NAME", CLI_TEXT, CLI_FIELD(by), "Who accepts them (default: your login name)"},
    {0},
};

const cli_command cli_accept = {
    .name = "accept",
    .usage = "DIR [NAME...] --baseline DIR --reason TEXT",
    .summary = "Make the results of a verify run the baseline",
    .description = "Takes the run that verify -o wrote into DIR: all its models, or those with the given NAMEs, which "
                   "may be folders of models too. Each baseline records who accepted it, when and why, and the hashes "
                   "of the model and its data files.\n\n"
                   "A model that failed a check of physics, or did not run, is refused and keeps its old baseline. The "
                   "baseline of a model that has gone is retired.",
    .fewest_operands = 1,
    .most_operands = CLI_MANY,
    .groups = {options, cli_quiet_options},
    .run = accept_results,
};
