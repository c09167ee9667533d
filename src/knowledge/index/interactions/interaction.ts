import { sum } from '../../../common/collections.js';
import { isOpinion, type FeedbackKind, type InteractionKind, type RatingScale } from '../../definitions/feedback.js';
import type { Row } from '../tables/row-index.js';
import type { Events } from '../tables/statements.js';
import { isKept, type Purchase } from './order-line.js';
import { onUnitScale } from './scales.js';

/** What all of a person's feedback on one item comes to. */
export interface Interaction {
  readonly kind: InteractionKind;
  /** From -1 (disliked) through 0 (seen, not liked) to 1. */
  readonly weight: number;
  /** The rating, or how many times. */
  readonly value: number;
  /** The latest event of that kind. */
  readonly event: Row;
}

/** The strongest first, each with the weight of doing it once, and the weight that doing it often approaches. */
const REPEATABLE = [
  ['CONSUME', 0.7, 1],
  ['CART', 0.45, 0.6],
  ['VIEW', 0.2, 0.4],
] as const;

/** Of doing it once. */
export const usualWeightOf = (kind: (typeof REPEATABLE)[number][0]): number =>
  REPEATABLE.find(([one]) => one === kind)?.[1] ?? 0;

/** Between opinions of the same moment, which can differ only where they have ids. */
const CAUTION: readonly FeedbackKind[] = ['LIKE', 'RATING', 'DISLIKE'];

/** The latest opinion decides. Without one, uses count, then carts, then views. Undefined where all was returned. */
export function interactionOf(
  events: Events,
  rows: readonly Row[],
  scale: () => RatingScale,
  purchases: () => readonly Purchase[],
): Interaction | undefined {
  const time = (row: Row) => (Number.isNaN(events.at.get(row)) ? -Infinity : events.at.get(row));
  const isLater = (a: Row, b: Row) =>
    (time(a) - time(b) ||
      CAUTION.indexOf(events.kind(a)) - CAUTION.indexOf(events.kind(b)) ||
      events.value.get(b) - events.value.get(a)) > 0;
  const latest = (among: readonly Row[]) => among.reduce((best, row) => (isLater(row, best) ? row : best));

  const opinions = rows.filter((row) => isOpinion(events.kind(row)));
  if (opinions.length > 0) {
    const event = latest(opinions);
    const kind = events.kind(event);
    const value = events.value.get(event);
    if (kind === 'RATING') return { kind, weight: Math.max(0, onUnitScale(value, scale())), value, event };
    return kind === 'LIKE' ? { kind, weight: 1, value: 1, event } : { kind: 'DISLIKE', weight: -1, value: 1, event };
  }

  for (const [kind, once, often] of REPEATABLE) {
    const all = rows.filter((row) => events.kind(row) === kind);
    const kept = kind === 'CONSUME' && all.length > 0 ? purchases().filter(isKept) : undefined;
    const repeats = kept?.flatMap((purchase) => purchase.events) ?? all;
    if (repeats.length === 0) continue;
    const times = kept ? sum(kept.map((purchase) => purchase.kept)) : events.unitsIn(all);
    const weight = times < 1 ? once * times : often - (often - once) / (1 + Math.log(times));
    return { kind, weight, value: times, event: latest(repeats) };
  }
  return undefined;
}
