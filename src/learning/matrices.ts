import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import { seeded, shuffled } from './chance.js';
import { SparseBuilder, type Sparse } from './sparse.js';

/** The work for one person grows with the square of their history, so a longer one is sampled. */
const MAX_HISTORY = 500;

/** Feedback as matrices. Users go by IRI and items by popularity, so that any copy of the data gives the same ones. */
export interface Matrices {
  readonly items: readonly Node[];
  /** Users by items. Each entry is what `valueOf` makes of a stance, and is left out where that is not positive. */
  byUser(valueOf: (stance: number) => number): Sparse;
}

export function matricesOf({ tastes: { histories, audiences }, users, terms }: Graph, quorum: number): Matrices {
  const known = new Set<Node>();
  for (const user of users)
    for (const item of histories.toMap(user).keys()) if (audiences.count(item) >= quorum) known.add(item);
  const items = [...known].sort((a, b) => audiences.count(b) - audiences.count(a) || terms.compare(a, b));
  const columns = new Map(items.map((item, column) => [item, column]));

  const stances = new SparseBuilder();
  for (const user of users.sorted) {
    const entries = [...histories.toMap(user)].flatMap(([item, stance]) =>
      columns.has(item) ? [{ column: columns.get(item) ?? 0, stance }] : [],
    );
    entries.sort((a, b) => a.column - b.column);
    const kept =
      entries.length > MAX_HISTORY ? shuffled(entries, seeded(terms.term(user))).slice(0, MAX_HISTORY) : entries;
    for (const { column, stance } of kept) stances.add(column, stance);
    stances.endRow();
  }
  const all = stances.finish();
  return {
    items,
    byUser(valueOf) {
      const matrix = new SparseBuilder();
      for (let user = 0; user + 1 < all.starts.length; user++) {
        for (let n = all.starts[user]; n < all.starts[user + 1]; n++)
          if (valueOf(all.values[n]) > 0) matrix.add(all.columns[n], valueOf(all.values[n]));
        matrix.endRow();
      }
      return matrix.finish();
    },
  };
}
