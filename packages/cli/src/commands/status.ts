import { enforced, findExecutable } from '@pretrust/core';
import type { Outcome } from '@pretrust/core/model';
import { listOf, visible } from '@pretrust/core/text';
import { installedAgents, isShim } from '@pretrust/enforcement';
import { type Context, fromHome, openFolder, scanFolder } from '@pretrust/system';
import { machineFor } from '../formats/machine.ts';
import { verdictLines } from '../formats/overview.ts';
import { print } from '../terminal/terminal.ts';

export function statusCommand(context: Context, directory = '.'): Outcome {
  const report = scanFolder(context, directory);
  const here = openFolder(context, directory);
  const agents = installedAgents(context);
  const guarded = agents.filter((name) => isShim(here, findExecutable(here, name, here.root) ?? ''));
  const open = agents.filter((name) => !guarded.includes(name));
  const policies = enforced(context.snapshot.policies).flatMap(({ files }) =>
    files.map((file) => visible(fromHome(file))),
  );
  print(
    ...verdictLines(report, machineFor(context)(report)),
    ...(guarded.length > 0 ? [`Guarded in this shell: ${listOf(guarded)}.`] : []),
    ...(open.length > 0 ? [`Not guarded in this shell: ${listOf(open)}. "pretrust shell-init --help" says how.`] : []),
    ...(policies.length > 0 ? [`Policy: ${listOf(policies)}.`] : []),
  );
  return report.complete ? 'clean' : 'incomplete';
}
