import fc from 'fast-check';
import { Store } from 'oxigraph';
import { expect, it } from 'vitest';
import { settingQuad } from '../src/knowledge/definitions/settings/quads.js';
import { listItems } from '../src/recommend/queries/catalogue.js';
import { recommend } from '../src/recommend/queries/recommending.js';
import { placeModel } from '../src/recommend/ranking/placed-model.js';
import { Recommender } from '../src/recommend/ranking/recommender.js';
import { turtle } from './support/engine.js';
import { indexFrom, quadsOf } from './support/graph.js';
import { runsOr } from './support/property.js';

const RUNS = { numRuns: runsOr(300), unbiased: true };
const one = (...choices) => fc.constantFrom(...choices);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength, size: 'max' });

const ITEMS = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => `item:${n}`);
const number = fc.integer({ min: -2, max: 6 });
const colour = one('Red', 'red', 'Dark red', 'Blue');
const topic = one('t0', 't1', 't2', 't3');
const day = one('2026-01-05', '2026-02-01', '2027-01-01');
const line = (subject, predicate, object) =>
  fc.tuple(subject, object).map(([from, to]) => `${from} ${predicate} ${to} .`);
const item = one(...ITEMS);
const concept = topic.map((name) => `ex:${name}`);
const maker = one('ex:m0', 'ex:m1');
const fact = fc.oneof(
  line(
    item,
    'ex:price',
    fc.oneof(
      number,
      number.map((n) => `${n}.5`),
    ),
  ),
  line(item, 'ex:seats', number),
  line(
    item,
    'ex:colour',
    colour.map((name) => `"${name}"`),
  ),
  line(
    item,
    'ex:since',
    day.map((date) => `"${date}"^^xsd:date`),
  ),
  line(item, 'ex:about', concept),
  line(item, 'ex:maker', maker),
  line(maker, 'ex:seats', number),
  line(concept, 'skos:broader', concept),
);
// Every property and concept is known, whatever comes and goes.
const BASE = [
  ...ITEMS.map((id) => `${id} a ex:Item .`),
  'item:0 ex:price 1 ; ex:seats 1 ; ex:colour "Blue" ; ex:since "2026-03-03"^^xsd:date ; ex:about ex:top ; ex:maker ex:m9 .',
  'ex:t0 a ex:Topic . ex:t1 a ex:Topic . ex:t2 a ex:Topic . ex:t3 a ex:Topic .',
];

const numeric = one(['ex:price'], ['ex:seats'], ['ex:maker', 'ex:seats']);
const test = fc.oneof(
  fc.record({ property: numeric, min: number, max: maybe(number) }),
  fc.record({ property: numeric, max: number }),
  fc.record({ property: numeric, oneOf: some(number, 0, 3) }),
  fc.record({ property: one(['ex:since']), min: maybe(day), max: day }),
  fc.record({ property: one(['ex:colour']), oneOf: some(one('RED', 'blue'), 1, 2) }),
  fc.record({ property: one(['ex:colour']), contains: one('RED', 'k r', 'x') }),
  fc.record({ property: one(['ex:about']), oneOf: some(concept, 1, 2) }),
  fc.record({ property: one(['ex:about']), within: concept }),
  fc.record({ property: fc.oneof(numeric, one(['ex:colour'])), exists: fc.boolean() }),
);
const nested = (inner) =>
  fc.oneof(
    test,
    fc.record({ not: inner }),
    fc.record({ any: some(inner, 0, 3) }),
    fc.record({ all: some(inner, 0, 2) }),
  );
const constraint = nested(nested(test));

function inSparql({ all, any, not, property, oneOf, min, max, within, contains, exists }) {
  if (all) return `(${['true', ...all.map(inSparql)].join(' && ')})`;
  if (any) return `(${['false', ...any.map(inSparql)].join(' || ')})`;
  if (not) return `(!${inSparql(not)})`;
  const term = (value) => (typeof value === 'number' || value.startsWith('ex:') ? value : `"${value}"^^xsd:date`);
  const equals = (value) =>
    typeof value === 'number' || value.startsWith('ex:') ? `?v = ${value}` : `LCASE(?v) = LCASE("${value}")`;
  const filters = [
    oneOf && ['false', ...oneOf.map(equals)].join(' || '),
    min !== undefined && `?v >= ${term(min)}`,
    max !== undefined && `?v <= ${term(max)}`,
    contains && `CONTAINS(LCASE(?v), LCASE("${contains}"))`,
  ].filter(Boolean);
  return `(${exists === false ? 'NOT ' : ''}EXISTS { ?item ${property.join('/')} ?v . ${within ? `?v skos:broader* ${within} .` : ''} ${filters.map((filter) => `FILTER (${filter})`).join(' ')} })`;
}

