import fc from 'fast-check';
import { expect, it } from 'vitest';
import { atOnce } from '../src/common/scheduling/pacing.js';
import { settingQuad } from '../src/knowledge/definitions/settings/quads.js';
import { derivationOf } from '../src/knowledge/rules/derivation.js';
import { allConclusions, consequencesOf } from '../src/knowledge/rules/reasoner.js';
import { follow, revisionOf } from '../src/knowledge/writing/revision.js';
import { EX } from './support/engine.js';
import { indexFrom, quadsOf } from './support/graph.js';
import { runsOr } from './support/property.js';

const one = (...choices) => fc.constantFrom(...choices);
const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength, size: 'max' });
const thing = one('a', 'b', 'c', 'd');
const property = one('p', 'q', 'r');
const kind = one('A', 'B', 'C');
const number = one(1, 2, 3);

const fact = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(thing, property, thing) },
  { weight: 2, arbitrary: fc.tuple(thing, one('type'), kind) },
  { weight: 2, arbitrary: fc.tuple(thing, one('size'), number) },
  fc.tuple(thing, one('sameAs'), thing),
  fc.tuple(kind, one('subClassOf'), kind),
  fc.tuple(property, one('subPropertyOf', 'inverseOf'), property),
  fc.tuple(property, one('type'), one('SymmetricProperty', 'TransitiveProperty')),
);

const variable = one('?x', '?y', '?z');
const link = fc.tuple(variable, property, fc.oneof({ weight: 4, arbitrary: variable }, thing));
const atom = fc.oneof({ weight: 3, arbitrary: link }, fc.tuple(variable, one('type'), kind));
const isSafe = ({ body, head }) => head.every((part) => !part.startsWith('?') || body.flat().includes(part));
const rule = fc.oneof(
  { weight: 4, arbitrary: fc.record({ body: some(atom, 1, 3), head: atom }).filter(isSafe) },
  property.map((by) => ({
    body: [
      ['?x', by, '?y'],
      ['?x', 'size', '?n'],
    ],
    counts: true,
    head: ['?y', 'size', '?m'],
  })),
);

const NAMESPACES = {
  type: 'rdf',
  subClassOf: 'rdfs',
  subPropertyOf: 'rdfs',
  inverseOf: 'owl',
  sameAs: 'owl',
  SymmetricProperty: 'owl',
  TransitiveProperty: 'owl',
};
const written = (part) =>
  typeof part === 'number' || part.startsWith('?') ? part : `${NAMESPACES[part] ?? 'ex'}:${part}`;
const inSwrl = ([s, p, o]) => (p === 'type' ? `${written(o)}(${s})` : `${written(p)}(${s}, ${written(o)})`);
const COUNTING = ['swrlb:lessThan(?n, 5)', 'swrlb:add(?m, ?n, 1)'];
const swrlOf = (rules) =>
  [
    `@prefix ex: <${EX}>`,
    ...rules.map(
      ({ body, counts, head }) =>
        `${[...(counts ? COUNTING : []), ...body.map(inSwrl)].join(' ^ ')} -> ${inSwrl(head)}`,
    ),
  ].join('\n');

