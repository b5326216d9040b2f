import { CLIENTS, type UserScope } from '@pretrust/core';
import type { Outcome } from '@pretrust/core/model';
import { type Context, openContext, refuseAgents } from '@pretrust/system';
import { Argument, Command, Option } from 'commander';
import { version } from '../../../package.json';
import { updateCommand } from './commands/advisories.ts';
import { auditCommand } from './commands/audit.ts';
import { codeOwnersCommand } from './commands/code-owners.ts';
import { allowCommand, denyCommand, revokeCommand } from './commands/decide.ts';
import { decisionsCommand } from './commands/decisions.ts';
import { disarmCommand } from './commands/disarm.ts';
import { doctorCommand } from './commands/doctor.ts';
import { enforceCommand, resetCommand } from './commands/enforce.ts';
import { explainCommand } from './commands/explain.ts';
import { fleetCommand } from './commands/fleet.ts';
import { guardCommand } from './commands/guard.ts';
import { hintCommand } from './commands/hint.ts';
import { inspectCommand } from './commands/inspect.ts';
import { logCommand } from './commands/log.ts';
import { muteCommand, unmuteCommand } from './commands/mute.ts';
import { pinCommand } from './commands/pin.ts';
import { BASELINES, checkCommand, initCommand } from './commands/policy.ts';
import { exportCommand } from './commands/policy-export.ts';
import { suggestCommand } from './commands/policy-suggest.ts';
import { reviewCommand } from './commands/review.ts';
import { runCommand } from './commands/run.ts';
import { sandboxCommand } from './commands/sandbox.ts';
import { previewCommand, scanCommand } from './commands/scan.ts';
import { setupCommand } from './commands/setup.ts';
import { PATH_LINES, SHELL_SET_UP, shellInitCommand } from './commands/shell-init.ts';
import { statusCommand } from './commands/status.ts';
import { wrapCommand } from './commands/wrap.ts';
import { exitWith } from './exit.ts';
import { FLEET_FORMATS } from './formats/fleet.ts';
import { FORMATS } from './formats/index.ts';
import { repeated, withGrantOptions, withRelayOptions, withStartOptions } from './servers/options.ts';
import { COMPLETIONS, groupedHelp } from './terminal/help.ts';
import { THRESHOLDS } from './terminal/outcome.ts';
import { print, slowProgress } from './terminal/terminal.ts';

type Result = Outcome | number | Promise<Outcome | number>;

/** Turns a command's result into the exit code. */
function exiting<A extends unknown[]>(command: (...args: A) => Result): (...args: A) => Promise<void> {
  return async (...args) => exitWith(await command(...args));
}

/** Also opens the host, the store and the snapshot, with the command's `--policy` if it has one. */
function withContext<A extends unknown[]>(command: (context: Context, ...args: A) => Result) {
  return function (this: Command, ...args: A): Promise<void> {
    const context = openContext(this.opts());
    const host = process.stderr.isTTY ? { ...context.host, onProgress: slowProgress() } : context.host;
    return exiting(command)({ ...context, host }, ...args);
  };
}

const clientsWith = (...parts: (keyof UserScope)[]): string[] =>
  CLIENTS.flatMap(({ id, user }) =>
    parts.some((part) => user?.({ home: '', env: {}, platform: process.platform })[part]) ? id : [],
  );

/** The commands that loosen something, each with the options or arguments without which it does not. */
const LOOSENING: Readonly<Record<string, (command: Command) => unknown>> = {
  allow: () => true,
  review: () => true,
  revoke: () => true,
  reset: () => true,
  wrap: () => true,
  sandbox: (command) => command.opts().remember,
  'advisories update': (command) => command.opts().from && !command.opts().out,
  mute: ({ args }) => args[0],
  disarm: (command) => command.opts().undo,
  inspect: (command) => command.opts().accept ?? command.opts().acceptFlagged ?? process.stdin.isTTY,
};

