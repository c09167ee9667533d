import { memo, topK } from '../../../common/collections.js';
import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { Adjacency } from '../tables/adjacency.js';
import type { Archive } from '../tables/archive.js';
import { IntColumn } from '../tables/column.js';
import type { Node } from '../tables/dictionary.js';
import { NodeSet } from '../tables/node-set.js';
import type { Statements } from '../tables/statements.js';
import { LinkCache, strongestChoices, type CountedLinks } from './counted-links.js';
import type { GroupChoices, Population } from './minimum-support.js';

/** How many later items count as following one. */
const WINDOW = 15;
/** Two moments of twice that size are too far apart, so a choice has no bearing on any that is further away. */
const REACH = 4 * WINDOW;
/**
 * Only an item's latest fans are asked what they went on to, and each counts half once so many have come after them. So
 * its links fade as fast as its audience turns over: in minutes for a headline, and in years for a book.
 */
const LATEST_FANS = { asked: 400, halfLife: 100 };
const FOLLOWERS_AN_ITEM = 50;
/** A history that ends with more items at once ends with none in particular. */
const MOST_AT_ONCE = 100;
/** One or two people do not make an item current, nor move the present. */
const FEW = 3;

export interface Followers extends CountedLinks {
  /** The time from which the fans date who make up most of these sums, or -Infinity where that takes all. */
  readonly since: number;
}

/** Who chose what, in the order of time. It has the positive interactions that have a time. */
export class Timelines {
  /** From each person to their items, with times for weights and the oldest first. */
  readonly #byPerson = new Adjacency();
  /** The same from each item, with account holders and visitors in two lists. At one time, people go by IRI. */
  readonly #byItem = new Adjacency();
  /** For the same keys: how many people's histories end with the item. */
  readonly #endings = new IntColumn();
  readonly #current: NodeSet;
  readonly #followers: LinkCache<Followers>;

  constructor(
    private readonly tables: Statements,
    private readonly population: Population,
  ) {
    this.#current = new NodeSet((a, b) => this.#currentAt(b) - this.#currentAt(a) || tables.terms.compare(a, b));
    this.#followers = new LinkCache(population);
  }

  /** `people` are in the order of their IRIs. */
  *fill(people: readonly Node[], timesOf: (person: Node) => ReadonlyMap<Node, number>): Work<this> {
    const items = new Set<Node>();
    yield* forEach(people, (person) => {
      const times = timesOf(person);
      this.#byPerson.reserve(person, times.size);
      for (const [item, time] of times) {
        this.#byPerson.add(person, item, time);
        this.#byItem.add(this.#keyOf(item, person), person, time);
        items.add(item);
      }
      this.#byPerson.sortByWeight(person);
      this.#countEnding(person, 1);
    });
    yield* forEach(items, (item) => {
      for (const key of keysOf(item)) this.#byItem.sortByWeight(key);
      this.#current.set(item, this.#currentAt(item) > -Infinity);
    });
    this.#byItem.compact();
    return this;
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.#byPerson, this.#byItem, this.#endings, this.#current);
  }

  /** Makes these the times of a person's choices: of all, or of those `among` some items. */
  refresh(person: Node, times: ReadonlyMap<Node, number>, among?: ReadonlySet<Node>): void {
    const before = this.#byPerson.toMap(person, among);
    this.#countEnding(person, -1);
    for (const [item, time] of before) if (times.get(item) !== time) this.#remove(person, item, time);
    for (const [item, time] of times) if (before.get(item) !== time) this.#insert(person, item, time);
    this.#countEnding(person, 1);
  }

  /** The items that a few people have chosen, those for which that took the least time back from now first. */
  get mostCurrentFirst(): readonly Node[] {
    return this.#current.sorted;
  }

  /** The last moment by which a few had chosen one item. It stands in for the clock, so that old data has its present too. */
  get present(): number {
    return this.#current.size > 0 ? this.#currentAt(this.mostCurrentFirst[0]) : NaN;
  }

  fansSince(item: Node, time: number): number {
    const lists = this.#byItem;
    return this.#supported(item, (key) => lists.end(key) - lists.firstFrom(key, time));
  }

  /** How many people's histories end with it. */
  endingWith(item: Node): number {
    return this.#supported(item, (key) => this.#endings.get(key));
  }

  /** Whether somebody chose things at several times. */
  hasOrder(person: Node): boolean {
    const lists = this.#byPerson;
    return lists.count(person) > 1 && lists.weights[lists.start(person)] < lists.weights[lists.end(person) - 1];
  }

  /** The latest `most` of the account holders who chose an item, or of the visitors, each with the time. */
  fansOf(item: Node, areVisitors: boolean, most = Infinity): [person: Node, time: number][] {
    const lists = this.#byItem;
    const key = keysOf(item)[Number(areVisitors)];
    const fans: [Node, number][] = [];
    for (let end = lists.end(key), n = Math.max(lists.start(key), end - most); n < end; n++)
      fans.push([lists.targets[n], lists.weights[n]]);
    return fans;
  }

