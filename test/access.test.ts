import { extendSchema, isObjectType, parse } from 'graphql';
import { exportJWK, generateKeyPair, UnsecuredJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { buildSchema } from '../resolvers/build-schema.js';
import { asSubgraph } from '../resolvers/subgraph.js';
import { guard } from '../src/serve/access/guard.js';
import { RULES } from '../src/serve/access/rules.js';
import { createApi } from '../src/serve/http/api.js';
import { semrecWith } from './support/cli.js';
import { engineWith, exported, openEngine, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith } from './support/folders.js';
import { clientOf, KEY, serve } from './support/http.js';
import { ACCESS, FEED_KEY, SECRET, tokenOf } from './support/tokens.js';
import { answer, engineFor, site } from './support/web.js';

async function everybody(engine, options = {}) {
  const admin = await serve(engine, { ...ACCESS, ...options });
  const as = (key) => clientOf(admin.url, key);
  return { admin, as, ada: as(await tokenOf('ada')), anyone: as(null), feed: as(FEED_KEY), url: admin.url };
}

describe('every field, for every role', () => {
  const words = (text) => text.trim().split(/\s+/).sort();
  const PUBLIC = 'bundle domains explain item items paths recommendations resource resources rows _entities _service';
  const OWN_WRITES = 'recordFeedback removeFeedback removeEvent setInterests removeInterest upsertUsers';
  const ROOT_FIELDS = {
    public: `${PUBLIC} newVisitor`,
    user: `${PUBLIC} ${OWN_WRITES} tokenHolder user rejectReason restoreReason mergeUsers deleteUser`,
    backend: `${PUBLIC} user recordFeedback`,
    feed: `${OWN_WRITES} upsertItems deleteItem hideItem showItem importFile mapping`,
    monitor: '',
  };

  /** A field that a role may not ask for refuses before it looks at anything. */
  async function fieldsOpenTo(role) {
    const context = { caller: { role }, engine: await openEngine() };
    const schema = asSubgraph(buildSchema());
    const types = Object.values(schema.getTypeMap()).filter(
      (type) => isObjectType(type) && !type.name.startsWith('__'),
    );
    const fields = types.flatMap((type) =>
      Object.values(type.getFields()).map((field) => ({ type: type.name, field })),
    );
    for (const { field } of fields) field.resolve = () => [];
    guard(schema);
    const isOpen = ({ type, field }) => {
      try {
        return field.resolve({}, {}, context) || true;
      } catch (error) {
        return !error.message.startsWith(`${type}.${field.name} needs `);
      }
    };
    return { open: fields.filter(isOpen), closed: fields.filter((one) => !isOpen(one)) };
  }

  it.each(Object.keys(ROOT_FIELDS))('lets %s ask for its own fields alone', async (role) => {
    const { open, closed } = await fieldsOpenTo(role);
    const isRoot = ({ type }) => type === 'Query' || type === 'Mutation';
    expect(
      open
        .filter(isRoot)
        .map(({ field }) => field.name)
        .sort(),
    ).toEqual(words(ROOT_FIELDS[role]).filter(Boolean));
    expect(open.filter(({ type }) => !(type in RULES))).toEqual([]);
    const names = closed
      .filter((one) => !isRoot(one) && one.type in RULES)
      .map(({ type, field }) => `${type}.${field.name}`);
    const adminsAlone = words(
      'Domain.document Domain.unknownNames Domain.userAttributes Domain.version Item.prospects User.similarUsers',
    );
    expect(names.sort()).toEqual(role === 'user' ? adminsAlone : expect.arrayContaining(adminsAlone));
  });

  it('lets the admin ask for all', async () => expect((await fieldsOpenTo('admin')).closed).toEqual([]));

  it('refuses to start with a field that has no rule', () => {
    expect(() => guard(extendSchema(buildSchema(), parse('extend type User { mood: String }')))).toThrow(
      'User.mood has no rule',
    );
  });

  it('keeps every other route to its keys', async () => {
    const { url } = await everybody(await engineWith(FILMS));
    const paths = ['/sparql?query=ASK{}', '/admin/export', '/admin/lists', '/admin/evaluate', '/metrics'];
    const statuses = (key) =>
      Promise.all(
        paths.map(
          async (path) => (await fetch(url + path, { headers: key ? { authorization: `Bearer ${key}` } : {} })).status,
        ),
      );
    expect(await statuses()).toEqual([401, 401, 401, 401, 401]);
    for (const key of [FEED_KEY, await tokenOf('ada')]) expect(await statuses(key)).toEqual([403, 403, 403, 403, 403]);
    expect(await statuses(ACCESS.metricsKey)).toEqual([403, 403, 403, 403, 200]);
  });
});

describe('a token', () => {
  it('is refused where it is forged, unsigned, expired, endless or for somebody else', async () => {
    const { as } = await everybody(await engineWith(FILMS), { jwtAudience: 'shop' });
    expect(await as(await tokenOf('ada', { aud: 'shop' })).ask('{ tokenHolder }')).toEqual({ tokenHolder: 'ada' });
    for (const token of [
      await tokenOf('ada', { aud: 'shop' }, { key: Buffer.from(`${SECRET}!`) }),
      await tokenOf('ada', { aud: 'shop' }, { typ: 'semrec-visitor+jwt' }),
      new UnsecuredJWT({ sub: 'ada', aud: 'shop' }).setExpirationTime('1h').encode(),
      await tokenOf('ada', { aud: 'shop', exp: 1000 }),
      await tokenOf('ada', { aud: 'shop', exp: undefined }),
      await tokenOf('ada', { aud: 'other' }),
      await tokenOf(undefined, { aud: 'shop' }),
      'a.b.c',
    ])
      expect(await as(token).refusal('{ tokenHolder }')).toMatch(/^UNAUTHENTICATED/);
  });

  it('cannot become another user by a name that looks like their IRI', async () => {
    const { as } = await everybody(await engineWith(FILMS));
    expect(
      await as(await tokenOf('urn:semrec:user:ben')).refusal('{ user(id: "urn:semrec:user:ben") { id } }'),
    ).toMatch(/^FORBIDDEN/);
  });

  it("is checked against a provider's published keys", async () => {
    const own = await generateKeyPair('ES256');
    const other = await generateKeyPair('ES256');
    const provider = await site({
      '/jwks': answer(JSON.stringify({ keys: [await exportJWK(own.publicKey)] }), {
        'content-type': 'application/json',
      }),
    });
    const options = { jwtSecret: undefined, jwksUrl: `${provider.url}/jwks`, jwtIssuer: 'us', jwtAudience: 'shop' };
    const { as } = await everybody(await engineWith(FILMS), options);
    const signed = async ({ privateKey: key }, iss) =>
      as(await tokenOf('ada', { iss, aud: 'shop' }, { alg: 'ES256', key }));
    expect(await (await signed(own, 'us')).ask('{ tokenHolder }')).toEqual({ tokenHolder: 'ada' });
    for (const client of [await signed(other, 'us'), await signed(own, 'them')])
      expect(await client.refusal('{ tokenHolder }')).toMatch(/^UNAUTHENTICATED/);
  });

  it.each([
    [{ jwtSecret: 'short' }, /at least 32/],
    [{ feedKey: KEY }, /must be different/],
    [{ jwksUrl: 'https://id.example/jwks' }, /issuer and the audience/],
    [{ jwksUrl: 'http://id.example/jwks' }, /must be https/],
    [{ allowOrigin: ['*'] }, /not an origin/],
    [{ keys: ['short'], public: true }, /at least 32/],
  ])('cannot be set up unsafely: %o', async (options, message) => {
    await expect(createApi(await openEngine(), { keys: [KEY], ...options })).rejects.toThrow(message);
  });
});

describe('a user', () => {
  it('reads, writes, exports and deletes their own data', async () => {
    const engine = await engineWith(`${FILMS} user:ada ex:risk "high" . user:ben foaf:knows user:ada .`);
    const { admin, ada } = await everybody(engine);
    await admin.ask(`mutation { updateSettings(settings: { roles: [{ property: "ex:risk", role: PRIVATE }] }) { sources }
      setDomain(domain: { id: "films", itemClasses: ["ex:Film"], userAttributes: [{ property: "town" }] }) { id } }`);
    await ada.ask(`mutation {
      recordFeedback(feedback: [{ user: "ada", item: "dune" }]) { added }
      setInterests(user: "ada", interests: [{ topic: "ex:epic" }]) { added }
      upsertUsers(users: [{ id: "ada", facts: [{ property: "town", values: ["Ulm"] }] }]) { added } }`);
    const { user } = await ada.ask(
      '{ user(id: "ada") { export town: text(property: "town") risk: text(property: "ex:risk") recommendations(first: 1) { nodes { item { id } } } } }',
    );
    expect(user).toMatchObject({
      town: 'Ulm',
      risk: null,
      recommendations: { nodes: [{ item: { id: 'gladiator' } }] },
    });
    for (const part of ['"Ada"', '"Ulm"', 'item:alien', 'item:dune', 'example.org/epic'])
      expect(user.export).toContain(part);
    expect(user.export).not.toMatch(/high|user:ben/);
    await ada.ask('mutation { deleteUser(id: "ada") { removed } }');
    expect(await exported(engine)).not.toContain('user:ada');
  });

  it("changes nothing of anybody else's, and nothing of the catalogue", async () => {
    const engine = await engineWith(`${FILMS} user:ben <urn:semrec:feedback:RATING?value=4&id=order-1> item:dune .`);
    const { ada } = await everybody(engine);
    const before = await exported(engine);
    const fact = (property, target) =>
      `upsertUsers(users: [{ id: "ada", facts: [{ property: "${property}", resources: ["${target}"] }] }])`;
    for (const call of [
      'recordFeedback(feedback: [{ user: "ada", item: "emma" }, { user: "ben", item: "emma" }])',
      'recordFeedback(feedback: [{ user: "ada", item: "spam" }])',
      'recordFeedback(feedback: [{ user: "ada", item: "emma", kind: RATING, value: 1000 }])',
      'removeFeedback(user: "ben", item: "amelie")',
      'setInterests(user: "ben", interests: [])',
      'setInterests(user: "ada", interests: [{ topic: "urn:semrec:user:ben" }])',
      'removeInterest(user: "ben", topic: "ex:epic")',
      'rejectReason(user: "ben", kind: SOCIAL)',
      'upsertUsers(users: [{ id: "ben", label: "x" }])',
      'upsertUsers(users: [{ id: "ada", class: "ex:Film" }])',
      ...['owl:sameAs', 'foaf:knows'].map((property) => fact(property, 'urn:semrec:user:ben')),
      fact('rdf:type', 'ex:Film'),
      'mergeUsers(from: "ben", into: "ada")',
      `mergeUsers(from: "ben", into: "ada", visitorToken: "${await tokenOf('ben')}")`,
      'deleteUser(id: "ben")',
      'deleteItem(id: "alien")',
    ])
      expect(await ada.refusal(`mutation { ${call} { added } }`), call).toMatch(
        /^(FORBIDDEN|NOT_FOUND|BAD_USER_INPUT)/,
      );
    expect(await exported(engine)).toBe(before);
    await ada.ask('mutation { recordFeedback(feedback: [{ user: "ada", item: "emma", id: "order-1" }]) { added } }');
    expect(
      engine
        .user('ben')
        .feedback({ first: 9 })
        .nodes.map(({ eventId }) => eventId),
    ).toContain('order-1');
  });

  it('keeps their event ids apart from those of a WebID that ends alike', async () => {
    const engine = await engineWith(FILMS);
    const { as } = await everybody(engine);
    for (const webid of ['https://a.example/card#me', 'https://b.example/card#me']) {
      const write = `mutation { recordFeedback(feedback: [{ user: "${webid}", item: "emma", id: "1" }]) { removed } }`;
      expect(await as(await tokenOf('x', { webid })).ask(write)).toEqual({ recordFeedback: { removed: 0 } });
    }
    expect(await as(await tokenOf('x', { webid: 'urn:semrec:user:ben' })).ask('{ tokenHolder }')).toEqual({
      tokenHolder: 'x',
    });
  });

  it('takes their belongings along when they are deleted, and leaves their town', async () => {
    const engine = await engineWith(`${FILMS} user:ada ex:town ex:Ulm ; ex:account ex:acc . ex:Ulm rdfs:label "Ulm" .
    ex:acc ex:order ex:o1 , item:emma . ex:o1 rdfs:label "Gift" ; dct:subject ex:scifi .`);
    const { ada } = await everybody(engine);
    expect((await ada.ask('{ user(id: "ada") { export } }')).user.export).toContain('Gift');
    await ada.ask('mutation { deleteUser(id: "ada") { removed } }');
    const left = await exported(engine);
    expect(['Gift', '"Ulm"', 'Emma'].map((text) => left.includes(text))).toEqual([false, true, true]);
  });

  it('causes no fetch', async () => {
    const web = await site({ '*': ':x rdfs:label "X" .' });
    const engine = await engineFor(web, 'item:1 a ex:Item .');
    engine.enricher.enrichInBackground(expect.fail);
    const { admin, ada } = await everybody(engine);
    await ada.ask(`{ recommendations(interests: [{ topic: "${web.url}/theirs" }]) { listId } }`);
    await admin.ask(`{ recommendations(interests: [{ topic: "${web.url}/ours" }]) { listId } }`);
    await expect.poll(web.paths, { timeout: 20_000 }).toEqual(['/ours']);
  });
});

it('gives a visitor a token and a history, which their account can then take over', async () => {
  const engine = await engineWith(FILMS);
  const { as, ada, anyone } = await everybody(engine);
  const { user, token } = (await anyone.ask('mutation { newVisitor { user token } }')).newVisitor;
  await as(token).ask(`mutation { recordFeedback(feedback: [{ user: "${user}", item: "dune" }]) { added } }`);
  expect(await anyone.refusal(`{ recommendations(user: "${user}") { listId } }`)).toMatch(/^FORBIDDEN/);
  await ada.ask(`mutation { mergeUsers(from: "${user}", into: "ada", visitorToken: "${token}") { added } }`);
  expect(engine.user('ada').feedback({ first: 9 }).totalCount).toBe(2);

  const closed = await everybody(engine, { public: false });
  for (const client of [closed.anyone, closed.as(token)])
    expect(await client.refusal('{ items { totalCount } }')).toMatch(/^UNAUTHENTICATED/);
});

it('lets a feed job import from another machine, but no settings or rules', async () => {
  const engine = await engineWith(FILMS);
  const { url } = await everybody(engine);
  const imported = (contents, key = FEED_KEY) =>
    semrecWith({ SEMREC_FEED_KEY: key }, 'import', ...filesWith(contents), '--url', url, '--item-class', 'ex:Film');
  expect(await imported({ 'new.csv': 'id,name\n9,Nine\n' })).toMatchObject({ status: 0, stderr: '' });
  expect(engine.item('9').label()).toBe('Nine');
  for (const contents of [{ 'a.swrl': 'A(?x) -> B(?x)' }, { 'dump.nq': await exported(engine) }])
    expect((await imported(contents)).stderr).toContain('cannot import settings or rules');
  expect((await imported({ 'a.ttl': turtle('') }, 'wrong')).stderr).toContain('Send a key or a token');
});

it('lets no feed job spoil the record, show users or wipe what mutations wrote', async () => {
  const engine = await engineWith(FILMS);
  const { url, feed } = await everybody(engine);
  const before = await exported(engine);
  const file = { type: 'file', name: 'a', source: 'a' };
  const quads = (quad) => ({
    type: 'rdf',
    prefixes: [],
    quads: [{ subject: 'urn:a', predicate: 'urn:b', object: 'urn:c', graph: '', ...quad }],
  });
  for (const [status, ...lines] of [
    [400, {}, file, { type: 'feedback', events: [{ user: 'a', item: 'b', kind: 'CLICK' }] }],
    [400, {}, file, quads({ subject: 'urn:a b>' })],
    [400, {}, file, quads({ object: '"x"@version' })],
    [400, {}, file, { type: 'rdf' }],
    [403, { itemClasses: ['semrec:User'] }, file],
    [403, {}, file, quads({ predicate: 'http://www.w3.org/2000/01/rdf-schema#subPropertyOf' })],
    [403, { replace: true, force: true }, file, quads({ graph: 'urn:semrec:source:_mutations' })],
    [403, { replace: true, force: true }, { ...file, source: '_mutations' }],
  ]) {
    const body = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    const response = await fetch(`${url}/admin/import`, {
      method: 'POST',
      headers: { authorization: `Bearer ${FEED_KEY}` },
      body,
    });
    expect(response.status, body).toBe(status);
  }
  expect(await feed.refusal('mutation { upsertItems(items: [{ id: "urn:semrec:user:ben" }]) { added } }')).toMatch(
    /^FORBIDDEN/,
  );
  expect(await exported(engine)).toBe(before);
});

it('shows the public no hidden item and no private label in a search', async () => {
  const engine = await engineWith(`${FILMS} item:dune skos:altLabel "Falcon" .`);
  await engine.execute({
    type: 'updateSettings',
    settings: { roles: [{ property: 'skos:altLabel', role: 'PRIVATE' }] },
  });
  await engine.execute({ type: 'hideItem', id: 'aliens' });
  const { anyone } = await everybody(engine);
  expect(await anyone.ask('{ items(search: "falcon") { totalCount } resources(search: "alien") { id } }')).toEqual({
    items: { totalCount: 0 },
    resources: [{ id: 'alien' }],
  });
});

it('lets in the pages of listed origins alone', async () => {
  const { url } = await everybody(await engineWith(FILMS), { allowOrigin: ['https://shop.example'] });
  const allowed = async (origin, method, path = '/graphql?query={__typename}') =>
    (await fetch(url + path, { method, headers: { origin } })).headers.get('access-control-allow-origin');
  for (const method of ['OPTIONS', 'GET']) {
    expect(await allowed('https://shop.example', method)).toBe('https://shop.example');
    expect(await allowed('https://shop.example.evil.example', method)).toBeNull();
  }
  expect(await allowed('https://shop.example', 'GET', '/admin/export')).toBeNull();
});
