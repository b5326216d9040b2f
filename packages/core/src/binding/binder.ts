// Which of the folder's files an approval covers. The rules may guess what a launch does, and this may not: it binds
// narrowly only where every step has an understood form, and otherwise takes the code around the target.

import { whyCutShort } from '../lookup/cut-short.ts';
import { languageOf } from '../lookup/file-kinds.ts';
import { gitToolInputs } from '../lookup/git-tool-inputs.ts';
import { formsOf, shellLineOf } from '../lookup/invocations.ts';
import { ownSource } from '../lookup/project.ts';
import { relayPrefixLength } from '../lookup/relay-prefix.ts';
import { Budget, SharedBudget } from '../model/budget.ts';
import type { Folder } from '../model/folder.ts';
import type { Invocation, Launch, Resolution } from '../model/launch.ts';
import { hostOf } from '../text/hosts.ts';
import { isBareToken } from '../text/secrets.ts';
import { bindImport } from './code/imports.ts';
import { bindCode, bindScript } from './code/script.ts';
import { bindCommand, bindOperand } from './commands/command.ts';
import { bindEnvFile, bindExported, bindInheritedPath, bindVariable } from './commands/environment.ts';
import { bindHandedOn } from './commands/handed-on.ts';
import { usePackage } from './commands/node-packages.ts';
import { bindDependency } from './files/dependencies.ts';
import { bindMentions } from './files/mentions.ts';
import { bindConfig } from './files/settings.ts';
import { bindTool } from './files/tool-configs.ts';
import { bindWidely } from './files/widely.ts';
import { Binding, Site, type Steps } from './site/site.ts';
import { Variables } from './site/variables.ts';
import { GAP, USERS, withGaps } from './site/words.ts';

const STEPS: { [K in keyof Steps]: (site: Site, ...args: Steps[K]) => unknown } = {
  command: bindCommand,
  code: bindCode,
  script: bindScript,
  import: bindImport,
  variable: bindVariable,
  exported: bindExported,
  envFile: bindEnvFile,
  tool: bindTool,
  config: bindConfig,
  operand: bindOperand,
  mentions: bindMentions,
  handedOn: bindHandedOn,
  dependency: bindDependency,
  widely: bindWidely,
};

/** An editor's variable that only the open window can fill, such as the name of another root. */
const FILLED_AT_START = /\$\{(?!env:)[a-z]/;

export function boundFilesOf(folder: Folder, launch: Launch, shared = new SharedBudget()): Binding {
  for (const variables = new Variables(); ; variables.nextRound()) {
    const binding = new Binding(folder, launch, variables, new Budget(shared));
    let script: string | undefined;
    try {
      for (const { resolution, invocation } of formsOf(launch))
        for (const cwd of FILLED_AT_START.test(invocation.cwd?.text ?? '') ? [resolution.cwd, GAP] : [resolution.cwd])
          start(new Site(binding, { cwd }), resolution, invocation);
      for (const step of binding.steps()) {
        script = step.site.place.loader?.path ?? script;
        (STEPS[step.kind] as (site: Site, ...args: unknown[]) => unknown)(step.site, ...step.args);
      }
    } catch (error) {
      binding.cutShort = whyCutShort(error, script && folder.relative(script));
    }
    binding.cutShort ??= folder.tangle;
    if (binding.bindsNamedOnly) binding.notCovered.add('files that it may load without naming them');
    if (binding.cutShort || !variables.isStale) return binding;
  }
}

function start(site: Site, { provided = {}, borrowed = [], searched = [] }: Resolution, invocation: Invocation): void {
  const { folder, binding } = site;
  const { command, args = [], env = [], url, shell, loads, inlines = [] } = invocation;
  const given = [...Object.entries(provided), ...borrowed.map(({ name, text }) => [name, text] as const)];
  for (const [name, text] of given) binding.variables.add(name, text);
  for (const { name, text } of env)
    bindExported(site, name, text.replace(/\$\{(env:)?(\w*PATH)\}|\$\w*PATH\b|%\w*PATH%/g, USERS));
  for (const source of inlines.flatMap(({ text }) => ownSource(folder, site.ownPath(text) ?? '') ?? []))
    site.bind(source.path, { label: 'content', content: isBareToken(source.text) ? '' : source.text });
  if (url) {
    binding.names.add(hostOf(url.text) ?? '');
    binding.notCovered.add('what the remote server does');
  }
  if (!command) return;
  if (binding.launch.git?.elsewhere === 'git directory') {
    const hook = binding.launch.span.source;
    binding.files.set(hook.path, undefined);
    binding.hasCode = true;
    return site
      .with({ loader: hook })
      .follow('code', hook.text, { language: languageOf(hook.path, hook.text), args: [hook.path] });
  }
  for (const { name, text } of searched) bindInheritedPath(site, name, text);
  for (const input of gitToolInputs(binding.launch, folder)) {
    site.with({ config: 'loads' }).follow('config', input);
    // Read as an option, its name can mean any other file.
    if (folder.paths.basename(input).startsWith('-')) site.follow('widely', GAP);
  }
  const words = [command, ...args].map(({ text }) => withGaps(text));
  const [program = ''] = words;
  const relayed = relayPrefixLength(words);
  if (relayed > 0) site.follow('command', words.slice(relayed));
  // A folder's own copy of the relay is code like any other. The user's is not, or each upgrade would void approvals.
  if (relayed > 0 && folder.root === folder.host.home) return;
  if (loads === 'package') return usePackage(site, program, 'npm');
  if (loads === 'javascript') return site.follow('command', ['node', '--', program]);
  if (loads) return site.follow('script', program, { language: loads === 'executable' ? undefined : loads });
  const line = shellLineOf(folder, invocation, site.place.cwd);
  if (line !== undefined) site.follow('code', withGaps(line), { language: shell ?? 'shell' });
  if (invocation.isUnsplit) site.follow('code', words.join(' '), { language: 'shell' });
  if (line === undefined || args.length > 0) site.follow('command', words);
}
