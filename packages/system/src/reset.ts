import { messageOf } from '@pretrust/core';
import { removeAllBlocks } from './blocks.ts';
import { mirrors, setConsent, syncMirror } from './mirrors.ts';
import type { Store } from './store.ts';
import { restoreTrust } from './trust.ts';
import { unwrap } from './wraps.ts';

export interface Outcome {
  readonly restored: string[];
  readonly failures: string[];
}

/**
 * Undoes Pretrust's edits to the clients' settings and to these editors'. One file that cannot be edited does not
 * stop the rest. Disarmed git programs stay off: tidying up must not make a stranger's program run.
 */
export async function reset(store: Store, editors = store.editors.all()): Promise<Outcome> {
  const outcome: Outcome = { restored: [], failures: [] };
  const attempt = async (file: string, undo: () => Promise<void>): Promise<void> => {
    try {
      await undo();
      if (!outcome.restored.includes(file)) outcome.restored.push(file);
    } catch (error) {
      outcome.failures.push(messageOf(error));
    }
  };
  for (const { settingsFile } of editors) await attempt(settingsFile, () => removeAllBlocks(store, settingsFile));
  for (const mirror of mirrors()) {
    const record = store.mirrors.get(mirror.client.id);
    if (!record) continue;
    await attempt('file' in record ? record.file : mirror.list.file, async () => {
      await setConsent(store, mirror, false);
      await syncMirror(store, mirror);
      store.mirrors.delete(mirror.client.id);
    });
  }
  for (const edit of store.trustEdits.all()) await attempt(edit.file, () => restoreTrust(store, edit));
  for (const record of store.wraps.all()) await attempt(record.file, () => unwrap(store, record));
  return outcome;
}
