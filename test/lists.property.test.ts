import { getNamedType, isObjectType } from 'graphql';
import { expect, it } from 'vitest';
import { buildSchema } from '../resolvers/build-schema.js';
import { seeded } from '../src/common/linalg/random.js';
import { RULES } from '../src/serve/access/rules.js';
import { clientOf, KEY, serve } from './support/http.js';
import { BRANDS, CUSTOMERS, HIDDEN, KINDS, ORDERS, outfitter, PRODUCTS, SCENARIOS } from './support/outfitter.js';
import { range, runsOr, SEED } from './support/property.js';
import { ACCESS, BACKEND_KEY, tokenOf } from './support/tokens.js';

// What holds for any list, whichever field, arguments, scenario and role meet in it.

const schema = buildSchema();
const FIELDS = Object.values(schema.getTypeMap())
  .filter(isObjectType)
  .flatMap((type) => Object.values(type.getFields()).map((field) => ({ type: type.name, field })))
  .filter(({ field }) => ['RecommendationConnection', 'Row', 'BundlePart'].includes(getNamedType(field.type).name))
  .filter(({ type, field }) => type !== 'Row' && RULES[type][field.name].roles.length > 0);

const NODES = 'nodes { item { id } score reasons(first: 100) { kind contribution sentence } }';
const PAGE = `${NODES} pageInfo { hasNextPage endCursor }`;
const SELECTIONS = { RecommendationConnection: PAGE, Row: `scenario title list { ${PAGE} }`, BundlePart: NODES };

let random;
const oneOf = (values) => values[Math.floor(random() * values.length)];
const someOf = (draw, most) => range(1 + Math.floor(random() * most)).map(draw);
const anItem = () => oneOf(PRODUCTS).id;
const aScenario = () => oneOf(random() < 0.4 ? SCENARIOS.filter(({ pins }) => pins) : SCENARIOS).name;
const aConstraint = () =>
  oneOf([
    { property: ['price'], max: oneOf([5, 40, 70]) },
    { property: ['brand'], oneOf: [oneOf(BRANDS)] },
    { not: { property: ['category'], oneOf: [oneOf(KINDS)] } },
  ]);

/** By argument, and else by its type. The test fails for a new argument that has neither. */
const DRAWS = {
  user: () => oneOf([...CUSTOMERS, 'newcomer']),
  item: anItem,
  candidates: () => someOf(anItem, 30),
  scenario: aScenario,
  scenarios: () => someOf(aScenario, 4),
  domain: () => 'schema:Product',
  domains: () => ['schema:Product'],
  distinctBy: () => [oneOf(['brand', 'category'])],
  interests: () => [{ topic: oneOf(KINDS), weight: oneOf([1, -1]) }],
  prefer: () => [{ where: aConstraint(), weight: oneOf([5, -5]) }],
  search: () => oneOf(KINDS),
  context: () => 'work',
  first: () => oneOf([1, 3, 8, 30]),
  // These two come from an earlier answer, and a second page is asked for below.
  after: () => undefined,
  relax: () => undefined,
  Constraint: aConstraint,
  ID: () => someOf(anItem, 3),
  Int: () => oneOf([1, 2]),
  Float: () => oneOf([0.3, 1]),
  Boolean: () => oneOf([true, false]),
  Strategy: () => oneOf(schema.getType('Strategy').getValues()).name,
  FeedbackKind: () => [oneOf(schema.getType('FeedbackKind').getValues()).name],
};

function drawRequest() {
  const { type, field } = oneOf(FIELDS);
  const role = oneOf(['admin', ...RULES[type][field.name].roles]);
  const chanceOf = ({ name }) =>
    ({ user: role === 'public' ? 0 : 0.8, item: 0.8, scenario: 0.4, scenarios: 1 })[name] ?? 0.1;
  const args = Object.fromEntries(
    field.args
      .filter((arg) => random() < chanceOf(arg))
      .map((arg) => [arg.name, (DRAWS[arg.name] ?? DRAWS[getNamedType(arg.type).name])()]),
  );
  if (args.scenarios?.some((name) => /SIMILAR|BOUGHT/.test(scenarioNamed(name).row))) args.item ??= anItem();
  const owner = { Item: anItem, User: () => oneOf(CUSTOMERS) }[type]?.();
  return {
    type,
    field,
    role,
    args,
    owner,
    user: type === 'User' ? owner : args.user,
    item: type === 'Item' ? owner : args.item,
  };
}

