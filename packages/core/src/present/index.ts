export { allowedElsewhere } from './allowed-elsewhere.ts';
export { detailsOf } from './details.ts';
export { offerCounts, offerLines } from './offers.ts';
export * from './question.ts';