  /** What somebody chose soon after a time, each with one over its gap. Items of one moment do not follow each other. */
  forEachAfter(person: Node, time: number, visit: (item: Node, closeness: number) => void): void {
    const lists = this.#byPerson;
    const { targets, weights: times } = lists;
    const end = lists.end(person);
    const endOfMoment = (start: number) => {
      let next = start + 1;
      while (next < end && times[next] === times[start] && next - start < 2 * WINDOW) next++;
      return next;
    };
    const own = lists.firstFrom(person, time);
    const first = endOfMoment(own);
    for (let n = first; n < end;) {
      const next = endOfMoment(n);
      const gap = n - first + (first - own + next - n) / 2;
      if (gap > WINDOW) return;
      for (; n < next; n++) visit(targets[n], 1 / gap);
    }
  }

  /** What an item's latest fans went on to. */
  followersOf(item: Node, choices: GroupChoices): Followers {
    return memo(this.#followers, item, () => {
      const kinds = [false, true].map((areVisitors) => this.fansOf(item, areVisitors, LATEST_FANS.asked));
      const supported = kinds.filter(({ length }) => length >= this.population.minGroupSize);
      const asked = topK(supported.flat().reverse(), LATEST_FANS.asked, ([, one], [, other]) => other - one);
      const ranks = new Map(asked.map(([person], rank) => [person, rank]));
      choices.ofLists(this.population, ranks, this.tables.terms.size, (person, rank, add) => {
        const share = 2 ** (-rank / LATEST_FANS.halfLife);
        this.forEachAfter(person, asked[rank][1], (later, closeness) => add(later, share * closeness));
      });
      const since = asked.at(2 * LATEST_FANS.halfLife)?.[1] ?? -Infinity;
      return { ...strongestChoices(this.tables, choices, FOLLOWERS_AN_ITEM), asked: asked.length, since };
    });
  }

  #keyOf(item: Node, person: Node): number {
    return keysOf(item)[Number(this.population.isVisitor(person))];
  }

  /** Each of the two kinds of people counts only where it is a group of its own. */
  #supported(item: Node, countOf: (key: number) => number): number {
    const { minGroupSize } = this.population;
    const [holders, visitors] = keysOf(item).map(countOf);
    return (holders >= minGroupSize ? holders : 0) + (visitors >= minGroupSize ? visitors : 0);
  }

  #currentAt(item: Node): number {
    const lists = this.#byItem;
    return Math.max(
      ...keysOf(item).map((key) => (lists.count(key) < FEW ? -Infinity : lists.weights[lists.end(key) - FEW])),
    );
  }

  #countEnding(person: Node, change: number): void {
    const lists = this.#byPerson;
    if (lists.count(person) === 0) return;
    const end = lists.end(person);
    const start = lists.firstFrom(person, lists.weights[end - 1]);
    for (let n = start; n < end && end - start <= MOST_AT_ONCE; n++) {
      const key = this.#keyOf(lists.targets[n], person);
      this.#endings.set(key, this.#endings.get(key) + change);
    }
  }

  #insert(person: Node, item: Node, time: number): void {
    const [byPerson, byItem, key] = [this.#byPerson, this.#byItem, this.#keyOf(item, person)];
    const isLater = (n: number) =>
      (byItem.weights[n] - time || this.tables.terms.compare(byItem.targets[n], person)) > 0;
    this.#reorder(item, () => byItem.insertAt(key, byItem.firstWhere(key, isLater), person, time));
    byPerson.insertAt(person, byPerson.firstFrom(person, time), item, time);
    this.#dropAround(person, byPerson.firstFrom(person, time));
  }

  #remove(person: Node, item: Node, time: number): void {
    const [byPerson, byItem, key] = [this.#byPerson, this.#byItem, this.#keyOf(item, person)];
    this.#reorder(item, () => byItem.removeAt(key, byItem.targets.indexOf(person, byItem.firstFrom(key, time))));
    const place = byPerson.targets.indexOf(item, byPerson.firstFrom(person, time));
    this.#dropAround(person, place);
    byPerson.removeAt(person, place);
  }

  #reorder(item: Node, change: () => void): void {
    this.#current.set(item, false);
    change();
    this.#current.set(item, this.#currentAt(item) > -Infinity);
  }

  #dropAround(person: Node, place: number): void {
    const lists = this.#byPerson;
    const [start, end] = [Math.max(lists.start(person), place - REACH), Math.min(lists.end(person), place + REACH)];
    this.#followers.drop(lists.targets.subarray(start, end));
  }
}

/** Of an item's account holders, and of its visitors. */
const keysOf = (item: Node) => [2 * item, 2 * item + 1];
