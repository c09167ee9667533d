import { topK } from '../../common/collections.js';
import type { TextLanguage } from '../../common/text/languages.js';
import { indexOfPhrase, tokensOf } from '../../common/text/tokens.js';
import { wordsIn } from '../../common/text/words.js';
import { cachedByNode } from '../../knowledge/index/caches.js';
import { languagesOf } from '../../knowledge/index/features/catalogue-languages.js';
import { MENTIONS } from '../../knowledge/index/features/word-extractor.js';
import type { FactGraph, ItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import type { Step } from './path.js';

/** Item → what its text mentions. The text is the premise, so that a closed one is not given away. */
export const mentionStep = ({ terms }: Statements, item: Node, text: Row, to: Node): Step => ({
  from: item,
  predicate: terms.intern(MENTIONS),
  to,
  inverse: false,
  origin: 'INFERRED',
  premises: [text],
});

/** Of a concept's label, without what tells it from its namesakes. */
const stemsOf = ({ resources }: FactGraph, concept: Node, language: TextLanguage) =>
  tokensOf(wordsIn(resources.label(concept).replace(/\s*\([^()]*\)$/, '')), language).map(({ stem }) => stem);

/** The text of an item that has the concept's label as a phrase. */
export const textMentioning = (graph: ItemGraph, item: Node, concept: Node): Row | undefined =>
  graph.texts
    .textsOf(item)
    .find(({ tokens, language }) => indexOfPhrase(tokens, stemsOf(graph, concept, language)) >= 0)?.fact;

/** The texts of this many items are read for one concept. More have its words only where it says little. */
const MAX_READ = 200;

/** Semantic annotation: the items whose texts have a concept's label, and that no fact files under it. */
export const itemsMentioning = cachedByNode(['facts', 'words'], (graph: ItemGraph, concept: Node): Node[] => {
  const { words, texts, features, taxonomy, terms } = graph;
  const stated = taxonomy.valuesOf(concept).flatMap((value) => features.withValue(value));
  const candidates = languagesOf(graph).flatMap((language) => {
    const needed = stemsOf(graph, concept, language)
      .filter(Boolean)
      .map((stem) => words.withValue(texts.nodeOf(stem)).at(0) ?? 0);
    const [rarest = 0] = needed.toSorted((a, b) => words.holders.count(a) - words.holders.count(b));
    return [...words.holders.targetsOf(rarest)].filter((item) => needed.every((word) => words.held.has(item, word)));
  });
  const unfiled = [...new Set(candidates)].filter(
    (item) => item !== concept && !stated.some((feature) => features.held.has(item, feature)),
  );
  return topK(unfiled, MAX_READ, terms.compare).filter((item) => textMentioning(graph, item, concept));
});
