import type { FeatureExtractor } from '../features/feature-extractor.js';
import { MENTIONS, WORD } from '../features/word-extractor.js';
import type { Resources } from '../identity/resources.js';
import type { Statements } from '../tables/statements.js';
import { searchedNamesOf } from './label-search.js';

/** Gives each word of an item's names, with its share of the shortest name that has it. */
export const labelWordExtractor = (tables: Statements, resources: Resources): Pick<FeatureExtractor, 'extract'> => ({
  extract: (node) =>
    searchedNamesOf(tables, resources, node)
      .map((name) => name.split(' ').filter(Boolean))
      .sort((a, b) => a.length - b.length)
      .flatMap((words) =>
        words.map((word) => ({
          propertyPath: tables.terms.intern(MENTIONS),
          value: tables.terms.intern(WORD + word),
          strength: 1 / words.length,
          facts: [],
        })),
      ),
});
