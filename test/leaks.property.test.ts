import { graphql, isObjectType } from 'graphql';
import { describe, expect, it } from 'vitest';
import { buildSchema } from '../resolvers/build-schema.js';
import { asSubgraph } from '../resolvers/subgraph.js';
import { guard } from '../src/serve/access/guard.js';
import { RULES } from '../src/serve/access/rules.js';
import { clientOf, KEY, serve } from './support/http.js';
import { runsOr, SEED } from './support/property.js';
import { operationsOf } from './support/queries.js';
import { MARK, markedShop } from './support/secrets.js';
import { ACCESS, BACKEND_KEY, tokenOf } from './support/tokens.js';

const RUNS = runsOr(500);

const words = (text) => text.trim().split(/\s+/);
const often = (values) => [...values, ...values, ...values];
const oneOf = (random, values) => values[Math.floor(random() * values.length)];

const ITEMS = [...often(words('p1 p2 p3 p5 p7 p8')), ...words('zqHidden zqDeleted urn:semrec:user:zqBen')];
const TOPICS = words(
  'ex:art ex:prints ex:maps ex:acme red ex:zqBanned ex:zqVice ex:zqBack ex:zqStore ex:zqWorks0 ex:zqHobby zqgreen zqgrade1',
);
const OPEN = words('ex:price ex:brand ex:category ex:colour ex:isRelatedTo ex:onSale rdfs:label skos:broader');
const CLOSED = words(
  'ex:zqCost ex:zqMargin ex:zqGrade ex:zqSupplier ex:zqShelf ex:zqTwin ex:zqContact ex:zqRisk dbo:zqRarity',
);
const PROPERTIES = [...often(OPEN), ...CLOSED, ...words('ex:author ex:town ex:size ex:cost ex:country')];
const ANYTHING = [...ITEMS, ...TOPICS, ...PROPERTIES, 'ex:zqHome', 'ex:zqBrand', 'urn:semrec:value:%22zq%20green%22'];

const chain = (random) => [...(random() < 0.2 ? [oneOf(random, OPEN)] : []), oneOf(random, PROPERTIES)];
function constraint(random) {
  const test = oneOf(random, [
    { min: 35 },
    { max: 1 },
    { exists: true },
    { contains: 'zq' },
    { oneOf: ['red', 'zq green'] },
  ]);
  const where = random() < 0.2 ? { within: oneOf(random, TOPICS) } : { property: chain(random), ...test };
  return random() < 0.2 ? { not: where } : where;
}

// Whatever argument is not named here draws from all ids, so a new one is tried without a change.
const POOLS = {
  ID: ANYTHING,
  Int: [1, 3, 10],
  Constraint: constraint,
  ...Object.fromEntries(
    words('item item.id likes dislikes recent cart from to candidates exclude').map((name) => [name, ITEMS]),
  ),
  ...Object.fromEntries(words('ids distinctBy property').map((name) => [name, PROPERTIES])),
  ...Object.fromEntries(words('user user.id').map((name) => [name, [...often(['ada']), 'zqBen']])),
  ...Object.fromEntries(words('domain domains class').map((name) => [name, [...often(['ex:Item']), 'ex:zqBrand']])),
  properties: (random) => [chain(random)],
  topic: TOPICS,
  maxSteps: [2, 4],
  skip: [0, 1],
  language: ['en', 'de'],
  search: ['', 'poster', 'postr', 'zq', 'zqsecret', 'a', 'e'],
  scenario: ['home', 'lean', 'empty', 'featured'],
  scenarios: ['home', 'lean', 'featured', 'because', 'more', 'graded'],
  strategy: [
    'AUTO',
    'AUTO',
    'CONTENT',
    'TAXONOMY',
    'COLLABORATIVE',
    'DEMOGRAPHIC',
    'INTEREST_PATHS',
    'NEW',
    'TRENDING',
    'AGAIN',
  ],
  ignorePolicies: [false, false, true],
  after: () => null,
  relax: () => null,
  _Any: [
    ...ITEMS.map((id) => ({ __typename: 'Item', id })),
    ...['ada', 'zqBen'].map((id) => ({ __typename: 'User', id })),
  ],
};

