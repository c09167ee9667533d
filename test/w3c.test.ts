import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Parser, Store } from 'n3';
import { isomorphic } from 'rdf-isomorphic';
import { describe, expect, it } from 'vitest';
import { readFiles } from '../src/ingest/importing/files.js';
import { rdf } from '../src/knowledge/rdf/vocabulary.js';
import { exported, openEngine } from './support/engine.js';
import { sample } from './support/folders.js';

const MF = 'http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#';
const SUITES = {
  'rdf-n-triples': 'N-Triples',
  'rdf-n-quads': 'N-Quads',
  'rdf-turtle': 'Turtle',
  'rdf-trig': 'TriG',
  'rdf-xml': undefined,
};

const parse = (text, options) => new Store(new Parser(options).parse(text)).getQuads(null, null, null, null);

function casesOf(folder, suite) {
  const base = `https://w3c.github.io/rdf-tests/rdf/rdf11/${suite}/`;
  const manifest = new Store(parse(readFileSync(join(folder, 'manifest.ttl'), 'utf8'), { baseIRI: base }));
  const value = (subject, predicate) => manifest.getObjects(subject, predicate, null)[0]?.value;
  const listed = new Set(manifest.getObjects(null, rdf('first'), null).map((entry) => entry.value));
  return manifest
    .getSubjects(`${MF}action`, null, null)
    .filter((entry) => listed.has(entry.value))
    .map((entry) => {
      const action = value(entry, `${MF}action`);
      const result = value(entry, `${MF}result`);
      const pathOf = (iri) => iri && join(folder, iri.slice(base.length));
      return {
        name: action.slice(base.length),
        base: action,
        path: pathOf(action),
        result: pathOf(result),
        isNegative: /Negative/.test(value(entry, rdf('type'))),
      };
    });
}

const root = sample('w3c-rdf-tests/rdf11');

describe.skipIf(!root).each(Object.entries(SUITES))('W3C %s', (suite, format) => {
  const cases = root ? casesOf(join(root, suite), suite) : [];
  // Some positive cases are empty, which an import refuses unless it is forced.
  const load = async (engine, { path, base, name }) =>
    engine.import(await readFiles([path], { base, source: name }), { force: true });

  it('gives every positive case back unchanged', async () => {
    const engine = await openEngine();
    const positive = cases.filter(({ isNegative }) => !isNegative);
    const failures = [];
    for (const entry of positive) {
      const expected = parse(readFileSync(entry.result ?? entry.path, 'utf8'), {
        baseIRI: entry.base,
        format: entry.result ? 'N-Quads' : format,
      });
      const outcome = await load(engine, entry).then(
        async () => isomorphic(parse(await exported(engine, entry.name), { format: 'N-Quads' }), expected) || 'changed',
        (error) => error.message,
      );
      if (outcome !== true) failures.push(`${entry.name}: ${outcome}`);
    }
    expect(positive.length).toBeGreaterThan(40);
    expect(failures).toEqual([]);
  });

  it('refuses every negative case, and stores nothing', async () => {
    const engine = await openEngine();
    const negative = cases.filter(({ isNegative }) => isNegative);
    const accepted = [];
    for (const entry of negative)
      if ((await load(engine, entry).catch((error) => error)).code !== 'INVALID_FILE') accepted.push(entry.name);
    expect(negative.length).toBeGreaterThan(20);
    expect(accepted).toEqual([]);
    expect(await exported(engine)).toBe('');
  });
});
