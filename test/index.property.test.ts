import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SemrecError } from '../src/common/errors.js';
import { FEEDBACK_KINDS } from '../src/knowledge/definitions/feedback.js';
import { Engine } from '../src/serve/engine/engine.js';
import { exported, importFiles, sortedLines, turtle } from './support/engine.js';
import { scratch } from './support/folders.js';
import { runsOr } from './support/property.js';

// Few names, so that changes keep running into each other.
const one = (...choices) => fc.constantFrom(...choices);
const some = (arbitrary, maxLength = 3) =>
  fc.array(arbitrary, { minLength: Math.ceil(maxLength / 2), maxLength, size: 'max' });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const ITEMS = ['item:1', 'item:2', 'item:3', 'ex:a', 'dbr:A', 'dbr:B'];
const USERS = ['user:1', 'user:2', 'ex:u'];
const item = one(...ITEMS);
const user = one(...USERS);
const topic = one('ex:t1', 'ex:t2', 'ex:t3', 'dbr:T');
const statement = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((words) => `${words.join(' ')} .`);

const fact = fc.oneof(
  { weight: 3, arbitrary: statement(item, 'a', one('ex:Item', 'ex:Item', 'ex:Sub')) },
  { weight: 4, arbitrary: statement(item, one('dct:subject', 'ex:maker'), topic) },
  statement(item, one('ex:sequel', 'owl:sameAs'), item),
  statement(one('item:1', 'item:2', 'ex:a'), 'owl:sameAs', one('dbr:A', 'dbr:B')),
  { weight: 2, arbitrary: statement(item, one('schema:isVariantOf', 'schema:hasVariant', 'semrec:otherId'), item) },
  statement(item, 'semrec:hiddenFrom "2020-01-01"^^xsd:date'),
  statement(topic, one('skos:broader', 'skos:exactMatch', 'owl:sameAs', 'ex:parent'), topic),
  statement(topic, 'ex:strength', one('0.5', '1')),
  statement(item, 'ex:tagged [ ex:topic', topic, '; ex:strength', one('0.25', '1'), ']'),
  statement(fc.oneof(item, topic), 'rdfs:label', one('"x"', '"y"@en')),
  statement(user, one('foaf:topic_interest', 'wi:not_interested_in'), fc.oneof(topic, item)),
  statement(user, 'wi:preference [ wi:topic', topic, '; wi:weight', one('0.5', '-1'), ']'),
  statement(user, one('owl:sameAs', 'foaf:knows'), user),
  statement(user, 'ex:town', topic),
  statement(item, 'schema:description', one('"Sharks and x."', '"Sharks, y, t1."', '"Trains."')),
  statement('ex:Sub rdfs:subClassOf ex:Item'),
);
const facts = (count) => some(fact, count).map((lines) => turtle(lines.join('\n')));
const event = fc.record({
  user,
  item,
  kind: one(...FEEDBACK_KINDS),
  value: one(1, 3, 5),
  at: maybe(one(1e12, 2e12)),
  id: maybe(one('e1', 'e2')),
});
const table = some(event, 8).map((events) =>
  [
    'user,item,kind,value,at,id',
    ...events.map((row) => [row.user, row.item, row.kind, row.value, row.at, row.id].join()),
  ].join('\n'),
);
const command = (type, fields) => fc.record({ type: fc.constant(type), ...fields });
const importOptions = fc.record({
  source: one('a', 'b'),
  replace: fc.boolean(),
  force: fc.boolean(),
  itemClasses: one([], ['ex:Item']),
});

const change = fc.oneof(
  { weight: 3, arbitrary: command('addFacts', { turtle: facts(4) }) },
  { weight: 2, arbitrary: command('removeSome', { pick: fc.nat() }) },
  { weight: 2, arbitrary: command('recordFeedback', { feedback: some(event) }) },
  {
    weight: 2,
    arbitrary: command('import', { files: fc.record({ 'a.ttl': facts(15), 'b.csv': table }), options: importOptions }),
  },
  command('import', { files: fc.record({ 'a.ttl': facts(5), 'b.ttl': one('<broken') }), options: importOptions }),
  command('removeFeedback', { user, item }),
  command('setInterests', {
    user,
    interests: some(fc.record({ topic, weight: one(-1, 0.3), context: maybe(one('work')) })),
  }),
  command('removeInterest', { user, topic }),
  command('upsertItems', {
    items: some(
      fc.record({
        id: item,
        class: maybe(one('ex:Sub')),
        facts: some(fc.record({ property: one('ex:maker'), resources: fc.array(topic, { maxLength: 2 }) }), 1),
      }),
    ),
  }),
  command('deleteItem', { id: item }),
  command('deleteUser', { id: user }),
  command('updateSettings', {
    settings: one(
      { chains: [['ex:maker', 'ex:parent']] },
      { roles: [{ property: 'ex:parent', role: 'BROADER' }] },
      { itemClasses: [] },
    ),
  }),
);

