import { crc32 } from 'node:zlib';
import { addTo } from '../../../common/collections.js';
import { atOnce, forEach, type Work } from '../../../common/scheduling/pacing.js';
import { isVisitorIri } from '../../definitions/visitor.js';
import { rdf } from '../../rdf/vocabulary.js';
import type { Membership } from '../catalogue/membership.js';
import type { Effect } from '../derived.js';
import type { GraphChange } from '../graph-change.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import { Adjacency } from '../tables/adjacency.js';
import type { Archive } from '../tables/archive.js';
import { IntColumn } from '../tables/column.js';
import type { Node } from '../tables/dictionary.js';
import { NodeSet } from '../tables/node-set.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';
import { Baskets, type Line } from './baskets.js';
import { interactionOf, type Interaction } from './interaction.js';
import { MOST_EVENTS_AN_ORDER, type Ledger } from './ledger.js';
import type { Population } from './minimum-support.js';
import { isKept } from './order-line.js';
import { Ratings } from './ratings.js';
import type { Scales } from './scales.js';
import { Timelines } from './timelines.js';

/** Tells which events training must not see. */
export type HoldOut = (user: Node, item: Node, time: number) => boolean;

/** The user-item matrix, by user and by item. */
export class Interactions implements Population {
  #ratings?: Ratings;
  #timelines?: Timelines;
  #baskets?: Baskets;

