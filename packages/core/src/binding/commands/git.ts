// A git command runs the repository's hooks, and may be one of its aliases.

import { readConfig } from '../../git/config.ts';
import { keyFor } from '../../git/keys.ts';
import { hooksAndAliases } from '../../git/launches.ts';
import { repositoryAround } from '../../git/repositories.ts';
import { languageOf } from '../../lookup/file-kinds.ts';
import { setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import type { Variables } from '../site/variables.ts';
import { GAP, isComputed, joined } from '../site/words.ts';
import type { Forms } from './call.ts';
import { filesOnPath } from './program-file.ts';

/** These fire no hook but the one for a changed index. */
const QUIET =
  setOf(`status diff diff-tree diff-index log show rev-parse rev-list ls-files ls-tree cat-file grep blame describe shortlog
  merge-base name-rev for-each-ref show-ref check-ignore hash-object config remote branch symbolic-ref add rm mv version`);
/** The forms of those that change a reference, which fires a hook. */
const CHANGES_REFERENCE =
  /^branch( -(?!-(list|contains|merged|no-merged|points-at))\S*)* [^-]|^remote (add|rename|remove|rm|prune|update|set-head)|^symbolic-ref( -\S*)* \w\S* \w/;

const STARTS_PROGRAM = /^(foreach|run|-x|--(exec|extcmd|template|\w+-(pack|filter)))\b/;
const STARTS_PAGER = /^(-O|--open-files)/;

/** The variables that stand for `-c` options. */
function* settingsIn(variables: Variables): Generator<string> {
  for (const list of variables.get('GIT_CONFIG_PARAMETERS')) yield* list.replaceAll("'='", '=').split("'");
  for (let index = 0; variables.get(`GIT_CONFIG_KEY_${index}`).size > 0; index++)
    yield* joined(
      ['KEY', 'VALUE'].map((part) => [...variables.get(`GIT_CONFIG_${part}_${index}`)]),
      '=',
    );
}

export const git: Forms = {
  git: ({ site: outer, args, stdin }) => {
    const parsed = parseOptions(args, { valued: setOf('-C -c --git-dir --work-tree --namespace --config-env') });
    const [verb = 'version', ...rest] = parsed.operands;
    const [last, ...before] = parsed.all('-C').toReversed();
    const site = before
      .filter((each) => !isComputed(each))
      .reduceRight((from, each) => from.at(each), outer)
      .at(last);
    const { folder, binding } = site;
    const isQuiet = QUIET.has(verb) && !CHANGES_REFERENCE.test(parsed.operands.join(' '));
    const repository = repositoryAround(folder, site.ownPath(parsed.last('--git-dir') ?? '') ?? site.directory);
    // Git runs the programs that its settings name from the top of the work tree.
    const places = [site, site.at(repository?.workTree)];
    const stored = verb === 'config' ? rest.filter((word) => !/^(-|set$)/.test(word)).slice(0, 2) : [];
    const settings = [...parsed.all('-c'), stored.join('='), ...settingsIn(binding.variables)];
    for (const [, key = '', value = ''] of settings.map((setting) => /^(.*?)=(.*)/s.exec(setting) ?? []))
      for (const here of places)
        if (/hookspath$/i.test(key)) here.follow('widely', here.path(`${value}/${GAP}`));
        else if (/^include.*\.path$/i.test(key)) here.with({ config: 'runs' }).follow('config', here.path(value));
        else if (keyFor(key.toLowerCase())) here.follow('code', value.replace(/^!/, ''), { language: 'shell' });

    // A verb that git does not have is a program on the path.
    for (const file of isQuiet || isComputed(verb) ? [] : filesOnPath(site, `git-${verb}`))
      site.follow('script', file, { args: [file, ...rest] });

    // An alias can stand for another.
    for (const { name, value } of repository ? readConfig(folder, repository) : [])
      if (name === `alias.${verb.toLowerCase()}` && /^\w/.test(value ?? ''))
        site.follow('command', ['git', ...(value ?? '').split(/\s/, 1)]);
    for (const { name, tier, isHookFile, span, invocation } of repository ? hooksAndAliases(folder, repository) : []) {
      const isAlias = name.startsWith('alias.');
      const runs = isAlias
        ? isComputed(verb) || name === `alias.${verb.toLowerCase()}`
        : isQuiet
          ? tier === 'read'
          : tier !== 'named';
      // Git LFS's stub hooks only hand over to it.
      if (!runs || !repository || (verb === 'lfs' && /^(pre|post)-/.test(rest[0] ?? ''))) continue;
      const top = site.with({ cwd: repository.workTree, loader: span.source, isGuess: false });
      const line = invocation.command?.text ?? '';
      if (isHookFile && folder.owns(line) && !folder.isInside(repository.commonDirectory, line)) {
        top.follow('script', line);
        continue;
      }
      // A key such as a filter is a launch of its own, and differs between clones. Only the code that it runs counts.
      if (!isAlias && !isHookFile && !name.startsWith('hook.')) {
        if (line.split(/[\s"']+/).some((word) => top.ownPath(word))) top.follow('code', line, { language: 'shell' });
        continue;
      }
      // A linked work tree keeps these outside the folder. It has the same digest, since they go by the usual names.
      const usual = folder.paths.join(
        repository.workTree,
        '.git',
        isHookFile ? `hooks/${folder.paths.basename(line)}` : 'config',
      );
      const content = isHookFile ? (folder.hash(line) ?? '') : line;
      binding.files.set(usual, (binding.files.get(usual) ?? new Map()).set(name, content));
      binding.hasCode = true;
      const text = isHookFile ? span.source.text : `${line} "$@"`;
      const language = isHookFile ? languageOf(line, text) : 'shell';
      top.follow('code', text, { language, args: [line, ...(isAlias ? rest : [])] });
    }
    if (rest.some((word) => (isQuiet ? STARTS_PAGER : STARTS_PROGRAM).test(word)))
      for (const here of places) here.follow('command', ['a wrapper', ...rest], stdin);
  },
};