const CALLERS = { user: { role: 'user', user: 'urn:semrec:user:ada' }, public: { role: 'public' } };

/** A key may read every user, and so is asked only about the one who has no mark. */
const FOR_ADA = { ...POOLS, user: [...often(['ada']), 'newcomer'], 'user.id': ['ada'] };

async function inProcess(schema, role) {
  const engine = (await markedShop()).for({ isTrusted: false });
  return async (source, variableValues) => {
    const contextValue = { engine, caller: CALLERS[role] };
    const { data, errors = [] } = await graphql({ schema, source, variableValues, contextValue });
    return { data, errors, bugs: errors.filter(({ originalError }) => originalError?.name !== 'SemrecError') };
  };
}

async function overHttp(role) {
  const { url } = await serve(await markedShop(), { ...ACCESS, subgraph: true });
  const keys = { user: await tokenOf('ada'), public: null, backend: BACKEND_KEY, admin: KEY };
  const { post } = clientOf(url, keys[role]);
  return async (query, variables) => {
    const { data, errors = [] } = await post(query, variables);
    const isBug = ({ extensions }) =>
      !['NOT_FOUND', 'FORBIDDEN', 'BAD_USER_INPUT', 'LIMIT_EXCEEDED'].includes(extensions.code);
    return { data, errors, bugs: errors.filter(isBug) };
  };
}

const textsIn = (value) => (value instanceof Object ? Object.values(value).flatMap(textsIn) : [String(value)]);

/** An answer may repeat what was sent, so each marked name is sent again as one that names nothing. */
const unknownTwin = (variables) => JSON.parse(JSON.stringify(variables).replaceAll('zq', 'qz'));

async function trial(schema, role, send, runs) {
  const allows = (name) => {
    const [type, field] = name.split('.');
    return RULES[type]?.[field]?.roles.includes(role) ?? true;
  };
  const ask = async (query, variables) => {
    const { data, errors, bugs } = await send(query, variables);
    const opened = (name, value) => {
      if (/^(listId|token)$/.test(name)) return undefined;
      // A score may have any digits.
      if (/^(score|contribution|share|weight|baseline)$/.test(name)) return value?.toFixed(2);
      return /cursor$/i.test(name) && value
        ? Buffer.from(value, 'base64url')
            .toString()
            .match(/[ -~]{6,}/g)
        : value;
    };
    return {
      bugs,
      isAnswered: errors.length === 0,
      text: JSON.stringify([data, errors.map(({ message, extensions }) => [message, extensions])], opened),
    };
  };
  const pools = role === 'backend' ? FOR_ADA : POOLS;
  const { next, uses } = operationsOf(schema, { seed: SEED, pools, allows, depth: 7, width: 6, optional: 0.1 });
  const found = { marked: [], telling: [], bugs: [], answered: 0, uses };
  for (let run = 0; run < runs; run++) {
    const { query, variables } = next();
    const twin = await ask(query, unknownTwin(variables));
    const real = textsIn(variables).some((text) => MARK.test(text)) ? await ask(query, variables) : twin;
    const asked = `${query} ${JSON.stringify(variables)}`;
    if (MARK.test(twin.text))
      found.marked.push(`${/.{0,200}(zq|7,?33).{0,50}/i.exec(twin.text)?.[0]} in the answer to ${asked}`);
    else if (real.text.replaceAll('zq', 'qz') !== twin.text)
      found.telling.push(`${asked} gave ${real.text}, not ${twin.text}`);
    found.bugs.push(...real.bugs.map(({ message }) => `${asked} gave ${message}`));
    found.answered += Number(real.isAnswered);
  }
  return found;
}

