import { expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { newVisitorId } from '../src/knowledge/definitions/visitor.js';
import { GroupChoices } from '../src/knowledge/index/interactions/minimum-support.js';
import { keptPurchasesOf } from '../src/knowledge/index/interactions/purchases.js';
import { configure, openEngine, scores } from './support/engine.js';
import { scratch } from './support/folders.js';
import { range, runsOr, SEED } from './support/property.js';

const START = Date.now() - 86_400_000;
const ITEMS = range(40).map((n) => `i${n}`);

/** What `listOf` gives each person, added up by item. Each kind of people counts only where it is a group. */
function tally({ interactions, users }, listOf) {
  const totals = {};
  for (const areVisitors of [false, true]) {
    const lists = [...users].filter((user) => interactions.isVisitor(user) === areVisitors).map(listOf);
    for (const item of new Set(lists.flat().map(([one]) => one))) {
      const shares = lists
        .map((list) => list.reduce((total, [one, weight]) => total + (one === item ? weight : 0), 0))
        .filter(Boolean);
      if (shares.length < interactions.minGroupSize) continue;
      const [people, sum] = totals[item] ?? [0, 0];
      totals[item] = [people + shares.length, shares.reduce((total, share) => total + Math.min(1, share), sum)];
    }
  }
  return totals;
}

function momentsOf({ interactions, events }, user) {
  const chosen = [...interactions.interactionsOf(user)]
    .filter(([, { weight }]) => weight > 0)
    .map(([item, { event }]) => ({ item, time: events.at.get(event) }));
  return [...new Set(chosen.map(({ time }) => time))]
    .sort((a, b) => a - b)
    .map((time) => ({ time, items: chosen.filter((one) => one.time === time).map(({ item }) => item) }));
}

function followersIn(moments, item) {
  const place = moments.findIndex(({ items }) => items.includes(item));
  const followers = [];
  for (const { items } of place < 0 ? [] : moments.slice(place + 1)) {
    const gap = followers.length + (moments[place].items.length + items.length) / 2;
    if (gap > 15) break;
    followers.push(...items.map((later) => [later, 1 / gap]));
  }
  return followers;
}

/** By person: what an item's fans count for, the latest most. */
function sharesIn({ interactions, terms }, moments, item) {
  const fans = [...moments].flatMap(([user, own]) =>
    own
      .filter(({ items }) => items.includes(item))
      .map(({ time }) => ({ user, time, kind: interactions.isVisitor(user) })),
  );
  const inTurn = fans
    .filter(({ kind }) => fans.filter((other) => other.kind === kind).length >= interactions.minGroupSize)
    .sort((a, b) => b.time - a.time || b.kind - a.kind || terms.compare(b.user, a.user));
  return new Map(inTurn.map(({ user }, rank) => [user, 2 ** (-rank / 100)]));
}

const companionsIn = (purchases, item) =>
  purchases
    .filter((one) => one.order && one.item === item)
    .flatMap(({ order }) => {
      const others = purchases.filter((one) => one.order === order && one.item !== item);
      return others.map((one) => [one.item, 1 / Math.sqrt(others.length)]);
    });

/** Compares every count with a recount, and tells how many links there were. */
function check({ graph }, story) {
  const { timelines, baskets } = graph.interactions;
  const moments = new Map([...graph.users].map((user) => [user, momentsOf(graph, user)]));
  const purchases = new Map([...graph.users].map((user) => [user, keptPurchasesOf(graph, user)]));
  const once = (some) => some.flatMap(({ items }) => items.map((item) => [item, 1]));
  const since = START + 100_000;
  const lately = tally(graph, (user) => once(moments.get(user).filter(({ time }) => time >= since)));
  const last = tally(graph, (user) => once(moments.get(user).slice(-1)));
  const choices = new GroupChoices();
  const links = [0, 0];
  for (const item of graph.items) {
    expect([timelines.fansSince(item, since), timelines.endingWith(item)], story).toEqual([
      lately[item]?.[0] ?? 0,
      last[item]?.[0] ?? 0,
    ]);
    const shares = sharesIn(graph, moments, item);
    const followersOf = (user) =>
      followersIn(moments.get(user), item).map(([later, closeness]) => [later, closeness * (shares.get(user) ?? 0)]);
    [
      [timelines.followersOf(item, choices), followersOf],
      [baskets.companionsOf(item, choices), (user) => companionsIn(purchases.get(user), item)],
    ].forEach(([{ targets, people, sums }, listOf], kind) => {
      const counted = Object.fromEntries(
        targets.map((target, n) => [target, [people[n], expect.closeTo(sums[n], kind ? 2 : 6)]]),
      );
      expect(tally(graph, listOf), story).toEqual(counted);
      links[kind] += targets.length;
    });
  }
  return links;
}

const listsOf = (engine) =>
  [{ recent: ['i0', 'i1'] }, { cart: ['i0', 'i2'] }].map((request) => scores(engine, { ...request, first: 10 }));

it.each(range(runsOr(4)))('the live counts equal a recount after every write, in story %d', async (n) => {
  const random = seeded(`counts ${SEED} ${n}`);
  const pick = (list) => list[Math.floor(list.length * random() ** 2)];
  const folder = scratch();
  let engine = await openEngine(folder);
  const people = range(12).map((place) => (place % 3 === 2 ? newVisitorId() : `u${place}`));
  const record = (feedback) => engine.execute({ type: 'recordFeedback', feedback });
  const at = () => START + 1000 * Math.floor(200 * random());
  const browsing = () =>
    range(8).map(() => ({ user: pick(people), item: pick(ITEMS), kind: pick(['VIEW', 'LIKE', 'DISLIKE']), at: at() }));
  const sold = [];
  const ordering = (line = { user: pick(people), kind: 'CONSUME', order: `o${sold.length}`, at: at() }) =>
    [...new Set(range(pick([3, 4, 1, 70])).map(() => pick(ITEMS)))].map(
      (item) => sold[sold.push({ ...line, item }) - 1],
    );
  const steps = {
    browse: () => record(browsing()),
    order: () => record(ordering()),
    sendBack: () => record([{ ...pick(sold), kind: 'RETURN' }]),
    remove: () => engine.execute({ type: 'removeFeedback', user: pick(people), item: pick(ITEMS) }),
    async restart() {
      const lists = listsOf(engine);
      await engine.close();
      engine = await openEngine(folder);
      expect(listsOf(engine)).toEqual(lists);
    },
    erase: () => engine.execute({ type: 'deleteUser', id: pick(people.toReversed()) }),
    signIn: () => engine.execute({ type: 'mergeUsers', from: people[pick([11, 8])], into: 'u1' }),
    regroup: () => configure(engine, { minGroupSize: pick([2, 3]) }),
  };
  await record(range(25).flatMap(() => [...browsing(), ...ordering()]));
  const story = [];
  let links = check(engine, 'the start');
  while (story.push(pick(Object.keys(steps))) < 30) {
    await steps[story.at(-1)]();
    links = check(engine, story.join(' ')).map((count, kind) => count + links[kind]);
  }
  expect(Math.min(...links)).toBeGreaterThan(100);
});
