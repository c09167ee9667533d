// How long one request of the public can keep another caller waiting.
import { buildClientSchema, getIntrospectionQuery } from 'graphql';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { operationsOf } from '../test/support/queries.js';
import { generateProducts, ITEM_CLASS, SCHEMA } from './generate.js';
import { command, milliseconds, seconds, serveWith, using } from './product.js';
import { worstCases } from './worst-cases.js';

const HEAP = { NODE_OPTIONS: '--max-old-space-size=400' };
/** Enough for a query to be compiled, and then run as such. */
const REPEATS = 5;
/** As many events as a visitor can store. */
const HISTORY = 2000;

/** Imports, serves the public, and gives `work` a way to send a request while /health/live is probed. */
async function watching(folder, importArguments, work) {
  const data = join(folder, 'data');
  command('import', ...importArguments, '--data', data);
  return using(serveWith(HEAP, data, '--public', '--rate-limit', '1000000000'), async (server) => {
    const pool = new Pool(new URL(server.url).origin, { connections: 2 });
    const textOf = async (request) => (await pool.request(request)).body.text();
    async function send(body, token) {
      const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
      const started = performance.now();
      let time;
      let wait = 0;
      const answer = textOf({ path: '/graphql', method: 'POST', headers, body: JSON.stringify(body) }).finally(
        () => (time = performance.now() - started),
      );
      while (time === undefined) {
        wait = Math.max(wait, await milliseconds(() => textOf({ path: '/health/live', method: 'GET' })));
        await sleep(1);
      }
      const text = await answer;
      return { text, time, wait, outcome: /"code":"(\w+)"/.exec(text)?.[1] ?? 'answered' };
    }
    return work(server, send).finally(() => pool.close());
  });
}

function rowOf(name, results) {
  const longest = (key) => Math.max(...results.map((result) => result[key]));
  const outcomes = [...new Set(results.map(({ outcome }) => outcome))].sort();
  const count = (outcome) => results.filter((result) => result.outcome === outcome).length;
  const summary = outcomes.map((outcome) => `${count(outcome)} ${outcome}`).join(', ');
  return [name, summary, seconds(longest('time')), `${Math.round(longest('wait'))} ms`];
}

async function repeated(send, body, token) {
  const results = [];
  for (let n = 0; n < REPEATS; n++) results.push(await send(body, token));
  return results;
}

/** The ids of some items and of their properties, and the four properties that most often lead to other items. */
async function survey({ ask }) {
  const items = [];
  for (let page = { hasNextPage: true }; page.hasNextPage && items.length < HISTORY;) {
    const answer = await ask(
      'query ($after: String) { items(first: 1000, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }',
      { after: page.endCursor },
    );
    items.push(...answer.items.nodes.map(({ id }) => id));
    page = answer.items.pageInfo;
  }
  const { domains } = await ask('{ domains { id features { property } } }');
  const properties = domains.flatMap(({ features }) => features.map(({ property }) => property));
  const sample = await ask(
    'query ($ids: [ID!]!) { items(first: 200) { nodes { properties(ids: $ids) { property values { item { id } } } } } }',
    { ids: properties },
  );
  const links = sample.items.nodes
    .flatMap((node) => node.properties)
    .flatMap(({ property, values }) => values.filter(({ item }) => item).map(() => property));
  const uses = (property) => links.filter((link) => link === property).length;
  return {
    items,
    properties,
    domains: domains.map(({ id }) => id),
    links: [...new Set(links)].sort((a, b) => uses(b) - uses(a)).slice(0, 4),
  };
}

function poolsFor({ items, properties, links, domains }, user) {
  const some = (list, most) => (random) =>
    Array.from({ length: Math.ceil(most * random() ** 2) }, () => list[Math.floor(random() * list.length)]);
  const chain = some([...links, ...properties], 4);
  const test = (random) =>
    [{ exists: true }, { contains: 'e' }, { oneOf: some(items, 50)(random) }][Math.floor(3 * random())];
  const constraint = (random) => ({ property: chain(random), ...test(random) });
  return {
    ID: items,
    String: ['e', 'the', 'product 1'],
    scenarios: some(['row'], 20),
    language: ['en', 'de'],
    first: [1, 10, 100, 100],
    maxSteps: [2, 4, 6],
    user: [user],
    'user.id': [user],
    domain: domains,
    property: [...links, ...links, ...properties],
    ids: some(properties, 200),
    distinctBy: properties,
    properties: (random) => Array.from({ length: Math.ceil(10 * random()) }, () => chain(random)),
    where: (random) => ({ any: Array.from({ length: Math.ceil(20 * random() ** 3) }, () => constraint(random)) }),
    ...Object.fromEntries(
      ['likes', 'dislikes', 'recent', 'candidates', 'exclude'].map((name) => [name, some(items, 1000)]),
    ),
  };
}