function oracleOver(lines) {
  const store = new Store();
  store.load(turtle(lines.join('\n')), { format: 'text/turtle' });
  const prefixes = turtle('').replace(/@prefix (\S+ \S+) \./g, 'PREFIX $1');
  return (where) =>
    store
      .query(`${prefixes} SELECT ?item { ?item a ex:Item FILTER ${inSparql(where)} } ORDER BY ?item`)
      .map((row) => row.get('item').value.split(':').at(-1));
}

const idsOf = ({ nodes }) => nodes.map((node) => (node.item ?? node).id).sort();

it('filters as Oxigraph answers the same SPARQL, before and after the facts change', () => {
  const sizes = new Set();
  fc.assert(
    fc.property(
      some(fact, 10, 40),
      some(fact, 0, 5),
      fc.nat(8),
      some(constraint, 4, 4),
      (start, added, removed, wheres) => {
        const lines = [...new Set(start)].filter((one) => !BASE[8].includes(one.slice(7, -2)));
        const fresh = [...new Set(added)].filter((one) => !lines.includes(one) && !BASE[8].includes(one.slice(7, -2)));
        const index = indexFrom([...BASE, ...lines]);
        const check = (facts) => {
          const oracle = oracleOver([...BASE, ...facts]);
          for (const where of wheres) {
            const page = listItems(index.graph, { where, first: 99 });
            expect([idsOf(page), page.totalCount]).toEqual([oracle(where), oracle(where).length]);
            expect(
              idsOf(recommend(index.graph, new Recommender(placeModel(index.tables.terms)), { where, first: 99 })),
            ).toEqual(oracle(where));
            sizes.add(page.totalCount);
          }
        };
        check(lines);
        index.apply({ remove: quadsOf(lines.slice(0, removed)), add: quadsOf(fresh) });
        check([...lines.slice(removed), ...fresh]);
      },
    ),
    RUNS,
  );
  expect(sizes.size).toBe(ITEMS.length + 1);
});

