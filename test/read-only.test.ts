import { expect, it } from 'vitest';
import { engineWith } from './support/engine.js';
import { community } from './support/graph.js';
import { range } from './support/property.js';

const SUBJECTS = ['sharks', 'weddings', 'drummers', 'trains', 'gardens', 'robots', 'pirates', 'castles'];
const STRATEGIES = ['AUTO', 'CONTENT', 'COLLABORATIVE', 'DEMOGRAPHIC', 'RESOURCE_CONTEXT', 'INTEREST_PATHS'];

/** The letters that the bits of `n` pick are capitals. */
const spelling = (n) => [...'bebop'].map((letter, at) => ((n >> at) & 1 ? letter.toUpperCase() : letter)).join('');

it('adds no term to the dictionary for a group of people, a shared phrase or a spelling of an interest', async () => {
  const texts = range(120).map(
    (n) =>
      `item:${n} schema:description "All about ${SUBJECTS[n % 8]}." ; schema:genre "${n % 3 ? 'Bebop' : 'Swing'}" .`,
  );
  const engine = await engineWith([...community(), ...texts].join('\n'));
  const labelsFor = (n) =>
    STRATEGIES.flatMap((strategy) =>
      engine
        .recommend({ user: String(n), strategy, interests: [{ topic: spelling(n), weight: 1 }] })
        .nodes.flatMap((node) => [
          ...node.reasons(5).flatMap((reason) => [reason.sentence(), reason.about?.label()]),
          ...node.paths(100).flatMap(({ steps }) => steps.map(({ to }) => to.label())),
        ]),
    );
  const first = new Set(labelsFor(0));
  const { size } = engine.graph.terms;
  const later = [...new Set(range(32).flatMap(labelsFor))];
  expect(engine.graph.terms.size).toBe(size);
  expect(later).toEqual(expect.arrayContaining([...SUBJECTS, 'Bebop']));
  expect(later.filter((label) => /^\d+ people$/.test(label) && !first.has(label))).not.toEqual([]);
});
