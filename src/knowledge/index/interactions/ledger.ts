import { addTo, sum } from '../../../common/collections.js';
import { latestMomentOf } from '../../../common/time.js';
import { isTrade } from '../../definitions/feedback.js';
import { isGuestIri, isVisitorIri } from '../../definitions/visitor.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Events, Statements } from '../tables/statements.js';

// A page, a backend and an export may each tell of one order, under other names for its buyer and its products. All
// that they told stays stored, and is settled here. So it does not matter which of them came first.

/** One product in one order, or one purchase or use without an order. */
export interface Purchase {
  readonly item: Node;
  /** NONE where it has none. */
  readonly order: Node;
  /** NaN where it has none. */
  readonly time: number;
  /** The buyer's events that stand for it: one for each variant. */
  readonly events: readonly Row[];
  /** Every event that tells of it, whoever's it is. */
  readonly reports: readonly Row[];
  readonly isConfirmed: boolean;
  readonly bought: number;
  /** The units that were not returned. */
  readonly kept: number;
  /** What a key or an import has confirmed, less what they say went back. */
  readonly revenue: number;
}

/** A use that counts no times was never returned. */
export const isKept = ({ bought, kept }: Purchase): boolean => kept > 0 || bought === 0;

/** A number that more events have is one that each buyer counts for themselves, as in "their first order". */
export const MOST_EVENTS_AN_ORDER = 200;

/** The better that somebody is known, the sooner an order is theirs. */
const enum Standing {
  GUEST,
  VISITOR,
  ACCOUNT,
}

const amountIn = (events: Events, rows: readonly Row[]) => sum(rows.map((row) => events.amount.get(row)));

/** A purchase, while its returns are taken off. */
class Line implements Purchase {
  readonly order: Node;
  readonly time: number;
  readonly isConfirmed: boolean;
  readonly bought: number;
  kept: number;
  readonly #paid: number;
  #unitsRefunded = 0;
  #refunded = 0;

  /** Each of the `versions` is all that one side has said of it. The most trusted comes first. */
  constructor(
    private readonly table: Events,
    readonly item: Node,
    readonly events: readonly Row[],
    private readonly versions: readonly (readonly Row[])[],
  ) {
    this.order = table.order.get(events[0]);
    this.time = table.at.get(events[0]);
    this.isConfirmed = !table.isClaimed(versions[0][0]);
    this.kept = this.bought = table.unitsIn(versions[0]);
    const priced = versions.find((rows) => !table.isClaimed(rows[0]) && amountIn(table, rows) > 0);
    this.#paid = priced ? (amountIn(table, priced) * this.bought) / (table.unitsIn(priced) || 1) : 0;
  }

  get reports(): Row[] {
    return this.versions.flat();
  }

  get revenue(): number {
    return this.#unitsRefunded >= this.bought ? 0 : Math.max(0, this.#paid - this.#refunded);
  }

