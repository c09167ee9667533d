import { addTo } from '../../../common/collections.js';
import { latestMomentOf } from '../../../common/time.js';
import { isTrade } from '../../definitions/feedback.js';
import { isGuestIri, isVisitorIri } from '../../definitions/visitor.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Events, Statements } from '../tables/statements.js';
import { OrderLine, sideOf, SIDES, type Purchase } from './order-line.js';

// A page, a backend and an export may each tell of one order, under other names for its buyer and its products. All
// that they told stays stored, and is settled here. So it does not matter which of them came first.

/** A number that more events have is one that each buyer counts for themselves, as in "their first order". */
export const MOST_EVENTS_AN_ORDER = 200;

/** The better that somebody is known, the sooner an order is theirs. */
const enum Standing {
  GUEST,
  VISITOR,
  ACCOUNT,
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
    const lines: OrderLine[] = [];
    const strayReturns: Row[] = [];
    const byOrder = new Map<Node, Row[]>();
    for (const row of rows) {
      if (!isTrade(events.kind(row))) continue;
      if (events.order.get(row)) addTo(byOrder, events.order.get(row), row);
      else if (events.kind(row) === 'RETURN') strayReturns.push(row);
      else lines.push(new OrderLine(events, item, [row], [[row]]));
    }
    for (const [order, own] of byOrder) {
      const all = own.concat(this.#reportsOfOthers(order, user, item));
      if (all.every((row) => events.kind(row) === 'RETURN')) strayReturns.push(...own);
      else lines.push(...this.#settled(user, item, all));
    }
    for (const side of strayReturns.length > 0 ? SIDES : [])
      this.#takeBackByTime(
        lines,
        strayReturns.filter((row) => sideOf(events, row) === side),
      );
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
  #settled(user: Node, item: Node, rows: readonly Row[]): OrderLine[] {
    const { events, personAt } = this;
    if (rows.length === 1) return [new OrderLine(events, item, rows, [rows])];
    const versions = this.#versionsAmong(
      rows.filter((row) => events.kind(row) === 'CONSUME'),
      item,
    );
    const standingAt = ([row]: readonly Row[]) => this.#standingOf(personAt(row));
    const buyers = versions.reduce((best, version) => (standingAt(version) > standingAt(best) ? version : best));
    if (!this.aliases.representatives(events.subject.get(buyers[0])).includes(user)) return [];
    const line = new OrderLine(events, item, buyers, versions);
    for (const row of rows)
      if (events.kind(row) === 'RETURN' && (!events.isClaimed(row) || personAt(row) === user)) line.takeBack(row);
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
    const isOfGuest = standings.size === 1 && standings.has(Standing.GUEST);
    const claimants = [...new Set(claims.map(personAt))].filter((name) => {
      const claimed = productsIn(claims.filter((row) => personAt(row) === name));
      const isBorneOut = bought.length === 0 || claimed.every((product) => bought.includes(product));
      // A guest's order goes to the claimant, and must not be torn in two.
      const isWhole = bought.every((product) => claimed.includes(product));
      return isBorneOut && (isOfGuest ? isWhole : this.#standingOf(name) !== Standing.ACCOUNT);
    });
    return claimants.length === 1 ? names.add(claimants[0]) : names;
  }

  #standingOf(person: Node): Standing {
    const iri = this.tables.terms.term(person);
    return isGuestIri(iri) ? Standing.GUEST : isVisitorIri(iri) ? Standing.VISITOR : Standing.ACCOUNT;
  }

  /** A return that names no known order takes back only what came before it, since its purchase may be older than the data. */
  #takeBackByTime(lines: readonly OrderLine[], returns: readonly Row[]): void {
    const { events, tables } = this;
    const boughtAt = ({ time }: OrderLine) => time || -Number.MAX_VALUE;
    const returnedAt = (row: Row) => latestMomentOf(events.at.get(row)) || Number.MAX_VALUE;
    const ahead = lines.toSorted((a, b) => boughtAt(b) - boughtAt(a) || tables.terms.compare(a.order, b.order));
    const owned: OrderLine[] = [];
    for (const row of returns.toSorted((a, b) => returnedAt(a) - returnedAt(b))) {
      while (ahead.length > 0 && boughtAt(ahead[ahead.length - 1]) <= returnedAt(row)) owned.push(...ahead.splice(-1));
      for (let left = events.unitsIn([row]); left > 0 && owned.length > 0;) {
        const latest = owned[owned.length - 1];
        const units = Math.min(left, latest.leftFor(sideOf(events, row)));
        latest.takeBack(row, units);
        left -= units;
        if (left > 0) owned.pop();
      }
    }
  }
}
