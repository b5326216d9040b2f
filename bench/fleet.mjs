// The fleet summary of 5,000 reports, beside that of a tenth as many.
import { CLI, folderWith, medians, printTable, verdictOn } from './support.mjs';

/** @param {number} index */
const report = (index) => ({
  host: `laptop-${index}`,
  pretrust: `0.3.${index % 5}`,
  agents: [{ name: 'claude', protected: true }],
  log: { reasons: { [`reason ${index % 50}`]: index % 7 } },
});
/** @param {number} length */
const fleetOf = (length) =>
  folderWith(Object.fromEntries(Array.from({ length }, (_, index) => [`${index}.json`, report(index)])));

const [one = 0, few = 0, many = 0] = medians(
  [1, 500, 5000].map((length) => ({ argv: [process.execPath, CLI, 'fleet', fleetOf(length), '--format', 'json'] })),
  9,
);
printTable([
  ['1 report', '500 reports', '5,000 reports', 'Growth, without the start', 'Target'],
  [...[one, few, many].map((time) => `${time.toFixed(0)} ms`), ...verdictOn((many - one) / (few - one), 12)],
]);
