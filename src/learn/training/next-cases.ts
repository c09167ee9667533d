import { evenSample, memo } from '../../common/collections.js';
import { shuffled } from '../../common/linalg/random.js';
import { cached } from '../../knowledge/index/caches.js';
import {
  basketsOf,
  hasOrders,
  keptPurchasesOf,
  purchaseDays,
  type Basket,
} from '../../knowledge/index/interactions/purchases.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { profileOf } from '../../recommend/profile/profile.js';
import type { Case } from './cases.js';
import type { Moment } from './replay.js';

// Cases for feedback with times or orders: what came next, and what completed a cart.

/** Of the people who are looked at, to tell whether anybody comes back for anything. */
const SAMPLE = 500;
const LEAST_REPEAT_SHARE = 0.02;

const comesBack = cached(['interactions'], (graph: UserItemGraph) => {
  const days = evenSample(graph.users.sorted, SAMPLE).flatMap((user) => [
    ...purchaseDays(keptPurchasesOf(graph, user)).byItem.values(),
  ]);
  return days.filter(({ length }) => length > 1).length > LEAST_REPEAT_SHARE * days.length;
});

/** When somebody did something to which items that they think well of, the oldest first. Empty unless all is dated. */
export function timelineOf(graph: UserItemGraph, user: Node): [time: number, items: Set<Node>][] {
  const { events, resources, interactions, items } = graph;
  const weights = interactions.byUser.toMap(user);
  const moments = new Map<number, Set<Node>>();
  for (const row of resources.eventsBy(user, (event) => events.kind(event) !== 'RETURN')) {
    const time = events.at.get(row);
    for (const item of resources.itemsNamed(events.object.get(row)))
      if ((weights.get(item) ?? 0) > 0 && items.has(item) && !interactions.isHeldOut?.(user, item, time))
        memo(moments, time, () => new Set()).add(item);
  }
  return moments.has(NaN) ? [] : [...moments].sort(([a], [b]) => a - b);
}

/** A person as they were just before a moment, and what they chose at it. */
function nextCase(graph: UserItemGraph, user: Node, [asOf, chosen]: [number, Set<Node>], includesSeen: boolean): Case {
  const profile = profileOf(graph, { user, asOf, includesSeen });
  return { profile, relevant: new Set([...chosen].filter((item) => includesSeen || !profile.seeds.has(item))) };
}

/** Undefined for a history without an order in time. */
export function nextCases(graph: UserItemGraph, user: Node, random: () => number): Case[] | undefined {
  const timeline = timelineOf(graph, user);
  const last = timeline.length - 1;
  if (last < 1) return undefined;
  const places = new Set([last, Math.max(1, last - 1), 1 + Math.floor(random() * last)]);
  return [...places].map((place) => nextCase(graph, user, timeline[place], comesBack(graph) && random() < 0.6));
}

/** What somebody chose at one moment of a replay, and what completed their order then. */
export function casesAt(graph: UserItemGraph, { user, time }: Moment, random: () => number): Case[] {
  const moment = timelineOf(graph, user).find(([one]) => one === time);
  if (!moment) return [];
  const baskets = hasOrders(graph) ? basketsOf(graph, user).filter((basket) => basket.time === time) : [];
  return [
    nextCase(graph, user, moment, comesBack(graph) && random() < 0.6),
    ...baskets.slice(0, 1).map((basket) => cartCase(graph, user, basket, random)),
  ];
}

/** Part of an order as a cart, and the rest as what completes it. */
function cartCase(graph: UserItemGraph, buyer: Node, { time, items }: Basket, random: () => number): Case {
  const hidden = 1 + Math.floor((items.size - 1) * random() ** 3);
  const user = random() < 0.25 ? buyer : NONE;
  const lines = shuffled([...items].sort(graph.terms.compare), random);
  const asOf = Number.isNaN(time) ? undefined : time;
  const profile = profileOf(graph, { user: asOf === undefined ? NONE : user, asOf, cart: lines.slice(hidden) });
  return {
    profile,
    relevant: new Set(lines.slice(0, hidden).filter((item) => graph.items.has(item) && !profile.seeds.has(item))),
  };
}

export function cartCases(graph: UserItemGraph, user: Node, random: () => number): Case[] {
  const baskets = hasOrders(graph) ? shuffled(basketsOf(graph, user), random).slice(0, 2) : [];
  return baskets.map((basket) => cartCase(graph, user, basket, random));
}
