import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { running, semrec } from './support/cli.js';
import { exported, importFiles, ranked, sortedLines } from './support/engine.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, KEY } from './support/http.js';
import { eventsOf, files, imported, itemIds, jsonLines, interactionsOf, timesOf } from './support/imports.js';

const variantIds = (engine, id) =>
  engine
    .item(id)
    .variants(99)
    .map((variant) => variant.id);
const inStock = { where: { property: ['inStock'], oneOf: [true] } };

describe('Shopify', () => {
  it('gives products with variants, and purchases that the public cannot read, with no flag and through a server', async () => {
    const data = scratch();
    const { url } = await running(['serve', '--data', data, '--public'], { SEMREC_ADMIN_KEY: KEY });
    const { stdout } = await semrec(
      'import',
      'test/files/shopify-variants.csv',
      'test/files/orders-become-items.csv',
      '--data',
      data,
    );
    expect(stdout).toMatch(
      /read as Shopify products[^]*read as Shopify orders[^]*2 items, 3 users, \d+ facts and 4 feedback events/,
    );
    const { items } = await clientOf(url, null)
      .ask(`{ items { nodes { id label values(property: "tags") number(property: "price")
      variants { id text(property: "Vendor") size: text(property: "size") } } } }`);
    expect(items.nodes[0]).toEqual({
      id: 'fell-tee',
      label: 'Fell tee',
      values: ['cotton', 'summer'],
      number: 20,
      variants: ['L', 'M', 'S'].map((size) => ({ id: `FT-${size}`, text: 'Fell', size })),
    });
    expect(items.nodes.map(({ variants }) => variants.length)).toEqual([3, 2]);
    expect((await semrec('export', '--data', data)).stdout).not.toContain('Mill Lane');
  });

  it.each([{}, { columns: { item: 'Handle' } }])(
    'takes rows of pictures for no variants, and finds those without a SKU by name: %j',
    async (options) => {
      const { engine } = await imported(files('shopify-image-rows.csv'), options);
      await importFiles(engine, {
        'o.csv': 'Name,Email,Lineitem quantity,Lineitem name,Lineitem sku\n#1,a,1,Fell tee - M,\n#1,,2,Moka pot,',
      });
      expect([itemIds(engine), variantIds(engine, 'fell-tee')]).toEqual([
        ['fell-tee', 'moka-pot'],
        ['Fell tee - M', 'Fell tee - S'],
      ]);
      expect(engine.item('fell-tee').values('image')).toEqual(['https://shop.example/a.jpg']);
      expect(interactionsOf(engine, 'a')).toEqual(['fell-tee CONSUME 1', 'moka-pot CONSUME 2']);
    },
  );

  const CURRENT = `Title,URL handle,Status,Published on online store,SKU,Option1 name,Option1 value,Price,Cost per item,Inventory tracker,Inventory quantity,Continue selling when out of stock
,cap,,,'007,,M,9,4,shopify,3,DENY
Cap,cap,Active,TRUE,'007,Size,S,9,4,shopify,0,DENY
Mug,mug,active,true,M1,Title,Default Title,5,2,shopify,-1,deny
Pot,pot,active,true,P1,Title,Default Title,5,2,shopify,0,continue
Rug,rug,active,true,R1,Title,Default Title,5,2,,0,deny
New,new,draft,true,N1,Title,Default Title,5,2,,,
Old,old,archived,true,O1,Title,Default Title,5,2,,,
Till,till,active,false,T1,Title,Default Title,5,2,,,`;

  it('reads the current header, with stock, drafts and a SKU that variants share', async () => {
    const { engine } = await imported({ 'p.csv': CURRENT });
    expect([itemIds(engine), itemIds(engine, inStock)]).toEqual([
      ['cap', 'mug', 'pot', 'rug'],
      ['cap', 'pot', 'rug'],
    ]);
    expect(variantIds(engine, 'cap')).toEqual(['007', 'Cap - S']);
    expect(await exported(engine, 'p.csv')).not.toMatch(/cost/i);
  });

  it('offers a draft once it is active, and leaves what the admin has hidden', async () => {
    const { engine } = await imported({ 'p.csv': CURRENT });
    await engine.execute({ type: 'hideItem', id: 'rug' });
    await importFiles(engine, { 'p.csv': CURRENT.replace('draft', 'active') });
    expect(ranked(engine, {}).sort()).toEqual(['cap', 'mug', 'new', 'pot']);
  });

  it('takes an order back when a later export has it refunded, on its first line alone', async () => {
    const orders = (status) => ({
      'o.csv': `Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem sku,Id\n#1,a,${status},2026-03-01 10:00:00 -0400,2,A,7\n#1,a,,2026-03-01 10:00:00 -0400,1,B,\n#2,a,paid,2026-02-01 10:00:00 -0400,1,A,8`,
    });
    const { engine } = await imported(orders('paid'));
    expect(interactionsOf(engine, 'a')).toEqual(['A CONSUME 3', 'B CONSUME 1']);
    for (const again of [1, 2]) {
      await importFiles(engine, orders('refunded'));
      expect([again, interactionsOf(engine, 'a')]).toEqual([again, ['A CONSUME 1']]);
    }
  });
});

