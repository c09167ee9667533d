// Runs the evidence source of docs/extending.md, from the page's own code and its own line of the registry.
import { expect, it, vi } from 'vitest';
import { sum } from '../src/common/collections.js';
import { AUTO_SOURCES } from '../src/recommend/ranking/blend/blend.js';
import { engineWith, ranked, scores, sentences } from './support/engine.js';

vi.mock('../src/recommend/sources/registry.js', async (original) => {
  const { mkdtempSync, readFileSync, rmSync, writeFileSync } = await import('node:fs');
  const { tmpdir } = await import('node:os');
  const { join, resolve } = await import('node:path');
  const blocks = readFileSync('docs/extending.md', 'utf8').match(/(?<=^```ts\n)[^]*?(?=^```$)/gm);
  const source = blocks.find((block) => block.includes('export const latestItem'));
  const line = blocks.find((block) => block.includes('source: latestItem'));

  const folder = mkdtempSync(join(tmpdir(), 'semrec-extending-'));
  try {
    const file = join(folder, 'latest-item.ts');
    const asIfInSources = source.replace(
      /from '(.+)\.js'/g,
      (_, path) => `from '${resolve('src/recommend/sources', path)}.ts'`,
    );
    writeFileSync(file, `${asIfInSources}\nexport const added = [${line}];`);
    const { added } = await import(file);
    const registry = await original();
    return { ...registry, REGISTRY: registry.REGISTRY.toSpliced(-1, 0, ...added) };
  } finally {
    rmSync(folder, { recursive: true });
  }
});

const liked = (day) => `<urn:semrec:feedback:LIKE?at=2026-03-${day}T12:00:00Z>`;

// Ada and Ben liked the same two films in opposite orders, so only the new source can tell their lists apart.
const FILMS = `
  ex:alien a ex:Film ; rdfs:label "Alien" ; ex:director ex:scott .
  ex:gladiator a ex:Film ; rdfs:label "Gladiator" ; ex:director ex:scott .
  ex:arrival a ex:Film ; rdfs:label "Arrival" ; ex:director ex:villeneuve .
  ex:dune a ex:Film ; rdfs:label "Dune" ; ex:director ex:villeneuve .
  ex:scott rdfs:label "Ridley Scott" . ex:villeneuve rdfs:label "Denis Villeneuve" .
  user:ada ${liked('01')} ex:arrival ; ${liked('02')} ex:alien .
  user:ben ${liked('01')} ex:alien ; ${liked('02')} ex:arrival .`;

it('joins AUTO, and puts first what is like the latest item', async () => {
  const engine = await engineWith(FILMS);
  expect(AUTO_SOURCES.map(({ name }) => name)).toContain('latestItem');
  expect(ranked(engine, { user: 'ada' })).toEqual(['gladiator', 'dune']);
  expect(ranked(engine, { user: 'ben' })).toEqual(['dune', 'gladiator']);
});

it('adds its raw weight under a named strategy, as the page says', async () => {
  const { gladiator, dune } = scores(await engineWith(FILMS), { user: 'ada', strategy: 'CONTENT' });
  expect([gladiator, dune].map((score) => Number(score.toFixed(6)))).toEqual([1.5, 1]);
});

it.each(['AUTO', 'CONTENT'])('has paths and reasons that add up to the score under %s', async (strategy) => {
  const engine = await engineWith(FILMS);
  const { nodes } = engine.recommend({ user: 'ada', strategy });
  const totalOf = (parts) => sum(parts.map(({ contribution }) => contribution));
  for (const node of nodes) {
    expect(totalOf(node.paths(100))).toBeCloseTo(node.score, 8);
    expect(totalOf(node.reasons(100))).toBeCloseTo(node.score, 8);
  }
  const [first, second] = nodes.map((node) => node.reasons(1)[0]);
  expect(first.sentence()).toBe('Directed by Ridley Scott, like Alien, which you liked.');
  expect(first.contribution).toBeGreaterThan(second.contribution);
});

it('words a path that it shares with another source once', async () => {
  expect(sentences(await engineWith(FILMS), 'ex:gladiator', { user: 'ada', strategy: 'CONTENT' })).toEqual([
    'You liked Alien, also directed by Ridley Scott.',
  ]);
});

it('passes through nothing that the person has rejected', async () => {
  const { gladiator, dune } = scores(await engineWith(FILMS), { user: 'ada', notBecause: ['ex:scott'] });
  expect(gladiator).toBe(0);
  expect(dune).toBeGreaterThan(0);
});
