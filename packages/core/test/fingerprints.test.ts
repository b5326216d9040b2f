// Policies and stored records hold digests and fingerprints, so a better message must not change one.
// Version 0.1.0 computed those in fingerprints.json from the inputs beside them. They are never regenerated.
import { expect, test } from 'vitest';
import CASES from './fingerprints.json' with { type: 'json' };
import { decided, inspectionOf, scanOf } from './support.ts';

/** Two spellings keep large and binary files short enough for the fixture. */
function contentOf(file) {
  if (file.$repeat) return file.$repeat.map(([text, times]) => text.repeat(times)).join('');
  return file.$utf16 ? Buffer.from(file.$utf16, 'utf16le') : file;
}

function reportOf({ files, allowedAs = {}, damaged, listing, pinned }) {
  if (listing) return inspectionOf(listing, { server: pinned?.[0].server, pinned });
  const { launches, settings } = scanOf(allowedAs);
  const decisions = damaged ? { get: () => ({ damaged }) } : decided([...launches, ...settings], 'allowed');
  const contents = Object.entries(files).map(([name, file]) => [name, contentOf(file)]);
  return scanOf(Object.fromEntries(contents), { decisions });
}

/** What version 0.1.0 got wrong: it left code unbound that can run, and gave one download a second finding. */
const CORRECTED =
  /mcpServers\/(cargo|go|make)$|^crush.json#mcp-server|^unknown-effect 8432976614da1c3c533b01fa3cd09953$/;
/** These could not be allowed, so no approval holds their digests. */
const WAS_CUT_SHORT = /^(many|deep) (commands|steps)$/;

// A later version may find more in these inputs, and never less.
test.each(Object.entries(CASES))('the digests and fingerprints of version 0.1.0 still match: %s', (name, released) => {
  const { launches, settings, inspection, findings } = reportOf(released);
  const digests = [...launches, ...settings, ...(inspection?.offers ?? [])].map(({ id, digest }) => [id, digest]);
  expect(Object.fromEntries(digests)).toMatchObject(
    Object.fromEntries(
      Object.entries(released.digests).filter(([id]) => !CORRECTED.test(id) && !WAS_CUT_SHORT.test(name)),
    ),
  );

  const found = findings.map(({ rule, fingerprint }) => `${rule} ${fingerprint}`);
  expect(released.findings).not.toEqual([]);
  expect(released.findings.filter((finding) => !found.includes(finding) && !CORRECTED.test(finding))).toEqual([]);
});
