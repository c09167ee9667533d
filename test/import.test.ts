import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readFiles } from '../src/ingest/importing/files.js';
import { engineWith, EX, exported, importFiles, openEngine, ranked, sortedLines, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith } from './support/folders.js';

const LINE = `<${EX}a> <${EX}p> "é" .\n`;
const xml = (body) => `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:ex="${EX}">\n${body}`;
const catalogue = (...ids) => turtle(ids.map((id) => `item:${id} a ex:Item ; ex:tag [ ex:about ex:t ] .`).join('\n'));
const itemIds = (engine) => engine.items({ first: 99 }).nodes.map(({ id }) => id);

describe('formats', () => {
  it.each([
    ['a.nt', LINE],
    ['a.NT.gz', gzipSync(LINE)],
    ['a.ttl', `\ufeff${turtle('ex:a ex:p "é" .')}`],
    ['a.rdf', xml(`<rdf:Description rdf:about="${EX}a"><ex:p>é</ex:p></rdf:Description></rdf:RDF>`)],
    ['a.jsonld', JSON.stringify({ '@id': 'ex:a', 'ex:p': 'é', '@context': { ex: EX } })],
  ])('reads %s', async (name, content) => {
    const engine = await openEngine();
    await importFiles(engine, { [name]: content });
    expect(await exported(engine, name)).toBe(LINE);
    expect(engine.resource('ex:a') !== undefined).toBe(!/\.nt/i.test(name));
  });

  it("keeps a dataset's graph names", async () => {
    const engine = await openEngine();
    await importFiles(engine, { 'a.trig': turtle('ex:a ex:p "é" . ex:g { ex:a ex:p "é" }') });
    expect(sortedLines(await exported(engine, 'a.trig'))).toEqual([LINE.trim(), LINE.replace('.\n', `<${EX}g> .`)]);
  });

  it("knows schema.org's context without fetching it", async () => {
    const engine = await openEngine();
    const book = { '@context': 'https://schema.org', '@id': `${EX}b`, '@type': 'Book', name: 'Emma' };
    await importFiles(engine, { 'a.jsonld': JSON.stringify(book) }, { itemClasses: ['schema:Book'] });
    expect(engine.item(`${EX}b`).label()).toBe('Emma');
  });

  it.each([
    ['a.ttl', turtle('ex:a ex:p 1 .\nex:a nope:p 2 .'), /a\.ttl:2: Undefined prefix "nope:"/],
    ['a.nt', `${LINE.repeat(9000)}<${EX}a b> <${EX}p> "x" .`, /a\.nt:9001: Unexpected/],
    ['a.rdf', xml('<rdf:Description>\n<ex:p>cut'), /a\.rdf:3: the document ends before/],
    ['a.rdf', xml('<ex:A>\n</ex:B></rdf:RDF>'), /a\.rdf:3: /],
    ['a.jsonld', '{\n"a": 1,,\n}', /a\.jsonld:2: /],
    ['a.jsonld', '{"@context": "https://context.invalid/c", "a": 1}', /remote contexts are not fetched/],
    ['a.nt.gz', gzipSync(LINE.repeat(50)).subarray(0, 40), /a\.nt\.gz: it cannot be read: unexpected end/],
    ['a.nt', Buffer.from(LINE, 'latin1'), /not UTF-8/],
    ['a.pdf', '', /--format/],
  ])('refuses a malformed %s, and keeps none of the files', async (name, content, message) => {
    const engine = await engineWith(FILMS);
    const before = await exported(engine);
    const many = turtle(Array.from({ length: 5000 }, (_, n) => `ex:n${n} a ex:Item .`).join('\n'));
    await expect(importFiles(engine, { 'good.ttl': many, [name]: content })).rejects.toThrow(message);
    expect(await exported(engine)).toBe(before);
    expect(itemIds(engine)).toHaveLength(7);
  });

  it('reports and skips bad lines when asked to', async () => {
    const engine = await openEngine();
    const summary = await importFiles(
      engine,
      { 'a.nt': `<broken\n${LINE}`, 'b.csv': 'user,item\n1,\n1,2' },
      { skipInvalid: true },
    );
    expect(summary).toMatchObject({ addedFacts: 1, addedFeedback: 1, skipped: 2 });
    expect(summary.skipReasons).toEqual([
      expect.stringMatching(/a\.nt:1: /),
      expect.stringMatching(/b\.csv:2: the item is missing/),
    ]);
  });
});

