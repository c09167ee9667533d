import { evenSample } from '../../../common/collections.js';
import { cached } from '../caches.js';
import type { ItemGraph } from '../readers.js';

/** How many items tell which languages a catalogue is written in. */
const LANGUAGE_SAMPLE = 50;

export const languagesOf = cached(['words'], ({ items, texts }: ItemGraph) => {
  const sample = evenSample(items.sorted, LANGUAGE_SAMPLE);
  return [...new Set(sample.flatMap((item) => texts.textsOf(item).map(({ language }) => language)))];
});
