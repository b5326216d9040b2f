import type { Report } from '@pretrust/core/model';
import { asJson } from './json.ts';
import { asMarkdown } from './markdown.ts';
import { asSarif } from './sarif.ts';
import { asText } from './text.ts';

export const FORMATS = {
  text: (reports: readonly Report[]) => reports.map((report) => asText(report)).join('\n\n'),
  json: asJson,
  sarif: asSarif,
  markdown: asMarkdown,
};