  /** From each user to all that they have seen, with their interaction's weight. */
  readonly byUser = new Adjacency();
  /** The same, from each item. */
  readonly byItem = new Adjacency();
  /** In step with `byUser`: the row of the event behind each interaction, in place of its weight. */
  readonly events = new Adjacency();
  readonly #sampleKeys = new IntColumn();
  readonly #isVisitor = new IntColumn();
  readonly #fans = new IntColumn();
  readonly #byPopularity: NodeSet;

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly resources: Resources,
    private readonly membership: Membership,
    private readonly ledger: Ledger,
    readonly scales: Scales,
    readonly isHeldOut?: HoldOut,
  ) {
    this.#byPopularity = new NodeSet((a, b) => this.fans(b) - this.fans(a) || tables.terms.compare(a, b));
  }

  *fill(): Work<this> {
    yield* forEach(this.membership.users, (user) => this.#refreshUser(user));
    yield* forEach(this.membership.items, (item) => this.#refreshItem(item));
    this.byItem.compact();
    return this;
  }

  *warmUp(): Work {
    void this.mostPopularFirst;
    if (this.tables.events.ratingCount > 0) this.#ratings ??= yield* this.#newRatings().fill();
    // Even while they are empty, so that they grow with the writes and no thread has to fill its own.
    this.#timelines ??= yield* this.#filledTimelines();
    this.#baskets ??= yield* this.#filledBaskets();
  }

  transfer(archive: Archive): void {
    archive.keepAll(
      this.byUser,
      this.byItem,
      this.events,
      this.#sampleKeys,
      this.#isVisitor,
      this.#fans,
      this.#byPopularity,
    );
    this.#ratings = archive.keepOptional(this.#ratings, () => this.#newRatings());
    this.#timelines = archive.keepOptional(this.#timelines, () => new Timelines(this.tables, this));
    this.#baskets = archive.keepOptional(this.#baskets, () => new Baskets(this.tables, this));
  }

  /** How many people have a positive interaction. */
  fans(item: Node): number {
    return this.#fans.get(item);
  }

  get minGroupSize(): number {
    return this.tables.settings.get('minGroupSize');
  }

  isVisitor(user: Node): boolean {
    return this.#isVisitor.get(user) === 1;
  }

  /** From 0 to 1, and the same for one user on any copy of the data. For taking samples of people. */
  sampleKeyOf(user: Node): number {
    return (this.#sampleKeys.get(user) >>> 0) / 2 ** 32;
  }

  get ratings(): Ratings {
    return (this.#ratings ??= atOnce(this.#newRatings().fill()));
  }

  get timelines(): Timelines {
    return (this.#timelines ??= atOnce(this.#filledTimelines()));
  }

  get baskets(): Baskets {
    return (this.#baskets ??= atOnce(this.#filledBaskets()));
  }

  get mostPopularFirst(): readonly Node[] {
    return this.#byPopularity.sorted;
  }

  /** On all items or on these, and by all events or by those before a time. */
  interactionsOf(user: Node, items?: ReadonlySet<Node>, before = Infinity): Map<Node, Interaction> {
    return this.#interactionsAmong(user, this.#eventsByItem(user, items, before));
  }

  update(change: GraphChange): Effect {
    const { events } = this.tables;
    // Every rating has a new meaning once its scale has changed.
    if (
      change.hasNewRatingScale ||
      change.factsBy(rdf('type')).some(({ subject }) => this.scales.isUpsetBy(subject, true)) ||
      change.events.some(({ object }) => this.scales.isUpsetBy(object, false))
    )
      return 'stale';
    const audience = [...change.relinked].flatMap((item) =>
      events.byObject.rows(item).map((row) => events.subject.get(row)),
    );
    for (const user of change.withRepresentatives([...change.relinked, ...audience])) this.#refreshUser(user);
    const itemsByUser = new Map<Node, Node[]>();
    for (const { subject, object } of [...change.events, ...this.#othersInOrdersOf(change)])
      for (const user of this.aliases.representatives(subject)) addTo(itemsByUser, user, object);
    for (const [user, items] of itemsByUser) this.#refreshUser(user, change.withRepresentatives(items));
    for (const node of change.moved) this.#refreshItem(node);
    return 'changed';
  }

  #eventsByItem(user: Node, items?: ReadonlySet<Node>, before = Infinity): Map<Node, Row[]> {
    const { events } = this.tables;
    const eventsByItem = new Map<Node, Row[]>();
    const names = items && new Set([...items].flatMap((item) => this.resources.namesOfItem(item)));
    for (const row of this.resources.eventsBy(user, names && ((event) => names.has(events.object.get(event))))) {
      if (events.at.get(row) >= before) continue;
      for (const item of this.resources.itemsNamed(events.object.get(row)))
        if (items?.has(item) !== false && !this.isHeldOut?.(user, item, events.at.get(row)))
          addTo(eventsByItem, item, row);
    }
    return eventsByItem;
  }

  #interactionsAmong(user: Node, eventsByItem: ReadonlyMap<Node, readonly Row[]>): Map<Node, Interaction> {
    const interactions = new Map<Node, Interaction>();
    for (const [item, rows] of eventsByItem) {
      const interaction = interactionOf(
        this.tables.events,
        rows,
        () => this.scales.of(item),
        () => this.ledger.purchasesAmong(user, item, rows),
      );
      if (interaction) interactions.set(item, interaction);
    }
    return interactions;
  }

  /** When a user's positive interactions took place, as far as that is known. */
  #timesOf(user: Node, items?: ReadonlySet<Node>): Map<Node, number> {
    const { byUser, events } = this;
    const times = new Map<Node, number>();
    for (let n = byUser.start(user), end = byUser.end(user), twin = events.start(user); n < end; n++, twin++) {
      if (byUser.weights[n] <= 0 || items?.has(byUser.targets[n]) === false) continue;
      const time = this.tables.events.at.get(events.weights[twin]);
      if (!Number.isNaN(time)) times.set(byUser.targets[n], time);
    }
    return times;
  }

  /** What a user ordered, kept and did not come to dislike. */
  #linesAmong(user: Node, eventsByItem: ReadonlyMap<Node, readonly Row[]>, items?: ReadonlySet<Node>): Line[] {
    const { order, hasOrders } = this.tables.events;
    if (!hasOrders) return [];
    const weights = this.byUser.toMap(user, items);
    return [...eventsByItem]
      .filter(([item, rows]) => (weights.get(item) ?? 0) > 0 && rows.some((row) => order.get(row)))
      .flatMap(([item, rows]) => this.ledger.purchasesAmong(user, item, rows))
      .filter((purchase) => purchase.order && isKept(purchase));
  }

  /** What one of a buyer's names does to an order may change what the others have bought. */
  #othersInOrdersOf(change: GraphChange): { subject: Node; object: Node }[] {
    const { byOrder, subject, object } = this.tables.events;
    const authors = new Map<Node, Node[]>();
    for (const event of change.events) if (event.order) addTo(authors, event.order, event.subject);
    return [...authors].flatMap(([order, changed]) => {
      const isShared =
        byOrder.count(order) - changed.length <= MOST_EVENTS_AN_ORDER &&
        (new Set(changed).size > 1 || byOrder.some(order, (row) => subject.get(row) !== changed[0]));
      return isShared ? byOrder.rows(order).map((row) => ({ subject: subject.get(row), object: object.get(row) })) : [];
    });
  }

  /** On all items, or on these alone, which spares a long history. */
  #refreshUser(user: Node, items?: ReadonlySet<Node>): void {
    const eventsByItem = this.membership.users.has(user) ? this.#eventsByItem(user, items) : new Map<Node, Row[]>();
    const interactions = this.#interactionsAmong(user, eventsByItem);
    const before = this.#replace(user, interactions, items);
    if (interactions.size > 0) {
      const iri = this.tables.terms.term(user);
      this.#sampleKeys.set(user, Math.imul(crc32(iri), 0x9e3779b1));
      this.#isVisitor.set(user, Number(isVisitorIri(iri)));
    }
    this.#ratings?.refreshUser(user, interactions, items);
    this.#timelines?.refresh(user, this.#timesOf(user, items), items);
    this.#baskets?.refresh(user, this.#linesAmong(user, eventsByItem, items), items);
    for (const [item, weight] of before)
      if (weight > 0 && !((interactions.get(item)?.weight ?? 0) > 0)) this.#addFans(item, -1);
    for (const [item, { weight }] of interactions)
      if (weight > 0 && !((before.get(item) ?? 0) > 0)) this.#addFans(item, 1);
  }

  #refreshItem(node: Node): void {
    this.#byPopularity.set(node, this.membership.items.has(node));
  }

  /** Gives the weights that there were. */
  #replace(user: Node, interactions: ReadonlyMap<Node, Interaction>, items?: ReadonlySet<Node>): Map<Node, number> {
    const { byUser, byItem, events } = this;
    const weights = byUser.toMap(user, items);
    const rows = events.toMap(user, items);
    const stays = (item: Node) =>
      interactions.get(item)?.weight === weights.get(item) && interactions.get(item)?.event === rows.get(item);
    for (const item of weights.keys()) {
      if (stays(item)) continue;
      byUser.remove(user, item);
      events.remove(user, item);
      byItem.remove(item, user);
    }
    byUser.reserve(user, interactions.size);
    events.reserve(user, interactions.size);
    for (const [item, { weight, event }] of interactions) {
      if (stays(item)) continue;
      byUser.add(user, item, weight);
      events.add(user, item, event);
      byItem.add(item, user, weight);
    }
    return weights;
  }

  #filledTimelines(): Work<Timelines> {
    const people = this.tables.events.hasTimes ? this.membership.users.sorted : [];
    return new Timelines(this.tables, this).fill(people, (user) => this.#timesOf(user));
  }

  #filledBaskets(): Work<Baskets> {
    const linesOf = (user: Node) => this.#linesAmong(user, this.#eventsByItem(user));
    return new Baskets(this.tables, this).fill(this.tables.events.hasOrders ? this.membership.users : [], linesOf);
  }

  #newRatings(): Ratings {
    return new Ratings(this, this.membership.users);
  }

  #addFans(item: Node, change: number): void {
    const isListed = this.#byPopularity.has(item);
    this.#byPopularity.set(item, false);
    this.#fans.set(item, this.fans(item) + change);
    this.#byPopularity.set(item, isListed);
  }
}