async function perform(engine, step) {
  try {
    if (step.type === 'import') return await importFiles(engine, step.files, step.options);
    if (step.type !== 'removeSome') return await engine.execute(step);
    const triples = sortedLines(await exported(engine)).filter((line) => !/urn:semrec:(setting|feedback):/.test(line));
    if (triples.length > 0)
      await engine.execute({
        type: 'removeFacts',
        turtle: triples[step.pick % triples.length].replace(/<[^>]*> \.$/, '.'),
      });
  } catch (error) {
    if (!(error instanceof SemrecError)) throw error;
  }
}

function idsWhere(engine, where) {
  try {
    return engine.items({ where, first: 99 }).nodes.map(({ id }) => id);
  } catch (error) {
    if (!(error instanceof SemrecError)) throw error;
    return error.code;
  }
}

/** Everything that can be asked, in a form that can be compared. */
function answers(engine) {
  const explained = (page) =>
    page.nodes.map((node) => ({
      id: node.item.id,
      score: node.score,
      paths: node
        .paths(1000)
        .map((path) =>
          [
            path.contribution,
            path.sentence(),
            ...path.steps.map((step) => `${step.from.id} ${step.predicate.id} ${step.to.id} ${step.source}`),
          ].join(' | '),
        )
        .sort(),
    }));
  const items = engine.items({ first: 99 }).nodes;
  const users = engine.users({ first: 99 }).nodes;
  return {
    items: items.map((found) => [found.id, found.label(), explained(engine.similarItems(found, { first: 99 }))]),
    users: users.map((found) => ({
      id: found.id,
      interests: found.interests().map(({ topic: { id }, weight, context }) => [id, weight, context]),
      feedback: found.feedback({ first: 99 }).nodes.map((entry) => ({ ...entry, item: entry.item.id })),
      list: explained(engine.recommend({ user: found.id, first: 99, includeSeen: true, includeNegative: true })),
    })),
    filtered: ['ex:t1', 'ex:t2'].map((maker) => idsWhere(engine, { property: ['ex:maker'], oneOf: [maker] })),
    popular: explained(engine.recommend({ first: 2 })),
    search: ['x', 'y', 't'].map((search) => engine.resources({ search, first: 99 }).map(({ id }) => id)),
    domain: engine.resource('ex:Item') && engine.items({ domain: 'ex:Item', first: 99 }).nodes.map(({ id }) => id),
    settings: engine.settings,
  };
}

const lines = (quads) =>
  Array.from(quads, ({ subject, predicate, object, graph, generation }) =>
    [subject, predicate, object, graph, generation].join(' '),
  ).sort();

it('has an index equal to a full scan of the record, and the answers of a fresh start and of a restored export, after any changes', async () => {
  await fc.assert(
    fc.asyncProperty(facts(40), some(change, 8), async (start, steps) => {
      const folder = scratch();
      let engine = await Engine.open(folder, { snapshotFrom: 0 });
      await importFiles(engine, { 'start.ttl': start }, { itemClasses: start.length % 3 > 0 ? ['ex:Item'] : [] });
      for (const [n, step] of steps.entries()) {
        if (n === 2) {
          // The later changes are made to an index that came from a snapshot.
          const before = answers(engine);
          await engine.close();
          expect(existsSync(join(folder, 'snapshot.bin'))).toBe(true);
          engine = await Engine.open(folder);
          expect(answers(engine)).toEqual(before);
        }
        // Asking first makes every derived index exist, so that the change has to update it.
        answers(engine);
        await perform(engine, step);
      }
      const scanned = [];
      for await (const batch of engine.writer.record.scan()) scanned.push(...batch);
      expect(lines(engine.writer.index.tables.quads())).toEqual(lines(scanned));

      const live = answers(engine);
      const dump = await exported(engine);
      await engine.close();
      const reopened = await Engine.open(folder);
      const restored = await Engine.open(scratch());
      await importFiles(restored, { 'dump.nq': dump }, { source: 'start.ttl', force: true });
      expect(answers(reopened)).toEqual(live);
      expect(answers(restored)).toEqual(live);
      expect(sortedLines(await exported(restored))).toEqual(sortedLines(dump));
      await Promise.all([reopened.close(), restored.close()]);
    }),
    { unbiased: true, numRuns: runsOr(200) },
  );
});