/** Arguments that only an earlier answer can give, that need a stored name, or that are the admin's. */
const LEFT_OUT = /\.(after|relax|scenario|class|ignorePolicies)$/;

async function generated(server, send, facts, { user, token }, count) {
  const forbidden = new Set();
  await server.ask('mutation { setScenario(scenario: { name: "row" }) { name } }');
  const { next } = operationsOf(buildClientSchema(await server.ask(getIntrospectionQuery())), {
    pools: poolsFor(facts, user),
    allows: (name) => !forbidden.has(name) && !LEFT_OUT.test(name),
    depth: 10,
  });
  const results = [];
  for (let n = 0; n < count; n++) {
    const body = next();
    const result = await send(body, /\buser\b|tokenHolder/.test(body.query) ? token : undefined);
    for (const [, name] of result.text.matchAll(/"(\w+\.\w+) needs /g)) forbidden.add(name);
    results.push({ ...result, text: undefined });
  }
  return results;
}

/** Rows of a request, what came of it, the longest that it took, and the longest that another caller waited. */
export const stalls = (folder, { importArguments, count }) =>
  watching(
    folder,
    importArguments ?? [generateProducts(folder, { items: 2000, links: 20 }), '--item-class', ITEM_CLASS],
    async (server, send) => {
      const facts = await survey(server);
      const rows = [];
      for (const [name, body] of Object.entries(worstCases(facts))) rows.push(rowOf(name, await repeated(send, body)));

      const visitor = JSON.parse((await send({ query: 'mutation { newVisitor { user token } }' })).text).data
        .newVisitor;
      const writes = [];
      for (let n = 0; n < facts.items.length; n += 1000) {
        const feedback = facts.items.slice(n, n + 1000).map((item) => ({ user: visitor.user, item }));
        const query = 'mutation ($feedback: [FeedbackInput!]!) { recordFeedback(feedback: $feedback) { added } }';
        writes.push(await send({ query, variables: { feedback } }, visitor.token));
      }
      const lists = Array.from(
        { length: 20 },
        (_, n) => `a${n}: recommendations(user: "${visitor.user}") { nodes { score } }`,
      );
      rows.push(
        rowOf('Writing 1,000 events', writes),
        rowOf(
          'That history under 20 aliases',
          await repeated(send, { query: `{ ${lists.join(' ')} }` }, visitor.token),
        ),
        rowOf('Generated from the schema', await generated(server, send, facts, visitor, count)),
      );
      return [...rows, ['Memory at the end', '', '', `${Math.round(server.megabytes())} MB`]];
    },
  );

/** The same rows for heavy requests that a shop does make, on 100,000 items. Each must be answered. */
export const heavyRequests = (folder) =>
  watching(
    folder,
    [generateProducts(folder, { items: 100_000, links: 0 }), '--item-class', ITEM_CLASS],
    async (_server, send) => {
      const [price, brand, colour] = ['price', 'brand', 'color'].map((name) => `"${SCHEMA}${name}"`);
      const facets = `facets(properties: [[${price}], [${brand}], [${colour}]], ignoreOwn: true) { min max values { label count } }`;
      const queries = {
        'A page of items': '{ items { totalCount nodes { label } } }',
        'Three facets': `{ items { ${facets} } }`,
        'With a filter': `{ items(where: { property: ${price}, max: 80000 }) { ${facets} } }`,
        'In order of name': '{ items(orderBy: [{ property: "rdfs:label", descending: true }]) { nodes { label } } }',
        'A part of the name': '{ items(where: { contains: "ct 77" }) { totalCount } }',
        'A search that finds all': '{ items(search: "product") { nodes { label } } }',
        Relaxations: `{ items(where: { all: [{ property: ${price}, max: 0 }, { property: ${colour}, oneOf: ["Colour 3"] }] }) { relaxations { token } } }`,
        'The features of a domain': '{ domains { features { label facet { valueCount } } } }',
        Recommendations: '{ recommendations(likes: ["1"]) { nodes { paths { sentence } } } }',
      };
      const rows = [];
      for (const [name, query] of Object.entries(queries)) rows.push(rowOf(name, await repeated(send, { query })));
      return rows;
    },
  );