function queryOf({ type, field, owner }, args) {
  const given = field.args.filter(({ name }) => args[name] !== undefined);
  const inBrackets = (parts) => (parts.length > 0 ? `(${parts.join(', ')})` : '');
  const call = `answer: ${field.name}${inBrackets(given.map(({ name }) => `${name}: $${name}`))} { ${SELECTIONS[getNamedType(field.type).name]} }`;
  const body = type === 'Query' ? call : `owner: ${type.toLowerCase()}(id: "${owner}") { ${call} }`;
  return `query ${inBrackets(given.map(({ name, type: of }) => `$${name}: ${of}`))} { ${body} }`;
}

const scenarioNamed = (name) => SCENARIOS.find((scenario) => scenario.name === name) ?? { arguments: {} };
const productOf = (id) => PRODUCTS.find((product) => product.id === id);
const boughtBy = (user) => ORDERS.filter((order) => order.user === user).flatMap(({ items }) => items);

const meets = (product, { not, property, max, oneOf: values }) =>
  not ? !meets(product, not) : values ? values.includes(product[property]) : product[property] <= max;

/** The rules of one list, from its request and its scenario. */
function rulesOf({ field, args, user, item }, name = args.scenario) {
  const scenario = scenarioNamed(name);
  const saved = scenario.arguments;
  const asked = { first: 10, ...saved, ...args, ...(scenario.holdout && user && { strategy: 'POPULAR' }) };
  const { likes = [], dislikes = [], recent = [], cart = [], strategy, leaveOut } = asked;
  const offersSeen = asked.includeSeen || strategy === 'AGAIN';
  const seen = [
    ...dislikes,
    ...(leaveOut ? [] : likes),
    ...(leaveOut?.includes('CONSUME') === false ? [] : boughtBy(user)),
  ];
  const barred = [...HIDDEN, ...(saved.exclude ?? []), ...(args.exclude ?? []), ...recent, ...cart, item];
  const objectionTo = (id) =>
    Object.entries({
      'is hidden, excluded or at hand': barred.includes(id),
      'was seen': !offersSeen && seen.includes(id) && !(leaveOut && likes.includes(id)),
      'fails the policy': !productOf(id).in_stock,
      'fails a constraint': [saved.where, args.where].some((where) => where && !meets(productOf(id), where)),
      'is no candidate': asked.candidates?.includes(id) === false,
      'does not match the search': asked.search && productOf(id).category !== asked.search,
    }).find(([, holds]) => holds)?.[0];
  const kind = field.name === 'rows' ? scenario.row : field.name;
  return { ...asked, user, item, objectionTo, pins: scenario.pins ?? [], caps: scenario.caps, kind };
}

/** Where the item shares no order with anything, it is enough that somebody bought both. */
function goesWith(item, { item: other, reasons }) {
  const hasBoth = (items) => items.includes(item) && items.includes(other.id);
  return reasons.some(({ kind }) => kind === 'BOUGHT_TOGETHER')
    ? ORDERS.some(({ items }) => hasBoth(items))
    : CUSTOMERS.some((user) => hasBoth(boughtBy(user)));
}

