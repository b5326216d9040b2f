// VS Code runs this under plain Node some time after the extension is uninstalled.
import path from 'node:path';
import { reset } from '@pretrust/enforcement';
import { openContext } from '@pretrust/system';

async function uninstall(): Promise<void> {
  const context = openContext();
  const { host, store } = context;
  const real = (folder: string): string => host.realPath(folder) ?? folder;
  // Another editor on this machine may still have the extension.
  const editors = store.editors
    .all()
    .filter(({ extensionsFolder }) => real(extensionsFolder) === real(path.dirname(__dirname)));
  await reset(context, editors);
}

void uninstall();