/** Applies every rule to every combination of facts until nothing changes. */
function naiveConclusions(stated, rules) {
  const axioms = stated.flatMap(([s, p, o]) => {
    const implies = (body, head) => ({ body, head, isStandard: true });
    if (p === 'subClassOf') return implies([['?x', 'type', s]], ['?x', 'type', o]);
    if (p === 'subPropertyOf') return implies([['?x', s, '?y']], ['?x', o, '?y']);
    if (p === 'inverseOf')
      return [implies([['?x', s, '?y']], ['?y', o, '?x']), implies([['?x', o, '?y']], ['?y', s, '?x'])];
    if (o === 'SymmetricProperty') return implies([['?x', s, '?y']], ['?y', s, '?x']);
    return o === 'TransitiveProperty'
      ? implies(
          [
            ['?x', s, '?y'],
            ['?y', s, '?z'],
          ],
          ['?x', s, '?z'],
        )
      : [];
  });
  const known = new Map(stated.map((triple) => [triple.join(' '), triple]));
  for (let size = -1; size < known.size;) {
    size = known.size;
    const facts = [...known.values()];
    const lent = stated
      .filter(([, p]) => p === 'sameAs')
      .flatMap(([name, , alias]) => facts.filter(([s]) => s === alias).map(([, p, o]) => [name, p, o]));
    for (const { body, head, counts, isStandard } of [...rules, ...axioms]) {
      const extended = (bound, pattern, triple) => {
        const next = { ...bound };
        return pattern.every((part, n) => (part[0] === '?' ? (next[part] ??= triple[n]) : part) === triple[n])
          ? [next]
          : [];
      };
      const visible = isStandard ? facts : [...facts, ...lent];
      const solutions = body.reduce(
        (partial, pattern) => partial.flatMap((bound) => visible.flatMap((triple) => extended(bound, pattern, triple))),
        [{}],
      );
      for (const bound of solutions.filter((solution) => !counts || solution['?n'] < 5)) {
        const triple = head.map((part) => (part === '?m' ? bound['?n'] + 1 : (bound[part] ?? part)));
        known.set(triple.join(' '), triple);
      }
    }
  }
  return [...known.keys()].filter((key) => !stated.some((triple) => triple.join(' ') === key)).sort();
}

const shortly = (quads) =>
  Array.from(quads, ({ subject, predicate, object }) =>
    [subject, predicate, object].map((term) => /^"(\d+)/.exec(term)?.[1] ?? term.split(/[#/]/).at(-1)).join(' '),
  ).sort();

it('has after any changes of facts and rules the conclusions of a fresh start, and of naive inference', () => {
  let drawn = 0;
  let retracted = 0;
  const step = fc.record({
    add: some(fc.tuple(fact, one('one', 'two')), 0, 4),
    remove: some(fc.nat(), 0, 3),
    rules: fc.option(some(rule, 0, 3), { freq: 2 }),
  });
  fc.assert(
    fc.property(some(step, 4, 10), (steps) => {
      const index = indexFrom([]);
      const { tables } = index;
      const quadOf = ([triple, source]) => quadsOf([`${triple.map(written).join(' ')} .`], source)[0];
      const settingFor = (rules) =>
        rules.length > 0 ? [settingQuad({ section: 'rules', key: 'r', value: swrlOf(rules) })] : [];
      const stated = new Map();
      let rules = [];
      for (const { add, remove, rules: newRules } of steps) {
        const gone = [...new Set(stated.size > 0 ? remove.map((n) => [...stated.values()][n % stated.size]) : [])];
        for (const entry of gone) stated.delete(String(entry));
        const come = add.filter((entry) => !stated.has(String(entry)) && stated.set(String(entry), entry));
        const change = {
          remove: [...gone.map(quadOf), ...settingFor(newRules ? rules : [])],
          add: [...come.map(quadOf), ...settingFor(newRules ?? [])],
        };
        rules = newRules ?? rules;
        const consequences = atOnce(consequencesOf(tables, change));
        follow(index, revisionOf(change, consequences));
        drawn = drawn + consequences.add.length;
        retracted = retracted + consequences.remove.length;

        const rows = [...tables.facts.rows()].filter((row) => tables.facts.isInferred(row));
        const live = shortly(rows.map((row) => tables.facts.quadAt(row)));
        expect(live).toEqual(
          naiveConclusions(
            [...stated.values()].map(([triple]) => triple),
            rules,
          ),
        );
        const scratch = indexFrom([]);
        scratch.apply({ remove: [], add: [...[...stated.values()].map(quadOf), ...settingFor(rules)] });
        expect(shortly(allConclusions(scratch.tables).add)).toEqual(live);
        for (const row of rows) expect(derivationOf(tables, row).premises).not.toContain(row);
      }
    }),
    { numRuns: runsOr(300), unbiased: true },
  );
  expect(Math.min(drawn, retracted)).toBeGreaterThan(500);
});
