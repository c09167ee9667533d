import { memo } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { DAY_MS, latestMomentOf } from '../../common/time.js';
import {
  bucketOf,
  BUCKETS,
  hasExpired,
  participantHash,
  type Bucket,
  type Participant,
} from '../../knowledge/definitions/participants.js';
import type { Phase } from '../../knowledge/definitions/phases.js';
import type { Purchase } from '../../knowledge/index/interactions/order-line.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { citationsIn } from './overview.js';

/** The part of a phase that a report is about. */
export interface Period {
  readonly scenario: string;
  readonly phase: Phase;
  readonly id: string;
  /** It has those who were first served from `first` on, and what they did until `last`. */
  readonly first: number;
  readonly last: number;
  readonly now: number;
}

/** How far before somebody's first list their purchases tell what they would have spent anyway. */
const EARLIER_MS = 90 * DAY_MS;

/** What cites a list came after it, though a device's clock may say otherwise by this much. */
const SLOW_CLOCK_MS = 3_600_000;

/** What one person did from their first list on, or what several did in all. */
export class Conduct {
  clicks = 0;
  purchases = 0;
  revenue = 0;
  unconfirmedPurchases = 0;
  citedClicks = 0;
  citedPurchases = 0;
  citedRevenue = 0;
  earlierPurchases = 0;
  earlierRevenue = 0;

  constructor(
    readonly exposedAt = 0,
    readonly isJoined = false,
  ) {}

  static sum(all: readonly Conduct[]): Conduct {
    const total = new Conduct();
    for (const one of all) {
      total.clicks += one.clicks;
      total.purchases += one.purchases;
      total.revenue += one.revenue;
      total.unconfirmedPurchases += one.unconfirmedPurchases;
      total.citedClicks += one.citedClicks;
      total.citedPurchases += one.citedPurchases;
      total.citedRevenue += one.citedRevenue;
      total.earlierPurchases += one.earlierPurchases;
    }
    return total;
  }
}

export interface Observations {
  /** By group. */
  readonly users: readonly number[];
  readonly firstExposure: number;
  /** By group, of those who did anything. */
  readonly conduct: readonly (readonly Conduct[])[];
}

class Observer implements Observations {
  readonly users: number[];
  firstExposure = Infinity;
  readonly conduct: Conduct[][];
  readonly #buckets: Bucket[] = [];
  /** By person. Null for those who take no part. */
  readonly #people: (Conduct | null | undefined)[];
  readonly #cites: (row: Row) => boolean;

