import { gzipSync } from 'node:zlib';
import { getIntrospectionQuery } from 'graphql';
import { expect, it } from 'vitest';
import { createClient } from '../client/index.js';
import { engineWith, importFiles } from './support/engine.js';
import { FILMS } from './support/films.js';
import { clientOf, serve } from './support/http.js';
import { ACCESS, tokenOf } from './support/tokens.js';

const films = async (options?) => serve(await engineWith(FILMS), { ...ACCESS, ...options });
const times = (count, text) => Array.from({ length: count }, (_, n) => text(n)).join(' ');
const doubling = times(30, (n) => `fragment f${n} on Query { ...f${n + 1} ... { ...f${n + 1} } }`);

it.each([
  ['0.25 MB', `{ items { totalCount } }${' '.repeat(300_000)}`],
  ['1,500 tokens', `{ items(where: { property: "x", oneOf: [${times(1500, String)}] }) { totalCount } }`],
  ['100 uses of one name', `{ ${times(101, () => '__typename')} }`],
  [
    '12 levels',
    `{ resource(id: "alien") ${times(12, (n) => (n % 2 ? '{ resources(property: "x")' : '{ item'))} { id ${'}'.repeat(13)} }`,
  ],
  ['20 aliases', `{ ${times(21, (n) => `a${n}: item(id: "1") { id }`)} }`],
  ['0 aliases beside introspection', '{ __schema { a: types { name } b: types { name } } }'],
  [
    '1,000 characters in a text',
    'query ($text: String) { items(search: $text) { totalCount } }',
    { text: 'e '.repeat(501) },
  ],
  [
    '50 levels',
    'query ($where: Constraint) { items(where: $where) { totalCount } }',
    {
      where: Array(60)
        .fill()
        .reduce((not) => ({ not }), {}),
    },
  ],
  ['100 items a page', '{ recommendations(first: 101) { listId } }'],
  ['100 items a page', 'query ($first: Int! = 101) { items(first: $first) { totalCount } }'],
  ['50,000 characters in its query', `{ __typename }${' '.repeat(50_000)}`],
  ['1,000 lines', `{ __typename }${'\n'.repeat(1000)}`],
  ['100 characters in a name', `{ ${'a'.repeat(101)}: __typename }`],
  ['1 level of fields in __schema', '{ __schema { types { fields { type { fields { name } } } } } }'],
  [
    '1,000 fields',
    `{ ...f21 } ${doubling.slice(doubling.indexOf('fragment f21'))} fragment f30 on Query { __typename }`,
  ],
  [
    '8,000 values',
    `mutation ($likes: [FeedbackInput!]!) { ${times(3, (n) => `a${n}: recordFeedback(feedback: $likes) { added }`)} }`,
    { likes: Array(1000).fill({ user: 'ada', item: 'alien' }) },
  ],
  [
    '1,000 entries in a list',
    'query ($ids: [ID!]) { recommendations(candidates: $ids) { listId } }',
    { ids: Array(1001).fill('1') },
  ],
])('refuses the public more than %s', async (limit, query, variables?) => {
  expect(await clientOf((await films()).url, null).refusal(query, variables)).toMatch(
    new RegExp(`^LIMIT_EXCEEDED: .* at most ${limit}`),
  );
});

it.each([
  ['100,000 fields', `{ ...f0 } ${doubling} fragment f30 on Query { __typename }`],
  [
    '50 levels of brackets',
    `{ resource(id: "alien") ${'{ resources(property: "x") '.repeat(3000)} { id ${'}'.repeat(3002)}`,
  ],
  ['50 levels of brackets', `{ items(where: ${'{ not: '.repeat(3000)} {} ${'}'.repeat(3000)}) { totalCount } }`],
  ['50 levels of fields and fragments', `{ ...f0 } ${times(3000, (n) => `fragment f${n} on Query { ...f${n + 1} }`)}`],
])('refuses even a key more than %s', async (limit, query) => {
  expect(await (await films()).refusal(query)).toMatch(new RegExp(`^LIMIT_EXCEEDED: .* at most ${limit}`));
});

it('leaves room for introspection, and for the client with full pages', async () => {
  const { url } = await films();
  await clientOf(url, null).ask(getIntrospectionQuery());
  const client = createClient({ url: `${url}/graphql`, key: await tokenOf('ada') });
  const answers = [
    await client.recommendations({ user: 'ada', first: 100, candidates: Array(1000).fill('aliens') }),
    await client.explain({ user: 'ada', item: 'aliens', paths: 30 }),
    await client.similarItems({ id: 'alien', first: 100 }),
    await client.bundle({ item: 'alien', first: 10 }),
  ];
  for (const answer of answers) expect(JSON.stringify(answer)).toContain('Aliens');
  expect((await client.user({ id: 'ada' })).user.label).toBe('Ada');
  expect((await client.domainFields()).domains).toHaveLength(3);
});

it('limits each caller apart, believes a proxy only when told to, and leaves keys alone', async () => {
  const statuses = async (client, count) => {
    const all = [];
    for (let n = 0; n < count; n++) all.push((await client.send('{ __typename }')).status);
    return all;
  };
  const from = (url, address, key = null) => clientOf(url, key, { 'x-forwarded-for': address });
  const direct = await films({ rateLimit: 2 });
  await statuses(direct, 5);
  for (const user of ['ada', 'ben'])
    expect(await statuses(clientOf(direct.url, await tokenOf(user)), 3)).toEqual([200, 200, 429]);
  expect(await statuses(from(direct.url, '192.0.2.1', 'a-guess'), 3)).toEqual([401, 401, 429]);
  const refused = await from(direct.url, '192.0.2.2').send('{ __typename }');
  expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect(await statuses(direct, 1)).toEqual([200]);

  const { url } = await films({ rateLimit: 2, trustProxy: 1 });
  for (const [address, expected] of [
    ['192.0.2.1', 200],
    ['192.0.2.9, 192.0.2.1', 429],
    ['2001:db8::1', 200],
    ['2001:db8::2', 429],
  ])
    expect((await statuses(from(url, address), 2))[0], address).toBe(expected);
});

it('gives one address ten visitors a minute', async () => {
  const response = await clientOf((await films()).url, null).send(
    `mutation { ${times(11, (n) => `v${n}: newVisitor { user }`)} }`,
  );
  const { errors } = await response.json();
  expect([response.status, Number(response.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect(errors).toMatchObject([{ path: ['v10'], extensions: { code: 'RATE_LIMITED' } }]);
});

it('refuses a compressed request, and a file that unpacks without measure', async () => {
  const engine = await engineWith(FILMS);
  expect(
    await clientOf((await serve(engine)).url, undefined, { 'content-encoding': 'gzip' }).refusal('{ __typename }'),
  ).toMatch(/uncompressed/);
  await expect(
    importFiles(engine, { 'bomb.nt.gz': gzipSync(Buffer.alloc(2 ** 28, '# padding padding\n')) }),
  ).rejects.toThrow(/unpacks to over 200 times/);
});