describe('queries drawn from the schema', () => {
  it.each([
    ['user', 'in process'],
    ['public', 'in process'],
    ['user', 'over HTTP'],
    ['public', 'over HTTP'],
    ['backend', 'over HTTP'],
  ])('get no mark, and the same for what is closed as for what does not exist, as %s %s', async (role, way) => {
    const schema = guard(asSubgraph(buildSchema()));
    const send = await (way === 'over HTTP' ? overHttp(role) : inProcess(schema, role));
    const { marked, telling, bugs, answered, uses } = await trial(schema, role, send, RUNS);
    expect([...marked, ...telling, ...bugs].sort((a, b) => a.length - b.length).slice(0, 3)).toEqual([]);
    expect(answered).toBeGreaterThan(RUNS / 3);
    const fields = words(
      'Query Item Resource Recommendation Reason RecommendationPath PathStep Facet DescribedProperty Row',
    )
      .map((name) => schema.getType(name))
      .filter(isObjectType)
      .flatMap((type) =>
        Object.keys(type.getFields())
          .filter((name) => RULES[type.name][name].roles.includes(role))
          .map((name) => `${type}.${name}`),
      );
    expect(fields.filter((name) => !uses.has(name))).toEqual([]);
  });

  it.each(Object.keys(CALLERS))('get both without the guard, as %s', async (role) => {
    const schema = asSubgraph(buildSchema());
    const { marked, telling } = await trial(schema, role, await inProcess(schema, role), 150);
    expect(marked.length).toBeGreaterThan(3);
    expect(telling.length).toBeGreaterThan(3);
  });
});

/** The ways to what a page shows its customer. */
const SHOWN = Object.entries({
  Query: 'recommendations rows explain bundle item user paths',
  Item: 'similarItems boughtTogether',
  User: 'recommendations predictedRating',
  RecommendationConnection: 'nodes relaxations',
  Relaxation: 'changes',
  ConstraintChange: 'sentence',
  Row: 'title list',
  BundlePart: 'nodes',
  Explanation: 'recommendation',
  RatingPrediction: 'paths',
  Recommendation: 'reasons paths',
  Reason: 'sentence about basedOn paths',
  RecommendationPath: 'sentence because steps',
  PathStep: 'isClosed',
  Resource: 'id label',
}).flatMap(([type, fields]) => words(fields).map((field) => `${type}.${field}`));

it('gives the admin no mark in what is for the customer, and marks every step that has one as closed', async () => {
  const schema = buildSchema();
  const send = await overHttp('admin');
  const allows = (name) =>
    SHOWN.includes(name) || name.split('.').length > 2 || !isObjectType(schema.getType(name.split('.')[0]));
  // A path that ends at a user is for that user, and a relaxation repeats the text that it was sent.
  const things = ITEMS.filter((id) => !id.includes('user'));
  const Constraint = (random) => JSON.parse(JSON.stringify(constraint(random)).replace(/"zq( green)?"/, '"green"'));
  const { next, uses } = operationsOf(schema, {
    seed: SEED,
    pools: { ...FOR_ADA, from: things, to: things, Constraint },
    allows,
    depth: 8,
    width: 8,
    optional: 0.1,
  });
  const found = { marked: [], proofs: 0 };
  for (let run = 0; run < RUNS; run++) {
    const { query, variables } = next();
    const { data, bugs } = await send(
      query.replaceAll('isClosed', 'isClosed from { id label } predicate { id } to { id label }'),
      variables,
    );
    const open = JSON.stringify([data, bugs], (_, value) => (value?.isClosed ? undefined : value));
    const [leak] = /.{0,200}(zq|7,?33).{0,50}/i.exec(open) ?? [];
    if (leak ?? bugs.length > 0)
      found.marked.push(`${leak ?? open} in the answer to ${query} ${JSON.stringify(variables)}`);
    found.proofs += Number(MARK.test(JSON.stringify(data ?? '')));
  }
  expect(found.marked.sort((a, b) => a.length - b.length).slice(0, 3)).toEqual([]);
  expect(found.proofs).toBeGreaterThan(RUNS / 50);
  expect(SHOWN.filter((name) => !uses.has(name))).toEqual([]);
});
