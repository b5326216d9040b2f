// All that the digest needs. The gate takes this much without the rules.
import type { SharedBudget } from '../command/budget.ts';
import type { Trace } from '../command/process.ts';
import { traceLaunch } from '../command/trace.ts';
import type { Folder } from '../folder.ts';
import type { Kind, Launch } from '../model.ts';
import { type Hide, mask } from '../text/secrets.ts';
import type { Content } from '../trust/decisions.ts';
import { boundFiles, contentOf } from '../trust/digest.ts';
import { type LaunchSecrets, launchSecrets } from './launch-secrets.ts';

export function traceAndDigest(
  folder: Folder,
  launch: Launch,
  shared?: SharedBudget,
  whole: Kind | 'setting' = launch.kind,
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
