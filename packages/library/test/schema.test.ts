import path from 'node:path';
import { createGenerator } from 'ts-json-schema-generator';
import { expect, test } from 'vitest';

test("the report's JSON Schema is current", async () => {
  const schema = createGenerator({
    path: path.join(import.meta.dirname, '..', 'src', 'report.ts').replaceAll(path.sep, '/'),
    additionalProperties: true,
    topRef: false,
    skipTypeCheck: true,
  }).createSchema('Report');
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    path.join(import.meta.dirname, '..', '..', '..', 'docs', 'report.schema.json'),
  );
});
