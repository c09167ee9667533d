// What semrec assumes of three libraries beyond their documented interfaces. A failure here after an upgrade names the
// one file to adapt.
import { ApolloServer } from '@apollo/server';
import { ClassicLevel } from 'classic-level';
import { buildSchema as schemaFrom, isObjectType } from 'graphql';
import { getMetadataStorage } from 'type-graphql';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { buildSchema } from '../resolvers/build-schema.js';
import { SafeQuadstore } from '../src/knowledge/store/safe-quadstore.js';
import { gatewayTo } from '../src/serve/http/gateway.js';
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

it("Apollo's gateway option, in src/serve/http/gateway.ts, hands over valid operations only, with their context", async () => {
  const execute = vi.fn(async () => ({ data: { double: 4 } }));
  const schema = schemaFrom('type Query { double(n: Int): Int }');
  const apollo = new ApolloServer({ gateway: gatewayTo({ schema, execute }) });
  await apollo.start();
  onTestFinished(() => apollo.stop());
  const ask = async (query) =>
    (await apollo.executeOperation({ query, variables: { n: 2 } }, { contextValue: { caller: 'ada' } })).body
      .singleResult;

  const source = 'query Twice($n: Int) { double(n: $n) }';
  expect((await ask(source)).data).toEqual({ double: 4 });
  expect((await ask('{ triple }')).errors[0].extensions.code).toBe('GRAPHQL_VALIDATION_FAILED');
  expect(execute.mock.calls).toMatchObject([
    [{ source, document: { kind: 'Document' }, operation: { name: { value: 'Twice' } } }, { n: 2 }, { caller: 'ada' }],
  ]);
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
