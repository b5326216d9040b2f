import { Folder, messageOf, type Report } from '@pretrust/core';
import { publishToEditors } from './blocks.ts';
import { diskHost } from './disk-host.ts';
import { publishToClients } from './mirrors.ts';
import type { Store } from './store.ts';
import { liftCodexRefusals } from './trust.ts';

/** Carries decisions on folders that no window need have open to everything that enforces them. Gives what went wrong. */
export async function publish(store: Store, reports: readonly Report[]): Promise<string[]> {
  const failures = [...(await publishToClients(store, reports)).values()];
  for (const report of reports) {
    const steps = [
      () => liftCodexRefusals(store, report),
      () => publishToEditors(store, new Folder(diskHost(), report.root)),
    ];
    for (const step of steps) await step().catch((error: unknown) => failures.push(messageOf(error)));
  }
  return [...new Set(failures)];
}