  constructor(
    private readonly graph: UserItemGraph,
    private readonly period: Period,
  ) {
    this.users = period.phase.groups.map(() => 0);
    this.conduct = period.phase.groups.map(() => []);
    this.#people = new Array<undefined>(graph.terms.size);
    const listAt = citationsIn(graph);
    this.#cites = (row) => {
      const list = listAt(row);
      return list?.phase === period.id && list.scenario === period.scenario;
    };
  }

  *countUsers(): Work {
    const { scenario, id } = this.period;
    yield* forEach(Array(BUCKETS).keys(), (number) => {
      const bucket = (this.#buckets[number] = this.graph.experiments.bucket(scenario, id, number));
      for (let place = 0; place < bucket.size; place++) {
        const participant = bucket.at(place);
        if (!this.#takesPart(participant)) continue;
        this.users[participant.group]++;
        this.firstExposure = Math.min(this.firstExposure, participant.exposedAt);
      }
    });
  }

  *readEvents(): Work {
    const { events, ledger } = this.graph;
    const { phase, last } = this.period;
    const buyers = new BitSet();
    yield* forEach(this.firstExposure < Infinity ? events.rows() : [], (row) => {
      const time = events.at.get(row);
      const isRelevant = time <= last && time >= phase.start - EARLIER_MS;
      if (isRelevant && events.kind(row) === 'CONSUME') buyers.add(ledger.personAt(row));
      else if (isRelevant && events.kind(row) === 'VIEW') this.#takeClick(row, time);
    });
    yield* forEach(buyers.array(), (buyer) => ledger.purchasesOf(buyer).forEach((one) => this.#takePurchase(one)));
  }

  #takeClick(row: Row, time: number): void {
    const { events, ledger } = this.graph;
    const isCited = this.#cites(row);
    const latest = latestMomentOf(time) + (isCited ? SLOW_CLOCK_MS : 0);
    const own = latest >= this.firstExposure ? this.#conductOf(ledger.personAt(row)) : undefined;
    if (!own || latest < own.exposedAt || !events.counts(row)) return;
    own.clicks++;
    if (isCited) own.citedClicks++;
  }

  /** It counts for the name under which it was placed on the site, if that one takes part. */
  #takePurchase({ reports, sold, revenue, isConfirmed }: Purchase): void {
    const { events, ledger } = this.graph;
    // An export's time may lack its zone, whereas a page's word must not make an old order new.
    const isTimely = (row: Row) => Math.abs(events.at.get(row) - latestMomentOf(events.at.get(reports[0]))) <= DAY_MS;
    const live = reports.length > 1 ? reports.filter((row) => events.isLive(row) && isTimely(row)) : [];
    const time = events.at.get(live.at(0) ?? reports[0]);
    const own = [...live, ...reports].map((row) => this.#conductOf(ledger.personAt(row))).find(Boolean);
    if (!own || !(time <= this.period.last) || sold + revenue === 0) return;
    const { exposedAt, isJoined } = own;
    const isCited = reports.some(this.#cites);
    const count = Number(sold > 0);
    if (latestMomentOf(time) >= exposedAt - (isCited ? SLOW_CLOCK_MS : 0)) {
      own.purchases += count;
      own.revenue += revenue;
      own.unconfirmedPurchases += Number(!isConfirmed);
      own.citedPurchases += isCited ? count : 0;
      own.citedRevenue += isCited ? revenue : 0;
    } else if (!isJoined && time >= exposedAt - EARLIER_MS) {
      // Whether somebody signs in, and so brings a past along, may be a variant's doing.
      own.earlierPurchases += count;
      own.earlierRevenue += revenue;
    }
  }

  #conductOf(person: Node): Conduct | null {
    const known = this.#people[person];
    return known === undefined ? (this.#people[person] = this.#newConductOf(person)) : known;
  }

  #newConductOf(person: Node): Conduct | null {
    const { aliases, terms } = this.graph;
    for (const name of aliases.names(person)) {
      const hash = participantHash(terms.term(name));
      const participant = this.#buckets[bucketOf(hash)].find(hash);
      if (!participant || !this.#takesPart(participant)) continue;
      const conduct = new Conduct(participant.exposedAt, participant.isJoined);
      this.conduct[participant.group].push(conduct);
      return conduct;
    }
    return null;
  }

  #takesPart(participant: Participant): boolean {
    const { first, last, now } = this.period;
    return participant.exposedAt >= first && participant.exposedAt <= last && !hasExpired(participant, now);
  }
}

/** Who was served in a period, and all that they did from then on, wherever on the site. */
export function* observe(graph: UserItemGraph, period: Period): Work<Observations> {
  const observer = new Observer(graph, period);
  yield* observer.countUsers();
  yield* observer.readEvents();
  return observer;
}

/** Release 0.2.0 kept only how many were served, so its phase has what cites a list, as that release counted it. */
export function* observeCitations(
  graph: UserItemGraph,
  audiences: readonly number[],
  groupAt: (row: Row) => number,
): Work<Observations> {
  const { events } = graph;
  const byGroup = audiences.map(() => new Map<Node, Conduct>());
  yield* forEach(events.rows(), (row) => {
    const kind = events.kind(row);
    const group = kind === 'VIEW' || kind === 'CONSUME' ? groupAt(row) : -1;
    if (group < 0 || !events.counts(row)) return;
    const own = memo(byGroup[group], events.subject.get(row), () => new Conduct());
    if (kind === 'VIEW') own.citedClicks = ++own.clicks;
    else own.citedPurchases = ++own.purchases;
    own.citedRevenue = own.revenue += events.amount.get(row);
  });
  return {
    // The size of a large audience is an estimate, which may lie outside what is known of it.
    users: audiences.map((size, group) => Math.max(size, byGroup[group].size)),
    firstExposure: 0,
    conduct: byGroup.map((people) => [...people.values()]),
  };
}
