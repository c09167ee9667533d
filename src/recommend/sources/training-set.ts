import { sum } from '../../common/collections.js';
import { seeded, shuffled } from '../../common/linalg/random.js';
import { SparseBuilder, type Sparse } from '../../common/linalg/sparse.js';
import { supportedGroups, type Population } from '../../knowledge/index/interactions/minimum-support.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';

/** The work for one person grows with the square of their history, so a longer one is sampled. */
const MAX_HISTORY = 500;
const LEAST_SEQUENCES = 10;

/**
 * Feedback as a matrix of users by items. Users go by IRI and items by popularity, so that any copy of the data gives
 * the same one. It leaves out feedback on an item that too few account holders, or too few visitors, have given.
 */
export class TrainingSet implements Population {
  readonly minGroupSize: number;
  /** By column. */
  readonly items: readonly Node[];
  readonly columns: ReadonlyMap<Node, number>;
  /** Whether it has both account holders and visitors. */
  readonly isMixed: boolean;
  /** Whether visitors gave more feedback than account holders. What cannot count its people learns from that kind alone. */
  readonly isOfVisitors: boolean;
  /** Whether anything can be learned of what follows what. */
  readonly hasOrder: boolean;
  readonly #preferences: Sparse;

  constructor(readonly graph: UserItemGraph) {
    const { interactions, users, terms } = graph;
    const { byUser, byItem } = interactions;
    this.minGroupSize = interactions.minGroupSize;
    const tried = new Set<Node>();
    for (const user of users) for (const item of byUser.targetsOf(user)) tried.add(item);
    const kinds = new Map(
      Array.from(tried, (item) => [
        item,
        supportedGroups(interactions, [...byItem.targetsOf(item)], (user) => user).map(([user]) =>
          interactions.isVisitor(user),
        ),
      ]),
    );
    this.isMixed = new Set([...kinds.values()].flat()).size > 1;
    this.items = [...tried]
      .filter((item) => kinds.get(item)?.length)
      .sort((a, b) => byItem.count(b) - byItem.count(a) || terms.compare(a, b));
    this.columns = new Map(this.items.map((item, column) => [item, column]));

    const preferences = new SparseBuilder();
    for (const user of users.sorted) {
      const entries = [...byUser.toMap(user)]
        .filter(([item]) => kinds.get(item)?.includes(interactions.isVisitor(user)))
        .map(([item, preference]) => ({ column: this.columns.get(item) ?? 0, preference }))
        .sort((a, b) => a.column - b.column);
      const kept =
        entries.length > MAX_HISTORY ? shuffled(entries, seeded(terms.term(user))).slice(0, MAX_HISTORY) : entries;
      for (const { column, preference } of kept) preferences.add(column, preference);
      preferences.endRow();
    }
    this.#preferences = preferences.finish();
    const { starts } = this.#preferences;
    const ofVisitors = sum(
      users.sorted.map((user, row) => (interactions.isVisitor(user) ? starts[row + 1] - starts[row] : 0)),
    );
    this.isOfVisitors = 2 * ofVisitors > starts[starts.length - 1];
    this.hasOrder =
      graph.events.hasTimes &&
      users.sorted.filter((user) => interactions.timelines.hasOrder(user)).length >= LEAST_SEQUENCES;
  }

  /** By row. */
  isVisitor(row: number): boolean {
    return this.graph.interactions.isVisitor(this.graph.users.sorted[row]);
  }

  /** Each entry is what `valueOf` makes of a preference, and is left out where that is not positive. */
  byUser(valueOf: (preference: number, row: number) => number): Sparse {
    const { starts, columns, values } = this.#preferences;
    const matrix = new SparseBuilder();
    for (let row = 0; row + 1 < starts.length; row++) {
      for (let n = starts[row]; n < starts[row + 1]; n++) {
        const value = valueOf(values[n], row);
        if (value > 0) matrix.add(columns[n], value);
      }
      matrix.endRow();
    }
    return matrix.finish();
  }
}
