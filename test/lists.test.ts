import { describe, expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { running } from './support/cli.js';
import { engineWith } from './support/engine.js';
import { CIRCLES } from './support/graph.js';
import { clientOf, serve } from './support/http.js';
import { range } from './support/property.js';
import { RECORD } from './support/shop.js';

const DAY_MS = 86_400_000;

describe('in the demo', () => {
  async function demo() {
    const { greeting, url } = await running(['demo']);
    return clientOf(url, /#key=(\S+)/.exec(greeting)[1]);
  }

  it('a disliked car lowers those like it, and leaves all others in the list', async () => {
    const { ask } = await demo();
    const user = 'newcomer';
    const cars = async () => {
      const { recommendations } = await ask(
        `{ recommendations(user: "${user}", domain: "cars", first: 99) { nodes { item { id } score } } }`,
      );
      return new Map(recommendations.nodes.map(({ item, score }) => [item.id, score]));
    };
    const before = await cars();
    const [disliked, ...rest] = before.keys();
    const { item } = await ask(
      `{ item(id: "${disliked}") { similarItems(domain: "cars", strategy: CONTENT, first: 1) { nodes { item { id } } } } }`,
    );
    await ask(RECORD, { feedback: [{ user, item: disliked, kind: 'DISLIKE' }] });

    const after = await cars();
    const twin = item.similarItems.nodes[0].item.id;
    expect(rest.length).toBeGreaterThan(20);
    expect([...after.keys()].sort()).toEqual(rest.sort());
    expect(after.get(twin)).toBeLessThan(before.get(twin));
    expect([...after.keys()].indexOf(twin)).toBeGreaterThanOrEqual(Math.max(rest.indexOf(twin), rest.length / 3));
  });

  it('nothing names "Crime fiction" once Lucia has rejected it', async () => {
    const { ask } = await demo();
    const mentions = async () => {
      const lists = await Promise.all(
        ['AUTO', 'INTEREST_PATHS', 'TAXONOMY', 'CONTENT', 'DEMOGRAPHIC', 'RESOURCE_CONTEXT'].map((strategy) =>
          ask(`{ recommendations(user: "lucia", strategy: ${strategy}, first: 30) { nodes {
            reasons(first: 20) { sentence about { label } basedOn { label } } paths(first: 50) { sentence steps { to { label } } } } } }`),
        ),
      );
      return [...new Set(JSON.stringify(lists).match(/"[^"]*\bcrime fiction\b[^"]*"/gi))];
    };
    expect((await mentions()).length).toBeGreaterThan(3);
    await ask('mutation { rejectReason(user: "lucia", because: "dbr:Crime_fiction") { added } }');
    expect(await mentions()).toEqual([]);
  });
});

it('keeps nearly the same list after a stray view that comes long after a long history, where feedback fades fast', async () => {
  const random = seeded('orders');
  const dayOf = (day) => new Date(1.7e12 + day * DAY_MS).toISOString();
  const bought = (user, item, day) => `user:${user} <urn:semrec:feedback:CONSUME?at=${dayOf(day)}> item:${item} .`;
  const inCircle = (circle) => circle + CIRCLES * Math.floor(40 * random() ** 1.5);
  const engine = await engineWith(
    [
      ...range(40 * CIRCLES).map((n) => `item:${n} a ex:Item ; ex:maker ex:m${n % CIRCLES} .`),
      'item:obscure a ex:Item .',
      // Everybody moves on to another circle after eight days.
      ...range(300).flatMap((user) => {
        const circles = [user % CIRCLES, Math.floor(CIRCLES * random())];
        return range(14).map((day) => bought(user, inCircle(circles[Number(day > 7)]), day));
      }),
      ...range(110).map((n) => bought('regular', inCircle(n < 95 ? n % CIRCLES : 5), n / 8)),
    ].join('\n'),
  );
  const { ask } = await serve(engine);
  const { train } = await ask('mutation { train(wait: true) { model { halfLifeDays } } }');
  expect(train.model.halfLifeDays).toBeLessThan(7);
  const list = async () =>
    (await ask('{ recommendations(user: "regular") { nodes { item { id } reasons(first: 1) { kind } } } }'))
      .recommendations.nodes;

  const before = (await list()).map(({ item }) => item.id);
  await ask(RECORD, { feedback: [{ user: 'regular', item: 'obscure', kind: 'VIEW', at: dayOf(60) }] });
  const after = await list();
  expect(after.filter(({ item }) => before.includes(item.id)).length).toBeGreaterThan(7);
  expect(after.filter(({ reasons }) => reasons[0].kind === 'POPULAR')).toEqual([]);
});
