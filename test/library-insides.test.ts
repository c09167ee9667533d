// What semrec assumes of three libraries beyond their documented interfaces. A failure here after an upgrade names the
// one file to adapt.
import { hash } from 'node:crypto';
import { ClassicLevel } from 'classic-level';
import { buildSchema as schemaFrom, isObjectType } from 'graphql';
import { getMetadataStorage } from 'type-graphql';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { buildSchema } from '../resolvers/build-schema.js';
import { SafeQuadstore } from '../src/knowledge/store/safe-quadstore.js';
import { Operations } from '../src/serve/graphql/operations.js';
import { Apollo } from '../src/serve/http/apollo.js';
import { scratch } from './support/folders.js';

describe("type-graphql's metadata, in resolvers/direct-calls.ts", () => {
  const schema = buildSchema();

  it('names the type, field and parameters of each resolver', () => {
    const { resolve } = schema.getType('Reason').getFields().sentence;
    expect(resolve({ sentence: (language) => `in ${language}` }, { language: 'de' }, {})).toBe('in de');
    const engine = { user: (id) => `user ${id}` };
    expect(schema.getQueryType().getFields().user.resolve(undefined, { id: '7' }, { engine })).toBe('user 7');
  });

  it('lists no kind of resolver that a direct call would pass over', () => {
    const { middlewares, authorizedFields, subscriptions } = getMetadataStorage();
    expect([middlewares, authorizedFields, subscriptions]).toEqual([[], [], []]);
    const withArguments = Object.values(schema.getTypeMap())
      .filter((type) => isObjectType(type) && !type.name.startsWith('__'))
      .flatMap((type) => Object.values(type.getFields()).filter(({ args }) => args.length > 0));
    expect(withArguments.filter(({ resolve }) => !resolve)).toEqual([]);
  });
});

it("Apollo's gateway option, in src/serve/http/apollo.ts, hands over valid operations only, and runs none", async () => {
  const schema = schemaFrom('type Query { double(n: Int): Int }');
  const resolve = (schema.getQueryType().getFields().double.resolve = vi.fn());
  const apollo = new Apollo({ schema, operations: new Operations() });
  await apollo.start();
  onTestFinished(() => apollo.stop());
  const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
  const admit = (query, extensions = {}) =>
    apollo.admit(request, new URL('http://localhost'), { query, variables: { n: 2 }, extensions });

  const source = 'query Twice($n: Int) { double(n: $n) }';
  const persistedQuery = { version: 1, sha256Hash: hash('sha256', source) };
  expect(await admit(source, { persistedQuery })).toMatchObject({
    operation: { text: { source }, rootFields: ['double'] },
    variables: { n: 2 },
  });
  expect((await admit('{ triple }')).body.string).toContain('GRAPHQL_VALIDATION_FAILED');
  expect(resolve).not.toHaveBeenCalled();
  expect(apollo.persisted(persistedQuery)).toBe(source);
});

it('Quadstore, in src/knowledge/store/safe-quadstore.ts, writes and scans through the two methods that we replace', async () => {
  const level = new ClassicLevel(scratch());
  await level.open();
  onTestFinished(() => level.close());
  const batch = vi.spyOn(level, 'batch');
  const iterator = vi.spyOn(level, 'iterator');
  const store = new SafeQuadstore(level);
  const quad = { subject: 'urn:s', predicate: 'urn:p', object: '"o"', graph: 'urn:g' };

  await store.patch([], [quad]);
  const scanned = [];
  for await (const quads of store.scan()) scanned.push(...quads);

  expect(scanned).toEqual([quad]);
  expect(batch.mock.calls).toEqual([[]]);
  expect(iterator.mock.calls).toMatchObject([[{ values: true }]]);
  // Only our batch gives a key a value, which is its checksum.
  expect(await level.values().all()).toEqual([expect.stringMatching(/^\w+$/)]);
});