describe('WooCommerce', () => {
  it('splits several categories', async () => {
    const { engine } = await imported(files('woo-several-categories.csv'));
    expect(engine.item('2').values('Categories')).toEqual(['Clothing > Hoodies', 'Clothing > Winter']);
  });

  it('knows variations by SKU and by number, and gives no reason by bookkeeping', async () => {
    const { engine } = await imported({
      'w.csv': `ID,Type,SKU,Name,Published,Tax status,In stock?,Regular price,Categories,Images,Parent,Position,Attribute 1 name,Attribute 1 value(s)
1,variable,,Tee,1,taxable,1,,"Tops\\, plain","https://s.example/1.jpg, https://s.example/0.jpg",,3,Size,"S, M"
2,variation,T-S,Tee - S,1,taxable,0,20,,,id:1,1,Size,S
3,variation,,Tee - M,1,taxable,1,20,,,id:1,2,Size,M
4,simple,POT,Pot,1,taxable,1,90,Kitchen,,,3,,
5,simple,SOON,Soon,'-1,taxable,1,90,Kitchen,,,3,,`,
      'e.csv': 'user,item\na,2\nb,4\nc,POT',
    });
    expect([itemIds(engine), variantIds(engine, '1')]).toEqual([
      ['1', 'POT'],
      ['3', 'T-S'],
    ]);
    expect([engine.item('1').values('category'), engine.item('1').values('image')]).toEqual([
      ['Tops, plain'],
      ['https://s.example/1.jpg'],
    ]);
    expect(['a', 'b', 'c'].flatMap((user) => interactionsOf(engine, user))).toEqual([
      '1 LIKE 1',
      'POT LIKE 1',
      'POT LIKE 1',
    ]);
    expect(ranked(engine, { likes: ['POT'], strategy: 'CONTENT' })).toEqual([]);
  });
});

describe('Google Merchant', () => {
  it('makes a product of each group', async () => {
    const { engine } = await imported(files('merchant-id-and-gtin.tsv'));
    expect([itemIds(engine), variantIds(engine, 'G1'), engine.item('G1').label()]).toEqual([
      ['G1', 'G2', 'G3'],
      ['A1', 'A2'],
      'Tee',
    ]);
    expect(engine.item('A2').number('sale_price')).toBe(18);
  });

  it('reads RSS, and refuses a feed that is cut short', async () => {
    const feed = files('merchant-rss.xml');
    const { engine } = await imported(feed);
    expect([engine.item('A1').label(), engine.item('A1').number('price')]).toEqual(['Fell tee', 20]);
    await expect(imported({ 'f.xml': String(feed['merchant-rss.xml']).replace('</rss>', '') })).rejects.toThrow(
      'cut short',
    );
  });

  it('reads Atom, with a group that is named after a variant, and a price of shipping', async () => {
    const entry = (
      id,
      size,
      stock,
    ) => `<entry><g:id>${id}</g:id><title><![CDATA[Tee & co]]></title><link href="https://s.example/t"/>
      <g:item_group_id>A</g:item_group_id><g:size>${size}</g:size><g:availability>${stock}</g:availability><g:price>9.50 EUR</g:price>
      <g:product_type>Men &gt; Tops</g:product_type><g:product_type>Sale</g:product_type><g:shipping><g:price>1 EUR</g:price></g:shipping></entry>`;
    const { engine } = await imported({
      'f.xml': `<feed>${entry('A', 'S', 'in stock')}${entry('B', 'M', 'out_of_stock')}</feed>`,
    });
    const product = engine.item('A');
    expect([product.label(), product.values('price'), product.values('productType').sort()]).toEqual([
      'Tee & co',
      [9.5],
      ['Men > Tops', 'Sale'],
    ]);
    expect(product.variants(9, inStock.where).map((variant) => variant.text('size'))).toEqual(['S']);
  });
});

