// A launch's digest. No rule has a part in that of a launch that needs a decision.

import { SharedBudget } from '../model/budget.ts';
import { unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { type Launch, type Setting } from '../model/launch.ts';
import { isInert } from '../text/secrets.ts';
import { boundFilesOf } from './binder.ts';
import { type Content, contentOf, fileHashes } from './digest.ts';
import { type LaunchSecrets, launchSecrets, type Masking, secretsInNode } from './launch-secrets.ts';
import { type Binding, Site } from './site/site.ts';

interface Bound {
  /** Absent for a setting that loads nothing. */
  readonly binding: Binding | undefined;
  readonly secrets: Masking & Pick<LaunchSecrets, 'written'>;
  readonly content: Content;
}

/** What the rules have seen of a launch. */
interface Judged {
  /** It runs decoded text. That changes what is shown of its values, and never its digest. */
  readonly decodes?: boolean | undefined;
  /** Allowing a listed launch accepts the findings in these, so they count for it even if it does not name them. */
  readonly files?: readonly string[] | undefined;
}

export function bindSubject(
  folder: Folder,
  subject: Launch | Setting,
  shared?: SharedBudget,
  judged: Judged = {},
): Bound {
  if (subject.kind === 'setting' && !subject.loads) {
    const hidden = unique(Array.from(secretsInNode(subject.span, subject.name), ({ value }) => value));
    const secrets = { hidden, omitted: hidden.filter(isInert), written: [] };
    return { binding: undefined, secrets, content: contentOf(subject, [], secrets) };
  }
  const launch = subject.kind === 'setting' ? (subject.loads as Launch) : subject;
  const binding = boundFilesOf(folder, launch, shared);
  for (const file of binding.bindsNamedOnly ? unique(judged.files ?? []) : [])
    if (!binding.files.has(file)) new Site(binding, { cwd: launch.base }).bind(file);
  const secrets = launchSecrets(launch, binding, judged.decodes ?? false);
  const files = [...fileHashes(folder, launch, binding, secrets)];
  const unreadable = files.find(([, hash]) => hash === 'unreadable');
  if (unreadable) binding.cutShort ??= `${unreadable[0]} cannot be read`;
  // The digest of a part must never equal that of a whole, which the user may have allowed.
  const kind = `${binding.cutShort ? 'part of ' : ''}${binding.bindsNamedOnly ? 'listed ' : ''}${subject.kind}`;
  return { binding, secrets, content: contentOf({ kind, definition: launch.definition }, files, secrets) };
}
