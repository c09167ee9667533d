import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { readFiles } from '../src/ingest/importing/files.js';
import { Graph } from '../src/knowledge/index/graph.js';
import { Replacement } from '../src/knowledge/store/level.js';
import { Engine } from '../src/serve/engine/engine.js';
import { bytesIn } from './support/disk.js';
import { engineWith, exported, importFiles, openEngine, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { range } from './support/property.js';
import { orders, shopOf } from './support/shop.js';

const PERSON = 'user:qzxjvk foaf:name "Wqpfyh" ; did:LIKE item:alien .';
const TRACES = /qzxjvk|Wqpfyh/;
const erase = (engine, id = 'qzxjvk') => engine.execute({ type: 'deleteUser', id });
const like = (engine, user) =>
  engine.execute({ type: 'recordFeedback', feedback: [{ user, item: 'dune', kind: 'LIKE' }] });

async function withPerson(more = '') {
  const data = scratch();
  const engine = await openEngine(data);
  await importFiles(engine, { 'data.ttl': turtle(FILMS + PERSON + more) });
  return { data, engine };
}

/** Runs `work` in the next call of a step of the rewrite, before the step itself. */
function during(step, work) {
  const original = Replacement.prototype[step];
  const spy = vi.spyOn(Replacement.prototype, step).mockImplementation(async function (...given) {
    spy.mockRestore();
    await work();
    return original.apply(this, given);
  });
}

describe('the rewrite after an erasure', () => {
  it('lets writes, imports and other erasures go on, and keeps them all', async () => {
    const { data, engine } = await withPerson('user:zzvwkq did:LIKE item:alien .');
    await importFiles(engine, { 'old.csv': 'user,item\nold,alien' });
    await erase(engine);
    let expected;
    during('write', async () => {
      await like(engine, 'newcomer');
      await importFiles(engine, { 'old.csv': 'user,item\nnew,dune' }, { replace: true, force: true });
      await erase(engine, 'zzvwkq');
      expected = await exported(engine);
    });
    await engine.writes.compact();
    expect(bytesIn(data)).not.toMatch(TRACES);
    expect(await exported(engine)).toBe(expected);
    await engine.writes.check();
    await engine.close();
    expect(bytesIn(data)).not.toMatch(/zzvwkq/);
    expect(await exported(await openEngine(data))).toBe(expected);
  });

  it('loses none of the writes that arrive all the while', async () => {
    const { engine } = await withPerson();
    let count = 0;
    let isRunning = true;
    const writing = (async () => {
      while (isRunning) await like(engine, `u${count++}`);
    })();
    for (let n = 0; n < 5; n++) await engine.writes.compact();
    isRunning = false;
    await writing;
    await engine.writes.check();
    expect((await exported(engine)).match(/user:u\d+>/g)).toHaveLength(count);
  });

  it.each(['write', 'settle', 'takePlaceOf', 'end'])('is made up for after a crash before %s', async (step) => {
    const { data, engine } = await withPerson();
    await erase(engine);
    const crashed = scratch();
    during('write', async () => {
      await like(engine, 'newcomer');
      const crash = () => cpSync(data, crashed, { recursive: true });
      if (step === 'write') crash();
      else during(step, crash);
    });
    await engine.writes.compact();
    expect(bytesIn(crashed)).toMatch(TRACES);
    const restarted = await Engine.open(crashed);
    expect([restarted.user('qzxjvk'), restarted.user('newcomer').id]).toEqual([undefined, 'newcomer']);
    await restarted.close();
    expect(bytesIn(crashed)).not.toMatch(TRACES);
    expect(readdirSync(crashed)).toEqual(['record']);
  });

  it('waits for an export that has begun meanwhile, which stays whole while writes go on', async () => {
    const { data, engine } = await withPerson();
    await erase(engine);
    const expected = await exported(engine);
    const pieces = engine.export();
    let text;
    during('write', async () => (text = (await pieces.next()).value));
    const rewriting = engine.writes.compact();
    await vi.waitFor(() => expect(text).toBeDefined());
    for (const n of range(20)) await like(engine, `u${n}`);
    expect(existsSync(join(data, 'record.next'))).toBe(true);
    for await (const piece of pieces) text += piece;
    await rewriting;
    expect(text).toBe(expected);
    expect(bytesIn(data)).not.toMatch(TRACES);
    await engine.writes.check();
  });

  it('takes in what an import had staged of somebody who was erased before it ended', async () => {
    const { data, engine } = await withPerson();
    const filler = range(12_000).map((n) => `ex:s${n} ex:p ${n} .`);
    const parts = await readFiles(
      filesWith({ 'late.ttl': turtle(`user:xkwjqz foaf:name "X" . ${filler.join('\n')}`) }),
    );
    let rewriting;
    async function* interrupted() {
      yield* parts;
      await vi.waitFor(() => expect(bytesIn(data)).toMatch(/xkwjqz/));
      await erase(engine, 'xkwjqz');
      rewriting = engine.writes.compact();
      await vi.waitFor(() => expect(existsSync(join(data, 'record.next'))).toBe(true));
      await like(engine, 'newcomer');
    }
    await engine.import(interrupted());
    await rewriting;
    expect(bytesIn(data)).not.toMatch(/xkwjqz/);
  });
});

it('erases a long history in small writes, between which others get their turn', async () => {
  const engine = await engineWith(FILMS);
  const feedback = range(1200).map((n) => ({ user: 'zoe', item: 'dune', kind: 'VIEW', id: `e${n}` }));
  await engine.execute({ type: 'recordFeedback', feedback });
  const erasing = erase(engine, 'zoe');
  await like(engine, 'di');
  await like(engine, 'ed');
  expect(engine.user('zoe')).toBeDefined();
  expect(await erasing).toEqual({ added: 0, removed: 1200 });
  expect(await exported(engine)).not.toContain('user:zoe');
});

it('gives a training the graph of one moment, although writes go on while it is copied', async () => {
  const engine = await engineWith(
    FILMS +
      range(3000)
        .map((n) => `ex:s${n} ex:p ex:o .`)
        .join(''),
  );
  const linesOf = ({ facts, events }) =>
    [facts, events].flatMap((table) => Array.from(table.rows(), (row) => JSON.stringify(table.quadAt(row))));
  const copying = engine.writer.index.share();
  let step = copying.next();
  for (let n = 0; !step.done; step = copying.next()) await like(engine, `u${n++}`);
  const expected = linesOf(engine.graph);
  const parts = structuredClone(step.value);
  await erase(engine, 'u0');
  expect(expected.join()).toContain('user:u9');
  expect(linesOf(Graph.from(parts))).toEqual(expected);
});

describe('what goes with a user', () => {
  /** In no language that semrec knows. What says "secret" is Ben's alone. */
  const WORLDS = {
    'an order that points to them': `ex:b1 a ex:Bestellung ; ex:kunde user:ben ; ex:notiz "secret" ; ex:position ex:p1 ;
        ex:lieferadresse ex:a1 ; ex:laden ex:laden .
      ex:p1 a ex:Position ; ex:artikel item:emma ; ex:gravur "secret" . ex:a1 ex:strasse "secret" ; ex:ort ex:ulm .
      ex:r1 a ex:Rechnung ; ex:zu ex:b1 ; ex:iban "secret" .
      ex:ulm rdfs:label "kept" . ex:laden rdfs:label "kept" ; ex:stammkunde user:ben . item:emma ex:notiz "kept" .`,
    'an order with a name, to which they and its lines point': `user:ben ex:hatBestellt ex:b1 .
      ex:b1 a ex:Bestellung ; rdfs:label "Bestellung 17" ; ex:notiz "secret" ; ex:artikel item:emma . ex:p1 ex:zu ex:b1 ; ex:gravur "secret" .`,
    'a review that an item points to': `item:emma ex:bewertung ex:w1 ; ex:notiz "kept" . ex:w1 ex:von user:ben ; ex:text "secret" .
      ex:w2 ex:von user:ada ; ex:antwortAuf ex:w1 ; ex:text "kept" .`,
    'an invoice and its payment, where the order has lines': `ex:b1 ex:kunde user:ben ; ex:position ex:p1 . ex:p1 ex:artikel item:emma .
      ex:r1 ex:zu ex:b1 ; rdfs:label "Rechnung 1" ; ex:iban "secret" . ex:z1 ex:zu ex:r1 ; ex:karte "secret" .`,
    'an address with a name on it, and a review with a title': `user:ben foaf:name "Ben Roth" .
      ex:b1 ex:kunde user:ben ; ex:an ex:a1 , ex:a2 . ex:a1 a schema:PostalAddress ; schema:name "secret" .
      ex:a2 rdfs:label "Ben Roth" ; ex:strasse "secret" .
      item:emma ex:rezension ex:w1 . ex:w1 a schema:Review ; ex:verfasser user:ben ; schema:name "secret" .`,
    'no shop of which they are the only account, nor its guests’ orders': `ex:laden rdfs:label "kept" ; ex:stammkunde user:ben .
      ex:g1 ex:haendler ex:laden ; ex:email "kept" ; ex:artikel item:emma .
      ex:filiale a schema:Store ; schema:founder user:ben ; ex:notiz "kept" . ex:g2 ex:haendler ex:filiale ; ex:email "kept" .`,
    'no publisher or author that they alone follow': `user:ben ex:folgt ex:v1 , ex:v2 .
      ex:v1 rdfs:label "kept" ; ex:bringt item:emma , item:dune . ex:v2 a schema:Organization ; schema:name "3M" ; ex:rabatt "kept" .
      ex:autorin rdfs:label "kept" ; ex:fan user:ben ; ex:schrieb item:emma .`,
    'nothing that others share': `user:ben ex:wohnt ex:a1 ; ex:konto ex:k1 . user:ada ex:wohnt ex:a1 . ex:a1 ex:strasse "kept" .
      ex:k1 ex:iban "secret" . ex:v1 ex:partei user:ben , user:ada ; ex:text "kept" .
      ex:b1 ex:kunde user:ben ; ex:lager ex:l1 ; ex:notiz "secret" . ex:b2 ex:kunde user:ada ; ex:lager ex:l1 ; ex:notiz "kept" .
      ex:l1 ex:regal "kept" . ex:tour ex:liefert ex:b1 , ex:b2 ; ex:fahrer "kept" .`,
    'nothing of the catalogue or of a taxonomy': `item:emma ex:von user:ben ; ex:marke ex:m1 ; ex:notiz "kept" .
      ex:m1 rdfs:label "kept" ; ex:gruender user:ben . user:ben foaf:topic_interest ex:t1 ; ex:beruf ex:t2 ; a ex:Kunde .
      ex:t1 ex:notiz "kept" . ex:t2 skos:broader ex:t3 ; ex:notiz "kept" . ex:Kunde rdfs:comment "kept" .`,
  };

  it.each(Object.entries(WORLDS))('is decided by structure: %s', async (_, world) => {
    const { engine, write, upload } = await shopOf(await engineWith(FILMS + world));
    const count = (text, word) => text.split(`"${word}"`).length - 1;
    const own = engine.exportUser(engine.user('ben'));
    expect([count(own, 'secret'), count(own, 'kept')]).toEqual([count(world, 'secret'), 0]);
    await write('deleteUser(id: "ben")');
    const left = await exported(engine);
    expect([count(left, 'secret'), count(left, 'kept')]).toEqual([0, count(world, 'kept')]);
    await upload('again.ttl', turtle(world));
    const again = await exported(engine, 'again.ttl');
    expect([count(again, 'secret'), count(again, 'kept')]).toEqual([0, count(world, 'kept')]);
  });
});

describe('a deleted user', () => {
  const DELETED = Date.parse('2026-03-01T12:00:00Z');
  const after = (minutes) => new Date(DELETED + 60_000 * minutes).toISOString();

  async function deleted() {
    const time = { now: DELETED };
    const shop = await shopOf(await openEngine(undefined, { clock: () => time.now }));
    await shop.record({ user: 'ben', item: 'tea' });
    await shop.write('deleteUser(id: "ben")');
    return { ...shop, wait: (minutes) => (time.now += 60_000 * minutes) };
  }

  it('does not come back by a clock that is two minutes fast, but by coming back', async () => {
    const { record, history, wait } = await deleted();
    for (const minutes of [0.1, 60]) {
      wait(minutes);
      await record({ user: 'ben', item: 'tea', at: after(1.9) });
      expect(await history('ben')).toBeUndefined();
    }
    await record({ user: 'ben', item: 'jam', at: after(60) });
    expect(await history('ben')).toEqual(['LIKE jam']);
  });

  it('does not come back by an export in zoneless UTC+2, but by an order of the next day', async () => {
    const { upload, history } = await deleted();
    await upload('a.csv', orders('1,ben,tea,1,2026-03-01 13:55:00'));
    expect(await history('ben')).toBeUndefined();
    await upload('b.csv', orders('1,ben,tea,1,2026-03-01 13:55:00', '2,ben,jam,1,2026-03-02 09:00:00'));
    expect(await history('ben')).toEqual(['CONSUME jam']);
  });
});
