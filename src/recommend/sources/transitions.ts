import { addTo } from '../../common/collections.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';

/** How many later items count as following one. */
const WINDOW = 15;
/** Of a longer history, only the newest part is learned from. */
const MAX_LENGTH = 500;

/** With fewer, nothing can be learned of order. */
const LEAST_TRANSITIONS = 30;

/** The items that somebody liked or used, grouped by moment and the oldest first. */
function momentsOf({ interactions, events, terms }: UserItemGraph, user: Node): Node[][] {
  const rows = interactions.events.toMap(user);
  const sequence = [...interactions.byUser.toMap(user)]
    .map(([item, weight]) => ({ item, time: weight > 0 ? events.at.get(rows.get(item) ?? 0) : NaN }))
    .filter(({ time }) => !Number.isNaN(time))
    .sort((a, b) => a.time - b.time || terms.compare(a.item, b.item));
  const moments = new Map<number, Node[]>();
  for (const { item, time } of sequence.slice(-MAX_LENGTH)) addTo(moments, time, item);
  return [...moments.values()];
}

/** What each person chose soon after each item. Items of one moment, such as an order's lines, do not follow each other. */
export class Transitions {
  /** By item: the people whose history ends with it. */
  readonly endingWith = new Map<Node, Node[]>();
  readonly #byItem = new Map<Node, { user: Node; moments: readonly Node[][]; place: number }[]>();

  /** Undefined where the feedback has next to no order. */
  static of(graph: UserItemGraph): Transitions | undefined {
    const transitions = new Transitions();
    let count = 0;
    for (const user of graph.events.hasTimes ? graph.users.sorted : []) {
      const moments = momentsOf(graph, user);
      for (const item of moments.at(-1) ?? []) addTo(transitions.endingWith, item, user);
      for (let place = 0; place + 1 < moments.length; place++, count++)
        for (const item of moments[place]) addTo(transitions.#byItem, item, { user, moments, place });
    }
    return count >= LEAST_TRANSITIONS ? transitions : undefined;
  }

  /** By person: the items that followed, each with one over its gap. */
  from(item: Node): Map<Node, Map<Node, number>> {
    const byPerson = new Map<Node, Map<Node, number>>();
    for (const { user, moments, place } of this.#byItem.get(item) ?? []) {
      const followers = new Map<Node, number>();
      for (let next = place + 1; next < moments.length; next++) {
        const gap = followers.size + (moments[place].length + moments[next].length) / 2;
        if (gap > WINDOW) break;
        for (const later of moments[next]) followers.set(later, 1 / gap);
      }
      byPerson.set(user, followers);
    }
    return byPerson;
  }
}