function* faultsOfPage(nodes, rules) {
  const { first, pins, caps, distinctBy, kind, strategy, item, user, likes = [], dislikes = [] } = rules;
  const unpinned = nodes.filter((node) => !pins.some((pin) => pin.item === node.item.id));
  if (nodes.length > first) yield 'the page is too long';
  for (const {
    item: { id },
    score,
    reasons,
  } of nodes) {
    if (rules.objectionTo(id)) yield `${id} ${rules.objectionTo(id)}`;
    const total = reasons.reduce((sum, { contribution }) => sum + contribution, 0);
    if (!(Math.abs(total - score) <= 1e-6 * Math.max(1, Math.abs(score)))) yield `the reasons for ${id} do not add up`;
    if (reasons.some(({ sentence }) => /cost|undefined|NaN/.test(sentence))) yield `a sentence for ${id} is unfit`;
  }
  for (const node of unpinned) {
    const { id } = node.item;
    if (/^(boughtTogether|BOUGHT_TOGETHER)$/.test(kind) && strategy !== 'POPULAR' && !goesWith(item, node))
      yield `${id} does not go with ${item}`;
    if (strategy === 'AGAIN' && ![...boughtBy(user), ...likes, ...dislikes].includes(id))
      yield `${id} is not their own`;
  }
  const mostAlike = (property) =>
    Math.max(
      0,
      ...unpinned.map(
        (one) =>
          unpinned.filter((other) => productOf(other.item.id)[property] === productOf(one.item.id)[property]).length,
      ),
    );
  if (distinctBy && mostAlike(distinctBy[0]) > 1) yield 'it has near-duplicates';
  if (caps && mostAlike(caps[0].property) > Math.max(1, caps[0].share * first)) yield 'a cap is passed';
}

/** A pin holds wherever the list could offer its item, unless an earlier row has pinned that too. */
function* faultsOfPins(nodes, { pins, first, strategy, objectionTo }, pinnedEarlier) {
  const ids = nodes.map(({ item }) => item.id);
  const due = pins.filter(({ item, place }) => place <= first && !objectionTo(item) && !pinnedEarlier.has(item));
  for (const { item, place } of strategy === 'NEW' ? [] : due) {
    const found = ids.indexOf(item) + 1;
    if (found === 0 || (ids.length === first && found !== place)) yield `the pin of ${item} at ${place} is at ${found}`;
    pinnedEarlier.add(item);
  }
}

async function* faultsOf(request, client, seen) {
  const { field, args, type, owner, role } = request;
  const ask = async (variables) => {
    const { data, errors } = await client.post(queryOf(request, variables), variables);
    return { answer: (data?.owner ?? data)?.answer, refusal: errors?.[0].message };
  };
  const { answer, refusal } = await ask(args);
  const isAboutHidden = role !== 'admin' && HIDDEN.includes(type === 'Item' ? owner : args.item);
  if (isAboutHidden) return answer && (yield 'a hidden item is answered for');
  if (refusal) return yield `it is refused: ${refusal}`;

  const pages = [answer].flat().map((part) => ({ ...(part.list ?? part), rules: rulesOf(request, part.scenario) }));
  const pinned = new Set();
  for (const { nodes, rules } of pages) yield* faultsOfPins(nodes, rules, pinned);
  if (answer.pageInfo?.hasNextPage) {
    const next = await ask({ ...args, after: answer.pageInfo.endCursor });
    if (next.refusal) return yield `its second page is refused: ${next.refusal}`;
    pages.push({ ...next.answer, rules: pages[0].rules });
  }
  for (const { nodes, rules } of pages) yield* faultsOfPage(nodes, rules);
  const ids = pages.flatMap(({ nodes }) => nodes.map(({ item }) => item.id));
  if (new Set(ids).size < ids.length) yield 'an item comes twice';
  if (ids.length > 0) seen.add(`${type}.${field.name} as ${role}`);
}

it.each(['untrained', 'trained'])('keeps the rules of every list, %s', async (state) => {
  const engine = await outfitter();
  if (state === 'trained') await engine.trainer.train();
  const { url } = await serve(engine, ACCESS);
  random = seeded(`${SEED} ${state}`);
  const faults = [];
  const seen = new Set();
  for (let run = 0; run < runsOr(400); run++) {
    const request = drawRequest();
    const { role, type, field, owner, args, user = 'c0' } = request;
    const key = role === 'user' ? await tokenOf(user) : { admin: KEY, backend: BACKEND_KEY, public: null }[role];
    for await (const fault of faultsOf(request, clientOf(url, key), seen))
      faults.push(`${fault}: ${type} ${owner ?? ''} ${field.name} ${JSON.stringify(args)} as ${role}`);
  }
  expect(faults.sort((a, b) => a.length - b.length).slice(0, 5)).toEqual([]);
  const all = FIELDS.flatMap(({ type, field }) =>
    ['admin', ...RULES[type][field.name].roles].map((role) => `${type}.${field.name} as ${role}`),
  );
  expect([...seen].sort()).toEqual(all.sort());
});