  /** A return that is in an export was most likely sent live too, so the side that knows of most is believed. */
  takeOwnReturns(returns: readonly Row[]): void {
    const { table } = this;
    const confirmed = returns.filter((row) => !table.isClaimed(row));
    const sides = [confirmed.filter((row) => table.isLive(row)), confirmed.filter((row) => !table.isLive(row))];
    const claimed = returns.filter((row) => table.isClaimed(row));
    this.#unitsRefunded = Math.max(...sides.map((rows) => table.unitsIn(rows)));
    this.#refunded = Math.max(...sides.map((rows) => sum(rows.map((row) => this.#refundOf(row)))));
    this.kept = Math.max(0, this.bought - Math.max(this.#unitsRefunded, table.unitsIn(claimed)));
  }

  /** Takes as many of a return's units as it has left, and tells how many that were. */
  takeBack(row: Row, most: number): number {
    const units = Math.min(most, this.kept);
    this.kept -= units;
    if (units === 0 || this.table.isClaimed(row)) return units;
    this.#unitsRefunded += units;
    this.#refunded += (this.#refundOf(row) * units) / this.table.unitsIn([row]);
    return units;
  }

  #refundOf(row: Row): number {
    return this.table.amount.get(row) || (this.#paid * this.table.unitsIn([row])) / (this.bought || 1);
  }
}

/** What each person has bought and kept, with each order once. */
export class Ledger {
  private readonly events: Events;

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly resources: Resources,
  ) {
    this.events = tables.events;
  }

  /** In no order, and with those that were returned. */
  purchasesOf(user: Node): Purchase[] {
    const { events, resources } = this;
    const byItem = new Map<Node, Row[]>();
    for (const row of resources.eventsBy(user, (event) => isTrade(events.kind(event))))
      for (const item of resources.itemsNamed(events.object.get(row))) addTo(byItem, item, row);
    return [...byItem].flatMap(([item, rows]) => this.purchasesAmong(user, item, rows));
  }

  /** A user's feedback, without the purchases that are only another report of one. */
  standingEventsOf(user: Node): Row[] {
    const standing = new Set(this.purchasesOf(user).flatMap(({ events }) => events));
    return this.resources.eventsBy(user, (row) => this.events.kind(row) !== 'CONSUME' || standing.has(row));
  }

  /** `rows` are the user's events on the item. */
  purchasesAmong(user: Node, item: Node, rows: readonly Row[]): Purchase[] {
    const { events } = this;
    const lines: Line[] = [];
    const strayReturns: Row[] = [];
    const byOrder = new Map<Node, Row[]>();
    for (const row of rows) {
      if (!isTrade(events.kind(row))) continue;
      if (events.order.get(row)) addTo(byOrder, events.order.get(row), row);
      else if (events.kind(row) === 'RETURN') strayReturns.push(row);
      else lines.push(new Line(events, item, [row], [[row]]));
    }
    for (const [order, own] of byOrder) {
      const all = own.concat(this.#reportsOfOthers(order, user, item));
      if (all.every((row) => events.kind(row) === 'RETURN')) strayReturns.push(...own);
      else lines.push(...this.#settled(user, item, all));
    }
    if (strayReturns.length > 0) this.#takeBackByTime(lines, strayReturns);
    return lines;
  }

  readonly personAt = (row: Row): Node => this.aliases.representative(this.events.subject.get(row));

  /** Those whose purchase this event may tell of. */
  peopleAround(row: Row): Node[] {
    const { byOrder, order } = this.events;
    const isShared = order.get(row) && byOrder.count(order.get(row)) <= MOST_EVENTS_AN_ORDER;
    return (isShared ? byOrder.rows(order.get(row)) : [row]).map(this.personAt);
  }

  /** The line, unless it is somebody else's. */
  #settled(user: Node, item: Node, rows: readonly Row[]): Line[] {
    const { events, personAt } = this;
    if (rows.length === 1) return [new Line(events, item, rows, [rows])];
    const versions = this.#versionsAmong(
      rows.filter((row) => events.kind(row) === 'CONSUME'),
      item,
    );
    const standingAt = ([row]: readonly Row[]) => this.#standingOf(personAt(row));
    const buyers = versions.reduce((best, version) => (standingAt(version) > standingAt(best) ? version : best));
    if (!this.aliases.representatives(events.subject.get(buyers[0])).includes(user)) return [];
    const line = new Line(events, item, buyers, versions);
    line.takeOwnReturns(
      rows.filter((row) => events.kind(row) === 'RETURN' && (!events.isClaimed(row) || personAt(row) === user)),
    );
    return [line];
  }

  /** The lines of variants add up, whereas a line under their product's own id tells of the same purchase again. */
  #versionsAmong(purchases: readonly Row[], item: Node): Row[][] {
    const { events, personAt, aliases, tables } = this;
    const namesVariant = (row: Row) => !aliases.representatives(events.object.get(row)).includes(item);
    const versions = new Map<string, Row[]>();
    for (const row of purchases.toSorted((a, b) => tables.terms.compare(events.object.get(a), events.object.get(b))))
      addTo(versions, `${personAt(row)} ${events.isClaimed(row)} ${namesVariant(row)}`, row);
    const isExported = (rows: readonly Row[]) => rows.some((row) => !events.isLive(row));
    return [...versions.values()].sort(
      (a, b) =>
        Number(events.isClaimed(a[0])) - Number(events.isClaimed(b[0])) ||
        Number(isExported(b)) - Number(isExported(a)) ||
        this.#standingOf(personAt(b[0])) - this.#standingOf(personAt(a[0])) ||
        Number(namesVariant(b[0])) - Number(namesVariant(a[0])),
    );
  }

