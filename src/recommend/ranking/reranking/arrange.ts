import { crc32 } from 'node:zlib';
import { stablyRounded } from '../../../common/precision.js';
import type { PathKind } from '../../../knowledge/definitions/path-kind.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../../paths/path.js';
import { bundleOf, type PathBundle } from '../../paths/weighted-path.js';
import { saying } from '../../profile/boost.js';
import type { Filter } from '../filter.js';
import type { Ranking } from '../ranking.js';
import type { Scored } from '../top-k.js';
import { poolSize, rerankByMmr } from './mmr.js';
import { Quota, type Cap } from './quota.js';

export interface Placed extends Scored {
  /** For a surprise or a pin, the part of its score that lifts it to its place. */
  readonly lift?: PathBundle;
}

export interface Pin {
  readonly item: Node;
  /** From 0, at the top of this page. */
  readonly place: number;
  readonly traceTo: (item: Node) => Trace;
}

export interface Arrangement {
  readonly diversity?: number;
  readonly surprises?: number;
  readonly pins?: readonly Pin[];
  readonly caps?: readonly Cap[];
}

interface Arranged {
  readonly page: Placed[];
  readonly hasMore: boolean;
}

const FEW_PEOPLE = 2;
const LITTLE_RATED_SHARE = 0.25;

/** Each place is drawn among this many of the best-fitting, so that different people try different items. */
const CHOICES_A_SURPRISE = 3;

/** Not on the page, and no near-duplicate of anything on it. */
export function beyond(page: readonly Pick<Scored, 'item'>[], { keyOf }: Filter): (item: Node) => boolean {
  const items = new Set(page.map(({ item }) => item));
  const keys = new Set(page.flatMap(({ item }) => keyOf?.(item) ?? []));
  return (item) => !items.has(item) && !(keys.size > 0 && keys.has(keyOf?.(item) ?? ''));
}

function surprisesFor(ranking: Ranking, filter: Filter, page: readonly Scored[], count: number): Scored[] {
  const { interactions, terms } = ranking.graph;
  const order = interactions.mostPopularFirst;
  const few = Math.max(FEW_PEOPLE, interactions.fans(order[Math.floor(order.length * (1 - LITTLE_RATED_SHARE))] ?? 0));
  const isBeyond = beyond(page, filter);
  const pool = ranking.top(
    CHOICES_A_SURPRISE * count,
    filter.narrowedTo((item) => interactions.byItem.count(item) <= few && isBeyond(item)),
  );
  const lot = ({ item }: Scored) =>
    Math.imul(crc32(terms.term(item), crc32(terms.term(ranking.context.profile.user))), 0x9e3779b1) >>> 0;
  return pool.sort((a, b) => lot(a) - lot(b)).slice(0, count);
}

/** Raised to the score of its neighbour, by a path that says why. */
function lifted({ item, score }: Scored, floor: number, kind: PathKind, traceTo: (item: Node) => Trace): Placed {
  const lift = bundleOf(kind, stablyRounded(Math.max(0, floor - score)), () => traceTo(item));
  return { item, score: Math.max(score, floor), lift };
}

/** The best that the quota has room for. Each further round leaves out the values that have become full. */
function ordinaryItems(ranking: Ranking, filter: Filter, size: number, diversity: number, quota: Quota): Arranged {
  const page: Scored[] = [];
  let hasMore = false;
  for (let open = filter; ;) {
    const room = size - page.length;
    const best = ranking.top((diversity > 0 ? poolSize(room) : room) + 1, open);
    const ordered = diversity > 0 ? rerankByMmr(ranking.graph, best, room, diversity) : best.slice(0, room);
    const before = page.length;
    for (const scored of ordered) if (quota.hasRoomFor(scored.item) && page.push(scored)) quota.count(scored.item);
    const isCapped = page.length - before < ordered.length;
    hasMore ||= isCapped || best.length > room;
    if (!isCapped) return { page, hasMore };
    const isBeyond = beyond(page, filter);
    open = filter.narrowedTo((item) => isBeyond(item) && quota.hasRoomFor(item));
  }
}

/** What is on the page anyway is no surprise. Where there are too few surprises, ordinary items keep their places. */
function withSurprises(
  ranking: Ranking,
  filter: Filter,
  ordinary: readonly Placed[],
  size: number,
  count: number,
): Placed[] {
  const picks = surprisesFor(ranking, filter, ordinary, Math.min(count, size));
  const page = ordinary.slice(0, size - picks.length);
  const floor = page.at(-1)?.score ?? 0;
  return [...page, ...picks.map((pick) => lifted(pick, floor, 'SURPRISE', saying('SURPRISE')))];
}

/** The items of one page in their order. A pin beyond the end of the list comes at its end. */
export function arrange(ranking: Ranking, filter: Filter, size: number, arrangement: Arrangement): Arranged {
  const { diversity = 0, surprises = 0, caps = [] } = arrangement;
  const pins = (arrangement.pins ?? []).filter(({ item }) => filter.admits(item)).sort((a, b) => a.place - b.place);
  const due = pins.filter(({ place }) => place < size).slice(0, size);
  const quota = new Quota(caps, size);
  for (const { item } of due) quota.count(item);
  const unpinned = pins.length > 0 ? filter.narrowedTo(beyond(pins, filter)) : filter;
  const room = size - due.length;
  const { page: ordinary, hasMore } = ordinaryItems(ranking, unpinned, room, diversity, quota);
  const page =
    surprises > 0
      ? withSurprises(
          ranking,
          unpinned.narrowedTo((item) => quota.hasRoomFor(item)),
          ordinary,
          room,
          surprises,
        )
      : ordinary;
  const placed = hasMore ? due : pins.slice(0, size - page.length);
  let last = -1;
  for (const { item, place, traceTo } of placed) {
    last = Math.min(Math.max(place, last + 1), page.length);
    const scored = ranking.scored([item]).at(0) ?? { item, score: 0 };
    page.splice(last, 0, lifted(scored, page.at(last)?.score ?? 0, 'FEATURED', traceTo));
  }
  return { page, hasMore: hasMore || placed.length < pins.length };
}