describe('events', () => {
  it('of GA4 are views, carts and purchases, with their times and names', async () => {
    const { engine } = await imported(files('ga4-events.csv'));
    expect([eventsOf(engine, '101.5501'), eventsOf(engine, '202.7702')]).toEqual([
      ['A1 CART 1', 'A1 VIEW'],
      ['A2 CONSUME 2', 'A2 VIEW'],
    ]);
    expect([timesOf(engine, '101.5501')[0], engine.item('A2').label()]).toEqual([
      '2026-03-14T10:00:00.123Z',
      'Moka pot',
    ]);
  });

  it("of GA4's own export have their items in a list, and a refund of a whole order has none", async () => {
    const event = (event_name, minute, more) => ({
      event_name,
      event_timestamp: String((1773482400 + 60 * minute) * 1e6),
      user_pseudo_id: '1.2',
      user_id: null,
      ecommerce: { transaction_id: '(not set)' },
      items: [],
      ...more,
    });
    const order = (id, ...items) => ({
      ecommerce: { transaction_id: id },
      items: items.map(([item_id, quantity]) => ({ item_id, quantity })),
    });
    const { engine, notes } = await imported({
      'events.json': jsonLines(
        event('page_view', 0),
        event('scroll', 1),
        event('purchase', 2, order('T1', ['A', '2'], ['B', null])),
        event('purchase', 3, order('T2', ['C', '1'])),
      ),
    });
    expect(interactionsOf(engine, '1.2')).toEqual(['A CONSUME 2', 'B CONSUME 1', 'C CONSUME 1']);
    expect(notes).toContain('passed over rows without an item (1), of the kind "scroll" (1)');
    await importFiles(engine, {
      'next.jsonl': jsonLines(event('refund', 9, { ...order('T1'), user_pseudo_id: 'server' })),
    });
    expect(interactionsOf(engine, '1.2')).toEqual(['C CONSUME 1']);
  });

  it('of Segment are read by the e-commerce spec, also where a later file has new fields', async () => {
    const track = (event, day, properties, who = { userId: 'u' }) => ({
      type: 'track',
      event,
      anonymousId: 'x',
      ...who,
      messageId: `m${day}`,
      timestamp: `2026-03-0${day}T10:00:00Z`,
      properties,
    });
    const { engine } = await imported({
      's.jsonl': jsonLines(track('Product Viewed', 1, { product_id: 'A' }, {}), {
        type: 'identify',
        userId: null,
        anonymousId: 'x',
      }),
    });
    await importFiles(engine, {
      's.jsonl': jsonLines(
        track('Product Added', 2, { sku: 'D', quantity: 1 }),
        track('Product Removed', 3, { sku: 'D', quantity: 1 }),
        track('Order Completed', 4, { orderId: 7, products: [{ product_id: 'A', quantity: 2 }, { sku: 'B' }] }),
        track('Order Refunded', 5, { orderId: 7, products: [{ product_id: 'A', quantity: 1 }] }),
        track('Product Reviewed', 6, { product_id: 'C', rating: '5' }),
      ),
    });
    expect([interactionsOf(engine, 'x'), interactionsOf(engine, 'u')]).toEqual([
      [],
      ['A CONSUME 1', 'B CONSUME 1', 'C RATING 5', 'D CART 1'],
    ]);
    expect(eventsOf(engine, 'u')).toContain('A VIEW');
  });

  it('of Amazon Personalize have a value only as ratings', async () => {
    const { engine } = await imported({
      ...files('personalize-event-value.csv'),
      'more.csv': 'USER_ID,ITEM_ID,TIMESTAMP,EVENT_TYPE,EVENT_VALUE\nu1,A3,0,Purchase,19.99',
      'items.csv': 'ITEM_ID,GENRES,CREATION_TIMESTAMP\nA1,Comedy|Drama,1570003267',
    });
    expect(eventsOf(engine, 'u1')).toEqual(['A1 RATING 4', 'A2 RATING 2', 'A3 CONSUME']);
    expect(engine.item('A1').values('genres')).toEqual(['Comedy', 'Drama']);
  });
});