  /** The events on this line under the buyer's other names. */
  #reportsOfOthers(order: Node, user: Node, item: Node): Row[] {
    const { events, personAt, resources } = this;
    if (events.byOrder.count(order) > MOST_EVENTS_AN_ORDER) return [];
    if (!events.byOrder.some(order, (row) => personAt(row) !== user)) return [];
    const rows = events.byOrder.rows(order).filter((row) => isTrade(events.kind(row)));
    const names = this.#namesOfBuyer(rows);
    if (!names.delete(user)) return [];
    return rows.filter(
      (row) =>
        names.has(personAt(row)) && resources.itemsNamed(events.object.get(row)).includes(item) && events.counts(row),
    );
  }

  /**
   * A buyer may appear as an account, a visitor and a guest, but two of a kind are two people. Anybody can claim an
   * order's number, so a claim is of the same order only where it is the only one, and all of it is borne out.
   */
  #namesOfBuyer(rows: readonly Row[]): Set<Node> {
    const { events, personAt, resources } = this;
    const confirmed = rows.filter((row) => !events.isClaimed(row));
    const names = new Set(confirmed.map(personAt));
    const standings = new Set(Array.from(names, (name) => this.#standingOf(name)));
    if (names.size === 0 || standings.size < names.size) return new Set();

    const productsIn = (some: readonly Row[]) =>
      some.flatMap((row) => (events.kind(row) === 'CONSUME' ? resources.itemsNamed(events.object.get(row)) : []));
    const bought = productsIn(confirmed);
    const claims = rows.filter((row) => !names.has(personAt(row)));
    const claimants = [...new Set(claims.map(personAt))].filter(
      (name) =>
        (this.#standingOf(name) !== Standing.ACCOUNT || (standings.size === 1 && standings.has(Standing.GUEST))) &&
        (bought.length === 0 ||
          productsIn(claims.filter((row) => personAt(row) === name)).every((product) => bought.includes(product))),
    );
    return claimants.length === 1 ? names.add(claimants[0]) : names;
  }

  #standingOf(person: Node): Standing {
    const iri = this.tables.terms.term(person);
    return isGuestIri(iri) ? Standing.GUEST : isVisitorIri(iri) ? Standing.VISITOR : Standing.ACCOUNT;
  }

  /** A return that names no known order takes back only what came before it, since its purchase may be older than the data. */
  #takeBackByTime(lines: readonly Line[], returns: readonly Row[]): void {
    const { events, tables } = this;
    const boughtAt = ({ time }: Line) => time || -Number.MAX_VALUE;
    const returnedAt = (row: Row) => latestMomentOf(events.at.get(row)) || Number.MAX_VALUE;
    const ahead = lines.toSorted((a, b) => boughtAt(b) - boughtAt(a) || tables.terms.compare(a.order, b.order));
    const owned: Line[] = [];
    for (const row of returns.toSorted((a, b) => returnedAt(a) - returnedAt(b))) {
      while (ahead.length > 0 && boughtAt(ahead[ahead.length - 1]) <= returnedAt(row)) owned.push(...ahead.splice(-1));
      for (let left = events.unitsIn([row]); left > 0 && owned.length > 0;) {
        left -= owned[owned.length - 1].takeBack(row, left);
        if (left > 0) owned.pop();
      }
    }
  }
}
