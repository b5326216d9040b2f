import fs from 'node:fs';
import path from 'node:path';
import { enforced, type Policy, policyFolder, policyFromFile, warningsOn } from '@pretrust/core';
import { Failure, type Outcome } from '@pretrust/core/model';
import { visible, visibleJson } from '@pretrust/core/text';
import { type Context, faultsOf, orUndefined } from '@pretrust/system';
import { print } from '../terminal/terminal.ts';

const SHARED = { requireAutostartNever: true, allow: [], deny: [] };

export const BASELINES = {
  observe: {
    meaning: 'Reports what its rules would refuse, and changes nothing on any machine.',
    fields: { mode: 'report-only', userApprovals: true, ...SHARED },
  },
  recommended: {
    meaning: "Enforces its rules and keeps VS Code's autostart off, and lets each user decide on the rest.",
    fields: { mode: 'enforce', userApprovals: true, failOn: 'warning', ...SHARED },
  },
  locked: {
    meaning:
      "Refuses all that it does not list, and keeps VS Code's strict mode on, so add allow rules before you deploy it.",
    fields: { mode: 'enforce', userApprovals: false, failOn: 'launch', requireStrictMode: true, ...SHARED },
  },
};

export function initCommand(file = 'policy.json', { baseline }: { baseline: keyof typeof BASELINES }): Outcome {
  const { meaning, fields } = BASELINES[baseline];
  if (fs.existsSync(file)) throw new Failure(`${file} is already there`);
  fs.writeFileSync(file, `${visibleJson({ version: 1, ...fields })}\n`, { flag: 'wx' });
  print(
    `${baseline}: ${meaning}`,
    `Wrote ${visible(file)}. For every user of a machine, it goes to ${path.join(policyFolder(process.platform), 'policy.json')}.`,
  );
  return 'clean';
}

export function load({ host, snapshot }: Context, file: string | undefined): Policy | undefined {
  if (file === undefined) return snapshot.policies[0];
  if (!fs.existsSync(file)) throw new Failure(`${file}: no such file`);
  return policyFromFile(host, path.resolve(file));
}

/** What an administrator has deployed, and that has no effect or stops every agent. */
function machineWarnings({ host, snapshot }: Context, files: readonly string[]): string[] {
  const extras = path.join(policyFolder(host.platform), 'policy.d');
  const skipped = (orUndefined(() => fs.readdirSync(extras)) ?? [])
    .filter((name) => !name.startsWith('.') && !files.includes(path.join(extras, name)))
    .map((name) => `${path.join(extras, name)} is not read, because it is no file whose name ends in ".json".`);
  return [...skipped, ...faultsOf(snapshot.advisories).map((fault) => `No agent starts, because of ${fault}.`)];
}

export function checkCommand(context: Context, file?: string): Outcome {
  const policy = load(context, file);
  const { store } = context;
  const [active] = enforced(policy?.scope === 'machine' ? [policy] : []);
  const { files = [], broken, scope: _scope, expired, ...effective } = policy ?? {};
  const ofMachine = file === undefined && !broken ? machineWarnings(context, files) : [];
  const warnings = [...(policy ? warningsOn(policy) : []), ...ofMachine];
  print(
    visibleJson({
      version: 1,
      status: policy ? (broken ? 'broken' : policy.mode) : 'none',
      files,
      problem: broken,
      warnings,
      policy: policy && !broken ? effective : undefined,
      expired: policy && !broken ? expired : undefined,
      // What has been set up for this user. Only an open window can read its own settings back.
      enforcing: {
        machinePolicy: active !== undefined,
        editors: store.editors.all().map(({ settingsFile, paused, strict }) => ({
          settingsFile,
          blockList: !paused,
          strictMode: strict !== undefined,
        })),
        clients: store.clients
          .all()
          .filter(({ consent }) => consent)
          .map(({ client, file: settingsFile, items }) => ({ client, settingsFile, blocks: items.length })),
      },
    }),
  );
  for (const warning of warnings) console.error(`pretrust: ${visible(warning)}`);
  return broken ? 'findings' : 'clean';
}