describe('sources', () => {
  it('changes nothing the second time', async () => {
    const engine = await openEngine();
    const files = { 'a.ttl': catalogue(1, 2), 'b.csv': 'user,item,quantity\nu,1,2\nu,1,2' };
    await importFiles(engine, files);
    const before = await exported(engine);
    expect(await importFiles(engine, files)).toMatchObject({ addedFacts: 0, addedFeedback: 0, removed: 0 });
    expect(await exported(engine)).toBe(before);
  });

  it('adds to a source, or swaps it and stops offering what it dropped', async () => {
    const engine = await openEngine();
    const options = { source: 'shop', itemClasses: ['ex:Item'] };
    await importFiles(engine, { 'a.ttl': catalogue(1, 2) }, options);
    await importFiles(engine, { 'b.ttl': catalogue(3) }, options);
    expect(itemIds(engine)).toEqual(['1', '2', '3']);
    await importFiles(engine, { 'c.ttl': catalogue(2, 3, 4) }, { ...options, replace: true });
    expect(await importFiles(engine, { 'late.csv': 'user,item,kind\nu,1,VIEW\nu,2,VIEW' })).toMatchObject({
      feedbackOutsideCatalogue: 1,
    });
    expect(ranked(engine, {})).toEqual(['2', '3', '4']);
  });

  it('refuses to drop more than half of a source without force', async () => {
    const engine = await openEngine();
    const options = { source: 'shop', itemClasses: ['ex:Item'], replace: true };
    await importFiles(engine, { 'a.ttl': catalogue(1, 2, 3) }, options);
    await expect(importFiles(engine, { 'a.ttl': catalogue(1) }, options)).rejects.toThrow(
      'drop 6 of the 9 statements of "shop"',
    );
    expect(itemIds(engine)).toHaveLength(3);
    await importFiles(engine, { 'a.ttl': '' }, { ...options, force: true });
    expect(itemIds(engine)).toEqual([]);
  });

  it('counts overlapping exports once, takes the newer value, and keeps an event while any source has it', async () => {
    const engine = await openEngine();
    const values = () =>
      engine
        .user('u')
        .feedback({ first: 9 })
        .nodes.map(({ value }) => value);
    await importFiles(engine, { 'mon.csv': 'id,user,item,quantity\n1,u,a,1\n2,u,b,2' });
    await importFiles(engine, { 'tue.csv': 'id,user,item,quantity\n1,u,a,1\n2,u,b,5\n3,u,c,3' });
    expect(values()).toEqual([1, 5, 3]);
    await importFiles(engine, { 'tue.csv': '' }, { replace: true, force: true });
    expect(values()).toEqual([1]);
  });

  it('counts each order, on one day or in two files', async () => {
    const engine = await openEngine();
    const orders = (...rows) => ['order_id,customer_id,sku,quantity,date', ...rows].join('\n');
    await importFiles(engine, { 'a.csv': orders('1,u,a,2,2026-03-14', '2,u,a,3,2026-03-14') });
    await importFiles(engine, { 'b.csv': orders('2,u,a,3,2026-03-14', '3,u,a,1,2026-03-14') });
    expect(
      engine
        .user('u')
        .feedback({ first: 9 })
        .nodes.map(({ value }) => value),
    ).toEqual([2, 3, 1]);
  });

  it.each([
    ["another user's event id", 'id,user,item\n1,ben,a', {}, 'belongs to an event of another user'],
    ['counts that add up past any number', 'user,item,quantity\nu,a,1e308\nu,a,1e308', {}, 'too large'],
    ['a mistyped first item class', 'user,item\nu,a', { itemClasses: ['Prodcut'] }, 'would leave no items'],
  ])('refuses %s', async (_name, table, options, message) => {
    const engine = await openEngine();
    await importFiles(engine, { 'likes.csv': 'id,user,item\n1,ann,a' });
    const before = await exported(engine);
    await expect(importFiles(engine, { 'other.csv': table }, options)).rejects.toThrow(message);
    expect(await exported(engine)).toBe(before);
  });

  it('lets writes go on during an import, which shows only when whole and respects a deletion made meanwhile', async () => {
    const engine = await openEngine();
    async function* slowly() {
      yield* await readFiles(filesWith({ 'a.csv': 'user,item\ngone,1\nstays,2' }));
      await engine.execute({ type: 'deleteUser', id: 'gone' });
      expect(itemIds(engine)).toEqual([]);
    }
    expect(await engine.import(slowly())).toMatchObject({ addedFeedback: 1, skipped: 1 });
    expect(itemIds(engine)).toEqual(['2']);
  });

  it("does not bring back a deleted user's history, but takes their later feedback", async () => {
    const engine = await openEngine(undefined, { clock: () => Date.parse('2026-06-01') });
    const files = {
      'a.ttl': turtle('user:zed foaf:name "Zed" ; wi:preference [ wi:topic ex:secret ] .'),
      'b.csv': 'user,item,at\nzed,1,2026-01-01\nzed,2,',
    };
    await importFiles(engine, files);
    await engine.execute({ type: 'deleteUser', id: 'zed' });
    await importFiles(engine, files);
    expect(await exported(engine)).not.toMatch(/zed|secret/i);
    await importFiles(engine, { 'c.csv': 'user,item,at\nzed,3,2026-07-01' });
    expect(itemIds(engine)).toEqual(['3']);
  });

  it('lets the latest write of a property win between upserts and imports', async () => {
    const engine = await engineWith('item:1 a ex:Item ; ex:price 10 .');
    await engine.execute({
      type: 'upsertItems',
      items: [{ id: '1', facts: [{ property: 'ex:price', values: [12] }] }],
    });
    expect(engine.item('1').values('ex:price')).toEqual([12]);
    await importFiles(engine, { 'new.ttl': turtle('item:1 ex:price 15 .') });
    expect(engine.item('1').values('ex:price')).toEqual([15]);
  });
});

describe('prefixes', () => {
  it('keeps the first meaning, and never changes that of a stored id', async () => {
    const engine = await engineWith(FILMS);
    await engine.execute({ type: 'upsertItems', items: [{ id: 'sku:9' }] });
    const { notes } = await importFiles(engine, {
      'a.ttl': '@prefix ex: <https://other.example/> . @prefix sku: <https://sku.example/> .',
    });
    expect(notes).toEqual([
      expect.stringContaining('ex: keeps its first meaning'),
      expect.stringContaining('sku: was not adopted'),
    ]);
    expect([engine.item('sku:9').id, engine.resource('ex:scott').iri]).toEqual(['sku:9', `${EX}scott`]);
  });

  it('takes an IRI of an unusual scheme as an id', async () => {
    const engine = await openEngine();
    await importFiles(
      engine,
      { 'f.csv': 'user,item\nu,spotify:track:1', 'a.ttl': turtle('<spotify:track:1> a ex:Item .') },
      { itemClasses: ['ex:Item'] },
    );
    expect(ranked(engine, { strategy: 'POPULAR' })).toEqual(['spotify:track:1']);
    expect(ranked(engine, { user: 'u' })).toEqual([]);
  });
});