it("reads MovieLens's files without headers", async () => {
  const { engine } = await imported({
    ...files('double-colon.dat'),
    'ratings.dat': '7::1::4.5::978300760\n7::2::3::978302109',
    'users.dat': '7::F::1::10::04806',
    'u.item': `6|"Elm" Road (1995)|01-Jan-1995||http://i.example/6|0|1|0|0|0|1${'|0'.repeat(13)}`,
  });
  expect([engine.item('1').label(), engine.item('6').label(), itemIds(engine).length]).toEqual([
    'Salt Road (1999)',
    '"Elm" Road (1995)',
    6,
  ]);
  expect([engine.item('2').values('genres'), engine.item('6').values('genres')]).toEqual([
    ['Comedy', 'Drama'],
    ['Action', 'Comedy'],
  ]);
  expect([eventsOf(engine, '7'), engine.user('7').values('zip')]).toEqual([['1 RATING 4.5', '2 RATING 3'], ['04806']]);
});

it("reads RecBole's atomic files", async () => {
  const { engine } = await imported({
    ...files('recbole.inter'),
    'a.item':
      'item_id:token\tmovie_title:token_seq\trelease_year:token\tclass:token_seq\n10\tSalt Road\t1999\tComedy Drama',
    'clicks.inter': 'user_id:token\titem_id:token\tlabel:float\n3\t10\t1\n3\t11\t0',
  });
  expect([eventsOf(engine, '1'), timesOf(engine, '1')[0], eventsOf(engine, '3')]).toEqual([
    ['10 RATING 1', '11 RATING 5'],
    '2026-03-14T10:00:00.000Z',
    ['10 LIKE'],
  ]);
  const item = engine.item('10');
  expect([item.label(), item.values('class'), item.number('release_year')]).toEqual([
    'Salt Road',
    ['Comedy', 'Drama'],
    1999,
  ]);
});

it.each(['shopify-variants.csv', 'ga4-events.csv'])(
  "lets a user's mapping do all that the ready one does for %s",
  async (name) => {
    const ready = scratch();
    const own = scratch();
    const folder = scratch();
    const { stdout } = await semrec('import', `test/files/${name}`, '--dry-run', '--data', folder);
    const path = /edit (.*\.json)\./.exec(stdout)[1];
    const { default: mapping } = await import(path, { with: { type: 'json' } });
    // Under other headers and without its layout's name, no ready mapping can have a hand in it.
    const renamed = (text) => text.replace(/Handle|user_pseudo_id/g, 'Key');
    writeFileSync(path, renamed(JSON.stringify({ ...mapping, layout: undefined })));
    const [file] = filesWith({ [name]: renamed(String(files(name)[name])) });
    await semrec('import', `test/files/${name}`, '--data', ready);
    expect((await semrec('import', file, '--mapping', path, '--data', own)).stdout).not.toContain('read as');
    const dataOf = async (data) => sortedLines((await semrec('export', '--source', name, '--data', data)).stdout);
    expect(await dataOf(own)).toEqual(await dataOf(ready));
    expect((await dataOf(own)).length).toBeGreaterThan(3);
  },
);
