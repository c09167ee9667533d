import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClassicLevel } from 'classic-level';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { xsd } from '../src/knowledge/rdf/vocabulary.js';
import { RecordStore } from '../src/knowledge/store/record.js';
import { SafeQuadstore } from '../src/knowledge/store/safe-quadstore.js';
import { Engine } from '../src/serve/engine/engine.js';
import { EX, exported, importFiles, openEngine, turtle } from './support/engine.js';
import { scratch } from './support/folders.js';

const quad = (object, subject = `${EX}s`) => ({ subject, predicate: `${EX}p`, object, graph: `${EX}g` });
const many = (count) => Array.from({ length: count }, (_, n) => quad(`"${n}"`, `${EX}s${n}`));

async function openStore(folder = scratch()) {
  const level = new ClassicLevel(folder);
  await level.open();
  onTestFinished(() => level.close());
  return { level, store: new SafeQuadstore(level) };
}

async function all(store) {
  const quads = [];
  for await (const batch of store.scan()) quads.push(...batch);
  return quads;
}

async function keysIn(folder) {
  const level = new ClassicLevel(join(folder, 'record'));
  const keys = await level.keys().all();
  await level.close();
  return keys;
}

describe("Quadstore's traps", () => {
  it('closes the iterator of a scan, whether it is finished or abandoned', async () => {
    const { level, store } = await openStore();
    await store.patch([], many(5000));
    const iterator = vi.spyOn(level, 'iterator');
    expect(await all(store)).toHaveLength(5000);
    const abandoned = store.scan();
    await abandoned.next();
    await abandoned.return(undefined);
    expect(iterator.mock.results).toHaveLength(2);
    for (const { value } of iterator.mock.results)
      await expect(value.next()).rejects.toMatchObject({ code: 'LEVEL_ITERATOR_NOT_OPEN' });
  });

  it('refuses a variable instead of storing the previous term in its place', async () => {
    const { store } = await openStore();
    await expect(store.patch([], [quad('"secret"'), quad('?x', `${EX}other`)])).rejects.toThrow(
      'Only IRIs and literals',
    );
    expect(await all(store)).toEqual([]);
  });

  it.each([
    ['a triple term', 'ex:a ex:says <<( ex:b ex:c ex:d )>> .', 'triple terms'],
    ['a reified triple', '<< ex:b ex:c ex:d >> ex:by ex:a .', 'triple terms'],
    ['text direction', 'ex:a ex:says "hi"@en--ltr .', 'text direction'],
    ['an overlong term', `ex:a ex:says "${'x'.repeat(1_700_000)}" .`, 'longer than 1000000 characters'],
  ])('refuses %s, with its line', async (_name, line, cause) => {
    const engine = await openEngine();
    await expect(importFiles(engine, { 'a.ttl': turtle(`ex:x ex:y ex:z .\n${line}`) })).rejects.toThrow(
      new RegExp(`a.ttl:2: .*${cause}`),
    );
    expect(await exported(engine)).toBe('');
  });

  it('refuses a lone surrogate, which would come back changed', async () => {
    const engine = await openEngine();
    await expect(engine.execute({ type: 'upsertItems', items: [{ id: '1', label: 'a\ud800' }] })).rejects.toThrow(
      'surrogate',
    );
    await expect(
      engine.execute({ type: 'recordFeedback', feedback: [{ user: '\ud800', item: '1', kind: 'LIKE' }] }),
    ).rejects.toThrow('surrogate');
  });

  it('reports a damaged file instead of returning part of it', async () => {
    const folder = scratch();
    const first = await openStore(folder);
    await first.store.patch([], many(20_000));
    await first.level.compactRange('\0', '\uffff');
    await first.level.close();
    const table = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.ldb')),
    );
    writeFileSync(table, readFileSync(table).fill(0xff, 40_000, 60_000));
    await expect(all((await openStore(folder)).store)).rejects.toMatchObject({ code: 'STORE_UNREADABLE' });
  });

  it('has LevelDB sync every write', async () => {
    const { level, store } = await openStore();
    const write = vi.spyOn(Object.getPrototypeOf(level.batch()), '_write');
    await store.patch([], [quad('"a"')]);
    expect(write.mock.calls).toEqual([[expect.objectContaining({ sync: true })]]);
    write.mockRestore();
  });

  it('keeps apart terms that differ only in type, and removes just the one named', async () => {
    const { store } = await openStore();
    const typed = (text, type) => `"${text}"^^${xsd(type)}`;
    const objects = [`${EX}o`, `"${EX}o"`, '"en"', '"hello"@en', '"a\0\0b"', '"😀"', '""'].concat([
      typed('1', 'float'),
      typed('1', 'integer'),
      typed('01', 'integer'),
      typed('one', 'integer'),
      typed('INF', 'double'),
      typed('soon', 'dateTime'),
    ]);
    await store.patch(
      [],
      objects.map((object) => quad(object)),
    );
    await store.patch([quad(`"${EX}o"`), quad('"en"')], []);
    expect((await all(store)).map(({ object }) => object).sort()).toEqual(
      objects.filter((_, n) => n !== 1 && n !== 2).sort(),
    );
  });

  it('keeps equally labelled blank nodes of two files apart, even under one source', async () => {
    const engine = await openEngine();
    await importFiles(
      engine,
      { 'a.ttl': turtle('_:x ex:p 1 . [] ex:p 2 .'), 'b.ttl': turtle('_:x ex:p 3 . [] ex:p 4 .') },
      { source: 'one' },
    );
    expect(new Set((await exported(engine, 'one')).match(/^_:\S+/gm)).size).toBe(4);
  });

  it('names the folder when a second opener is locked out', async () => {
    const folder = scratch();
    await openEngine(folder);
    await expect(Engine.open(folder)).rejects.toMatchObject({
      code: 'STORE_LOCKED',
      message: expect.stringContaining(folder),
    });
  });
});