it('passes a product where one of its variants, with what it inherits, would pass as an item', () => {
  const partsOf = (one) => one.split(' ');
  fc.assert(
    fc.property(some(fact, 20, 40), some(constraint, 4, 4), (facts, wheres) => {
      const productOf = { 2: '1', 3: '1', 5: '4', 6: '4', 7: '4' };
      const lines = [...new Set(facts)];
      const has = (id, predicate) => lines.some((one) => one.startsWith(`item:${id} ${predicate} `));
      const inherited = Object.entries(productOf).flatMap(([variant, product]) =>
        lines
          .filter((one) => partsOf(one)[0] === `item:${product}` && !has(variant, partsOf(one)[1]))
          .map((one) => one.replace(product, variant)),
      );
      const oracle = oracleOver([...BASE, ...lines, ...inherited]);
      const links = Object.entries(productOf).map(([from, to]) => `item:${from} schema:isVariantOf item:${to} .`);
      const { graph } = indexFrom([...BASE, ...lines, ...links]);
      for (const where of wheres) {
        const passing = oracle(where).filter((id) => !Object.values(productOf).includes(id));
        expect(idsOf(listItems(graph, { where, first: 99 }))).toEqual([
          ...new Set(passing.map((id) => productOf[id] ?? id)),
        ]);
      }
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 3 },
  );
});

const subsetsOf = (list) => list.reduce((sets, element) => [...sets, ...sets.map((set) => [...set, element])], [[]]);

it('offers exactly the minimal sets to drop, with bounds that cannot be nearer, and true counts', () => {
  let sets = 0;
  let bounds = 0;
  const clause = fc.oneof(
    { weight: 3, arbitrary: test },
    { weight: 3, arbitrary: fc.record({ property: numeric, max: number }) },
    fc.record({ not: test }),
    fc.record({ any: some(test, 1, 2) }),
  );
  fc.assert(
    fc.property(
      some(fact, 30, 60),
      some(clause, 3, 5),
      fc.record({ not: test }),
      some(item, 0, 2),
      one('likes', 'dislikes'),
      (facts, given, policy, seen, interaction) => {
        const clauses = [...new Map(given.map((one) => [JSON.stringify(one), one])).values()];
        const index = indexFrom([...BASE, ...new Set(facts)]);
        index.apply({
          remove: [],
          add: [settingQuad({ section: 'policies', key: '', value: JSON.stringify([{ name: 'p', where: policy }]) })],
        });
        const ask = (all, relax?) =>
          recommend(index.graph, new Recommender(placeModel(index.tables.terms)), {
            where: { all },
            relax,
            [interaction]: seen.map((id) => id.slice(5)),
            first: 99,
          });
        const countWithout = (dropped) => ask(clauses.filter((one) => !dropped.includes(one))).nodes.length;
        const offered = ask(clauses).narrowing.relaxations(100);
        if (countWithout([]) > 0) {
          expect(offered).toEqual([]);
          return;
        }

        const minimal = subsetsOf(clauses).filter(
          (set) =>
            countWithout(set) > 0 && set.every((one) => countWithout(set.filter((other) => other !== one)) === 0),
        );
        const drops = offered.filter(({ changes }) => changes.every(({ min, max }) => (min ?? max) === undefined));
        expect(drops.map(({ changes, matchCount }) => [changes.length, matchCount]).sort()).toEqual(
          minimal.map((set) => [set.length, countWithout(set)]).sort(),
        );
        sets += drops.length;
        for (const { token, matchCount } of offered) {
          expect([ask(clauses, token).nodes.length, matchCount > 0]).toEqual([matchCount, true]);
          // Leaving any one change out, or taking a new bound back by the least step, gives nothing again.
          const loosenings = JSON.parse(Buffer.from(token, 'base64url').toString());
          const nearer = (bound, step) =>
            typeof bound === 'number'
              ? bound + step / 4
              : bound && new Date(Date.parse(bound) + step * 86_400_000).toISOString().slice(0, 10);
          for (const [n, [key, min, max]] of loosenings.entries()) {
            const lesser = [
              loosenings.toSpliced(n, 1),
              ...((min ?? max) === null ? [] : [loosenings.with(n, [key, nearer(min, 1), nearer(max, -1)])]),
            ];
            bounds += lesser.length - 1;
            for (const list of lesser)
              expect(ask(clauses, Buffer.from(JSON.stringify(list)).toString('base64url')).nodes).toEqual([]);
          }
        }
      },
    ),
    RUNS,
  );
  expect(Math.min(sets, bounds)).toBeGreaterThan(30);
});

it('pages through an order as a full sort does', () => {
  const order = fc.record({ property: one('ex:price', 'ex:colour', 'ex:since'), descending: fc.boolean() });
  fc.assert(
    fc.property(some(fact, 10, 40), some(order, 1, 2), (facts, orderBy) => {
      const { graph } = indexFrom([...BASE, ...new Set(facts)]);
      const by = (a, b) => (a < b ? -1 : Number(a > b));
      const keyOf = (found, { property, descending }) =>
        found
          .values(property)
          .map((value) => value.toLowerCase?.() ?? value)
          .sort(by)
          .at(descending ? -1 : 0);
      const compare = (a, b, one) => {
        const x = keyOf(a, one);
        const y = keyOf(b, one);
        return Number(x === undefined) - Number(y === undefined) || by(x, y) * (one.descending ? -1 : 1);
      };
      const sorted = listItems(graph, { first: 99 }).nodes.toSorted((a, b) =>
        orderBy.reduce((result, one) => result || compare(a, b, one), 0),
      );
      const paged = [];
      for (let page = { hasNextPage: true }; page.hasNextPage; paged.push(...page.nodes))
        page = listItems(graph, { orderBy, first: 3, after: page.endCursor });
      expect(paged.map(({ id }) => id)).toEqual(sorted.map(({ id }) => id));
    }),
    RUNS,
  );
});
