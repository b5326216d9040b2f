// The entries of the deny list that other machines have written, which only the user can lift.
import { type Claim, entryKey, keysThatStop } from '@pretrust/core';
import { orUndefined, type Store } from '@pretrust/system';
import { foreignClaims, remoteOf } from './lists.ts';
import type { EditorServer } from './servers.ts';
import type { EditorWindow } from './window.ts';

type Named = Pick<EditorServer, 'name' | 'entry'>;

export class ForeignBlocks {
  private toLift = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly window: EditorWindow,
    private readonly settingsText: () => string,
  ) {}

  get claims(): Claim[] {
    return orUndefined(() => foreignClaims(this.store, this.window.settings, this.settingsText())) ?? [];
  }

  claimsOn(server: Named): Claim[] {
    return this.claims.filter(({ entry }) => keysThatStop(server).includes(entryKey(entry)));
  }

  /** Takes them out at the next check. */
  lift(claims: readonly Claim[]): void {
    for (const { entry } of claims) this.toLift.add(entryKey(entry));
  }

  /** The user's "Allow" also lifts an entry that Settings Sync brought. One across a remote window needs `lift`. */
  liftSynced(allowed: readonly Named[]): void {
    for (const server of allowed) {
      const claims = this.claimsOn(server).filter(
        ({ entry }) => server.entry && entryKey(entry) === entryKey(server.entry),
      );
      if (!this.window.settings.remote && !claims.some(remoteOf)) this.lift(claims);
    }
  }

  /** The keys of the entries that a check should lift now. */
  takeLifted(): ReadonlySet<string> {
    const { toLift } = this;
    this.toLift = new Set();
    return toLift;
  }
}
