// All that the digest needs. The gate takes this much without the rules.
import type { SharedBudget } from '../commands/process/budget.ts';
import type { Trace } from '../commands/process/process.ts';
import { traceLaunch } from '../commands/trace.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch, LaunchKind } from '../model/launch.ts';
import { type Hide, mask } from '../text/secrets.ts';
import { boundFiles, type Content, contentOf } from './digest.ts';
import { type LaunchSecrets, launchSecrets } from './launch-secrets.ts';

export function bindLaunch(
  folder: Folder,
  launch: Launch,
  shared?: SharedBudget,
  whole: LaunchKind | 'setting' = launch.kind,
): { trace: Trace; secrets: LaunchSecrets; hide: Hide; content: Content } {
  const trace = traceLaunch(folder, launch, shared);
  const secrets = launchSecrets(launch, trace);
  const hide: Hide = (text) => mask(text, secrets.hidden);
  // The digest of a part must never equal that of a whole, which the user may have allowed.
  const kind = trace.cutShort ? `part of ${whole}` : whole;
  return {
    trace,
    secrets,
    hide,
    content: contentOf({ ...launch, kind }, boundFiles(folder, launch, trace, hide), hide),
  };
}
