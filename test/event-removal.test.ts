import { describe, expect, it } from 'vitest';
import { BROWSER, eventually, open, press } from './support/browser.js';
import { engineWith, openEngine } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { clientOf } from './support/http.js';
import { callsOf, orders, shopOf } from './support/shop.js';
import { ACCESS, tokenOf } from './support/tokens.js';

const eventsOf = async ({ ask }, user = 'ann') =>
  (await ask(`{ user(id: "${user}") { feedback(first: 100) { nodes { id kind order value } } } }`)).user.feedback.nodes;
const remove = ({ write }, { id }, user = 'ann') => write(`removeEvent(user: "${user}", id: "${id}")`);
const PURCHASES = orders(...[1, 2, 3].map((order) => `${order},ann,tea,1,2026-01-01`));

describe('removeEvent', () => {
  it.each([
    ['its order', PURCHASES],
    ['its id', 'event_id,user,item,kind\na,ann,tea,VIEW\nb,ann,tea,VIEW\nc,ann,tea,VIEW'],
    ['its time', `user,item,kind,at\n${[1, 2, 3].map((day) => `ann,tea,VIEW,2026-01-0${day}`).join('\n')}`],
    ['its kind', 'user,item,kind\nann,tea,VIEW\nann,tea,LIKE\nann,tea,CONSUME'],
  ])('removes one event that is known by %s, through a restart and against older files', async (_, file) => {
    const data = scratch();
    const before = await shopOf(await openEngine(data));
    await before.upload('a.csv', file);
    const [first, middle, last] = await eventsOf(before);
    await before.engine.close();
    const shop = await shopOf(await openEngine(data));
    expect([await remove(shop, middle), await remove(shop, middle)]).toMatchObject([{ removed: 1 }, { removed: 0 }]);
    await shop.upload('a.csv', file, { replace: true });
    expect(await eventsOf(shop)).toEqual([first, last]);
  });

  it('removes it from every source, and keeps it from the account that its user is merged into', async () => {
    const shop = await shopOf(await openEngine());
    for (const name of ['a.csv', 'b.csv']) await shop.upload(name, PURCHASES);
    const second = (await eventsOf(shop)).find(({ order }) => order === '2');
    expect(await remove(shop, second)).toMatchObject({ removed: 2 });
    await shop.write('mergeUsers(from: "ann", into: "anna")');
    await shop.upload('c.csv', PURCHASES);
    expect((await eventsOf(shop, 'anna')).map(({ order }) => order).sort()).toEqual(['1', '3']);
  });

  it("lets a user remove their own event, and nobody else's", async () => {
    const shop = await shopOf(await engineWith(FILMS), ACCESS);
    const ada = callsOf(clientOf(shop.url, await tokenOf('ada')));
    const [[own, ...rest], bens] = [await eventsOf(ada, 'ada'), await eventsOf(shop, 'ben')];
    await expect(remove(ada, bens[0], 'ben')).rejects.toThrow();
    expect([await remove(ada, bens[0], 'ada'), await remove(ada, own, 'ada')]).toMatchObject([
      { removed: 0 },
      { removed: 1 },
    ]);
    expect([await eventsOf(shop, 'ben'), await eventsOf(shop, 'ada')]).toEqual([bens, rest]);
  });
});

it.runIf(BROWSER)("takes back only the dislike by the explorer's ×, and leaves the purchases", async () => {
  const { engine, upload, record, history } = await shopOf(await openEngine());
  await upload('orders.csv', PURCHASES);
  await record({ user: 'ann', item: 'tea', kind: 'DISLIKE' });
  const page = await open(engine, 'user=ann');
  await press(page, 'Forget tea');
  await eventually(() => history('ann')).toEqual(['CONSUME tea', 'CONSUME tea', 'CONSUME tea']);
});
