import { sourceGraph } from '../definitions/source.js';
import { markOf, needsMark } from '../index/catalogue/holds.js';
import { isQuantity } from '../naming/holds.js';
import type { Term } from '../rdf/term.js';
import type { Draft } from './draft.js';

/** Marks the properties whose written values hold an item back, in the source that they are written to. */
export function markHolds(
  draft: Draft,
  written: ReadonlyMap<Term, readonly Term[]>,
  source: string,
  now: number,
): void {
  const { facts, terms } = draft.tables;
  for (const [predicate, objects] of written) {
    const mark = markOf(predicate, true);
    if (!needsMark(predicate, objects, now) || facts.find({ ...mark, graph: sourceGraph(source) })) continue;
    // One item's 0 may be an unknown year, which the values of the others tell.
    const stored = facts.matching(undefined, terms.find(predicate)).map((row) => terms.term(facts.object.get(row)));
    if (needsMark(predicate, [...objects, ...stored.filter(isQuantity)], now)) draft.addFact(mark, source);
  }
}
