import fs from 'node:fs';
import { orUndefined } from '@pretrust/system';
import type { Server } from './enforcer.ts';

/** VS Code has been seen to start a `dev` server 0.88 s after it was written. */
const LATE_MS = 600;

/** Tracks how long each server that starts by itself has been free to, in a trusted window. */
export class Exposure {
  trustedAt = 0;
  private readonly since = new Map<string, number>();
  private readonly told = new Set<string>();
  private allowedBefore = new Set<string>();

  /** Gives the servers that may have run, each once. With `hopeless`, no block is on its way. */
  update(servers: readonly Server[], held: ReadonlySet<Server>, hopeless: boolean): Server[] {
    const late: Server[] = [];
    for (const server of servers.filter(({ startsOnOpening }) => startsOnOpening)) {
      const { place } = server;
      // A server that the user has just taken back was running with their consent.
      const takenBack = this.allowedBefore.has(place) && !server.approved;
      if (takenBack) this.told.add(place);
      if (!server.allowed && !held.has(server) && !this.since.has(place)) {
        this.since.set(place, Math.max(orUndefined(() => fs.statSync(server.file).ctimeMs) ?? 0, this.trustedAt));
      }
      const since = this.since.get(place);
      if (since === undefined) continue;
      if (!server.allowed && !this.told.has(place) && (held.has(server) ? Date.now() - since > LATE_MS : hopeless)) {
        late.push(server);
        this.told.add(place);
      }
      if (server.allowed || held.has(server)) for (const memory of [this.since, this.told]) memory.delete(place);
    }
    this.allowedBefore = new Set(servers.filter(({ allowed }) => allowed).map(({ place }) => place));
    return late;
  }
}