const formatOption = (): Option =>
  new Option('--format <format>', 'how to print the report').choices(Object.keys(FORMATS)).default('text');
const textOrJson = (): Option =>
  new Option('--format <format>', 'how to print the report').choices(['text', 'json']).default('text');
const failOnOption = (): Option =>
  new Option('--fail-on <level>', 'what makes the exit code 1 (default: warning)').choices(THRESHOLDS);
const policyOption = (): Option =>
  new Option('--policy <file>', 'also obey this policy; repeatable').argParser(repeated);

const withReportOptions = (command: Command): Command =>
  command
    .addOption(formatOption())
    .addOption(failOnOption())
    .option('--rev <ref>', 'scan this branch, tag or commit without checking it out')
    .option('--base-rev <ref>', 'report only what is new or changed since this commit')
    .addOption(policyOption())
    .option('--repository <name>', "in CI, the repository's name, for a policy's rules that are limited to some")
    .option(
      '--advisories <path>',
      'also check packages against these OSV records, a folder or a zip; repeatable',
      repeated,
    )
    .option('--verbose', 'list every launch in every file, with its notes and all of its clients');

export function program(): Command {
  const root = new Command('pretrust')
    .description('See what a folder would run on your machine before you trust it.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ formatHelp: groupedHelp })
    .hook('preAction', (_, action) => {
      const name = action.parent?.parent ? `${action.parent.name()} ${action.name()}` : action.name();
      if (LOOSENING[name]?.(action)) refuseAgents(name);
    });
  const command = (name: string, description: string, parent = root): Command =>
    parent.command(name).description(description);
  command('setup', 'protect your terminals, agents and editor in one step; "reset" undoes it')
    .option('-y, --yes', 'do not ask')
    .action(withContext(setupCommand));
  command('doctor', 'test whether each agent and editor is protected; exits with 1 unless all are')
    .addOption(textOrJson())
    .action(withContext(doctorCommand));
  root.command('hint', { hidden: true }).action(withContext(hintCommand));
  withReportOptions(command('scan', 'report what a folder, commit, archive or config declares; runs none of it'))
    .argument(
      '[path...]',
      'folders, config files, .zip, .tar and .tar.gz files, or - for a piped tar (default: the current folder)',
    )
    .addOption(
      new Option('--base <dir>', 'report only what is new or changed since this checkout').conflicts('baseRev'),
    )
    .action(withContext(scanCommand));
  withReportOptions(command('preview', 'report what a remote repository declares, with nothing checked out'))
    .argument('<url>', 'a git URL, or the address of a pull request')
    .action(withContext(previewCommand));
  withGrantOptions(command('sandbox', 'run a command, an agent or a shell that can change only this project'))
    .usage('[options] [-- <command> [args...]]')
    .option('--remember', 'keep these grants for this folder')
    .option('--forget', 'drop the grants that were kept for this folder')
    .argument('[command...]', 'by default, your shell')
    .passThroughOptions()
    .action(withContext(sandboxCommand));
  command('status', 'say in a few lines what this folder declares and what you have decided')
    .argument('[dir]', 'the folder (default: the current one)')
    .action(withContext(statusCommand));
  command('review', 'decide on each server in the terminal; Enter refuses')
    .argument('[dir]', 'the folder (default: the current one)')
    .option('--all', 'also ask about hooks, helpers, tasks and what you refused')
    .action(withContext(reviewCommand));
  command('allow', 'allow a launch or setting in the current folder')
    .argument('<name>', 'its name or id')
    .requiredOption('--digest <digest>', 'the digest that you reviewed, from "scan --format json"')
    .option('--while-editing', 'keep the approval through your own edits to the files that it runs')
    .addOption(
      new Option(
        '--follow <ref>',
        'keep it through those, and through what comes from a branch such as origin/main',
      ).conflicts('whileEditing'),
    )
    .action(withContext(allowCommand));
  command('deny', 'refuse a launch in the current folder')
    .argument('<name>', 'its name or id')
    .action(withContext(denyCommand));
  command('revoke', 'forget a decision in the current folder, or every approval of a package')
    .argument('[name]', 'its name or id')
    .option('--package <package>', 'the approvals of this package, such as npm:docs-mcp')
    .option('--everywhere', 'with --package: in every folder')
    .action(withContext(revokeCommand));
  command('decisions', 'list every decision on this machine, with its folder, package and date')
    .addOption(textOrJson())
    .option('--package <package>', 'only those on this package, such as npm:docs-mcp')
    .action(withContext(decisionsCommand));
  command('log', 'list what was refused, stopped or carried, with its folder and time')
    .addOption(textOrJson())
    .action(withContext(logCommand));
  command(
    'update',
    "fetch OSV's public export, and keep an index of it for every scan",
    command('advisories', 'keep a list of known-malicious packages'),
  )
    .option('--from <source>', 'read this URL, zip or folder of OSV records instead; repeatable', repeated)
    .option('--out <file>', 'write the index here and not to your store, for a policy to name')
    .action(withContext(updateCommand));
  command('pin', "rewrite a launch's unpinned packages to exact versions, and its images to digests")
    .argument('<name>', 'its name or id')
    .option('--allow-registry <host>', 'agree to ask this image registry; repeatable', repeated)
    .action(withContext(pinCommand));
  command('guard', 'run an agent only if everything that it would start from here is allowed')
    .usage('[options] -- <command> [args...]')
    .option('--ask', 'on a terminal, first ask about what is undecided')
    .option('--skip-refused', 'start the agent with the refused launches switched off, and the rest in force')
    .addOption(new Option('--shim', 'look for the agent past the shims and outside the folder').hideHelp())
    .addOption(policyOption())
    .argument('<command>')
    .argument('[args...]')
    .passThroughOptions()
    .action(withContext(guardCommand));
  command('shell-init', 'print the line that puts your agents behind "guard", for your shell\'s start-up file')
    .addArgument(new Argument('<shell>').choices(Object.keys(PATH_LINES)))
    .addHelpText('after', `\n${SHELL_SET_UP}`)
    .action(withContext(shellInitCommand));
  command('completions', "print a shell's completions for pretrust")
    .addArgument(new Argument('<shell>').choices(Object.keys(COMPLETIONS)))
    .action((shell: keyof typeof COMPLETIONS) => print(COMPLETIONS[shell](root)));
  withStartOptions(
    command('inspect', 'start an allowed server, check the descriptions of its tools, and pin them')
      .usage('[options] <name> | -- <command> [args...] | --tools <file>')
      .argument('[server...]', 'its name or id, or after "--" its command')
      .option('--tools <file>', 'judge this saved tools/list result, and start nothing')
      .option('--token-env <variable>', 'log in to a remote server with the bearer token in this environment variable')
      .option('--header <header>', "send this to a remote server, as in 'X-Api-Key: ${VARIABLE}'; repeatable", repeated)
      .option('--accept', 'pin all that is not flagged, without asking')
      .option('--accept-flagged <name>', 'as --accept, and pin this flagged one too; repeatable', repeated)
      .addOption(formatOption())
      .addOption(failOnOption()),
  ).action(withContext(inspectCommand));
  withRelayOptions(root.command('run'))
    .description('relay between a client and an allowed server, and pass on only the tools that you pinned')
    .usage('[options] -- <command> [args...]')
    .option('--store <dir>', 'where your decisions are, for a client that does not hand on PRETRUST_HOME')
    .argument('<command...>')
    .passThroughOptions()
    .action(exiting(runCommand));
  withRelayOptions(root.command('wrap'))
    .description('put "run" in front of a server in your own configs')
    .argument('<name>', 'its name or id')
    .option('--undo', 'remove the relay from the config again')
    .setOptionValue('timeout', undefined)
    .action(withContext(wrapCommand));
  command('enforce', "put your refusals in the agents' own settings, for the starts that are not checked")
    .argument('[dir]', 'the folder (default: the current one)')
    .addOption(
      new Option('--client <ids...>', 'ask about these, installed or not').choices(clientsWith('denyList', 'hookList')),
    )
    .option('-y, --yes', "agree to edits of the clients' user settings")
    .option('--untrust-codex', 'make Codex ignore this whole project')
    .action(withContext(enforceCommand));
  command('audit', 'list your own servers and hooks, and the folders that your clients already trust')
    .addOption(policyOption())
    .addOption(textOrJson())
    .option('--revoke <dir>', "withdraw the clients' trust in a folder")
    .addOption(new Option('--client <ids...>', 'with --revoke: only these').choices(clientsWith('trust')))
    .action(withContext(auditCommand));
  command('reset', "undo Pretrust's edits to your shells, editors and clients").action(withContext(resetCommand));
  command('disarm', 'switch off the git keys and hooks that are rated a warning or an error')
    .argument('[dir]', 'the folder (default: the current one)')
    .option('-y, --yes', 'do not ask')
    .option('--undo', 'switch them on again')
    .action(withContext(disarmCommand));
  command('explain', "print a rule's page, or list the rules").argument('[rule]').action(exiting(explainCommand));
  command('mute', "hide a rule's notes and warnings, or list the rules that are muted")
    .argument('[rule]')
    .action(withContext(muteCommand));
  command('unmute', 'report a rule again').argument('<rule>').action(withContext(unmuteCommand));
  const policy = command('policy', "write, check and export an organisation's policy");
  command('init', 'write a policy to start from', policy)
    .argument('[file]')
    .addOption(new Option('--baseline <name>', 'what to start from').choices(Object.keys(BASELINES)).default('observe'))
    .addHelpText(
      'after',
      Object.entries(BASELINES)
        .map(([name, { meaning }]) => `\n${name}: ${meaning}`)
        .join(''),
    )
    .action(exiting(initCommand));
  command('check', "validate a policy, by default the machine's, and print what is in force", policy)
    .argument('[file]')
    .action(withContext(checkCommand));
  command('suggest', 'print the rules that would allow what is blocked in a folder', policy)
    .argument('[dir]', 'the folder (default: the current one)')
    .option('--id <id>', 'only for this launch; repeatable', repeated)
    .addOption(policyOption())
    .action(withContext(suggestCommand));
  command('export', "write each client's own managed files", policy)
    .argument('[file]', "the policy (default: the machine's)")
    .requiredOption('--out <dir>', 'where to write them')
    .option('--from <reports...>', 'JSON reports of scan or audit, or folders of them, to expand package rules from')
    .option('--all-folders', 'also list what is allowed only in some repositories; Pretrust then holds that limit')
    .option('--strict', 'write nothing and exit with 1 if a rule would be dropped')
    .option(
      '--vscode-deny-list',
      "also set ChatDeniedMcpServers, which takes VS Code's deny list away from the extension",
    )
    .action(withContext(exportCommand));
  command('fleet', 'sum up the reports that "doctor --format json" gave on many machines')
    .argument('<reports...>', 'JSON files, or folders of them')
    .addOption(
      new Option('--format <format>', 'how to print the summary').choices(Object.keys(FLEET_FORMATS)).default('text'),
    )
    .action(exiting(fleetCommand));
  command('codeowners', 'print CODEOWNERS lines for every config and script that launches')
    .argument('[dir]', 'the top of the repository (default: the current folder)')
    .option('--owner <owner>', 'the owner to name')
    .option('--check', 'name the files that have no owner')
    .action(withContext(codeOwnersCommand));
  // Listed for the help text. The entry point starts the server without loading this bundle.
  command('lsp', 'run the language server on standard input and output');
  return root;
}