describe('the record', () => {
  const stored = (generation) => ({ ...quad(`"${generation}"`), graph: 'urn:semrec:source:a', generation });

  it('hides a staged generation, and sweeps it at the next start without touching its own keys', async () => {
    const folder = scratch();
    const record = await RecordStore.open(folder);
    const before = record.newGeneration();
    const published = record.newGeneration();
    const after = record.newGeneration();
    await record.commit({ remove: [], add: [0, before, published, after].map(stored) });
    await record.commit({ remove: [], add: [] }, { publish: [published], retire: [] });
    expect(await all(record)).toEqual([stored(0), stored(published)]);
    await record.close();
    expect(await keysIn(folder)).toHaveLength(8);

    const reopened = await RecordStore.open(folder);
    expect(await all(reopened)).toEqual([stored(0), stored(published)]);
    await reopened.close();
    expect(await keysIn(folder)).toEqual([
      expect.any(String),
      expect.any(String),
      'semrec:format',
      expect.stringMatching(/^semrec:link:/),
      'semrec:published',
      'semrec:revision',
    ]);
  });

  it.each([
    ['semrec:format', '99', /format 99.*Upgrade semrec/],
    ['other', 'data', /did not write/],
  ])('refuses a database that holds %s = %s', async (key, value, message) => {
    const folder = scratch();
    const { level } = await openStore(join(folder, 'record'));
    await level.put(key, value);
    await level.close();
    await expect(Engine.open(folder)).rejects.toThrow(message);
    expect(await keysIn(folder)).toEqual([key]);
  });

  it('leaves the index alone when the disk refuses a write', async () => {
    const engine = await openEngine();
    vi.spyOn(engine.writer.record, 'commit').mockRejectedValueOnce(new Error('disk full'));
    await expect(engine.execute({ type: 'upsertItems', items: [{ id: '1' }] })).rejects.toThrow('disk full');
    await engine.execute({ type: 'upsertItems', items: [{ id: '2' }] });
    expect(engine.items({ first: 9 }).nodes.map(({ id }) => id)).toEqual(['2']);
  });
});
