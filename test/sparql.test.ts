import { Store } from 'oxigraph';
import { expect, it, onTestFinished } from 'vitest';
import { startServer } from '../src/serve/http/server.js';
import { engineWith, exported, importFiles, turtle } from './support/engine.js';
import { clientOf, KEY } from './support/http.js';

const DATA = `ex:a a ex:Item ; rdfs:label "A"@en, "a" ; ex:price 10 ; ex:genre ex:bebop . ex:b a ex:Item ; ex:price 2.5 ; ex:genre ex:jazz .
  ex:bebop skos:broader ex:jazz . ex:jazz skos:broader ex:music . user:1 did:LIKE ex:a, ex:b . user:2 did:LIKE ex:a .`;

async function endpointOver(engine, sparqlLimits?) {
  const { url, close } = await startServer(engine, { host: '127.0.0.1', port: 0, keys: [KEY], sparqlLimits });
  onTestFinished(close);
  const send = (body, type = 'application/sparql-query', key = KEY) =>
    fetch(`${url}/sparql`, { method: 'POST', body, headers: { authorization: `Bearer ${key}`, 'content-type': type } });
  return { url, send, refusal: async (...request) => (await (await send(...request)).json()).errors[0].message };
}

it('answers as Oxigraph does on the same facts', async () => {
  const engine = await engineWith(DATA);
  await importFiles(engine, {
    'again.ttl': turtle(
      `ex:a ex:price 10 . ${Array.from({ length: 5000 }, (_, n) => `ex:n${n} ex:rank ${n} .`).join(' ')}`,
    ),
  });
  const { send } = await endpointOver(engine);
  const oracle = new Store();
  const quads = (await exported(engine))
    .split('\n')
    .filter((line) => !line.includes('_settings'))
    .join('\n');
  oracle.load(quads, { format: 'application/n-quads' });
  oracle.update('INSERT { ?s ?p ?o } WHERE { GRAPH ?g { ?s ?p ?o } }');
  for (const query of [
    'SELECT ?s ?price WHERE { ?s ex:price ?price FILTER (?price >= 3) }',
    'SELECT ?s ?label WHERE { ?s a ex:Item OPTIONAL { ?s <http://www.w3.org/2000/01/rdf-schema#label> ?label } } ORDER BY ?s LANG(?label)',
    'SELECT ?s WHERE { ?s ex:genre/<http://www.w3.org/2004/02/skos/core#broader>+ ex:music } ORDER BY DESC(?s)',
    'SELECT ?item (COUNT(?user) AS ?fans) WHERE { ?user <urn:semrec:feedback:LIKE> ?item } GROUP BY ?item ORDER BY ?item',
    'SELECT ?g WHERE { GRAPH ?g { ex:a ex:price 10 } } ORDER BY ?g',
    'SELECT ?p FROM <urn:semrec:source:again.ttl> WHERE { ex:a ?p ?o }',
    'SELECT (COUNT(*) AS ?n) WHERE { ?s ?p ?o }',
    'SELECT (SUM(?rank) AS ?n) WHERE { ?s ex:rank ?rank FILTER NOT EXISTS { ex:a ex:price ?rank } }',
    'SELECT ?s WHERE { ?s ex:unknown ?o }',
    'ASK { ex:a ex:genre ex:jazz }',
  ]) {
    const expected = oracle.query(`PREFIX ex: <https://example.org/> ${query}`, { results_format: 'json' });
    expect(await (await send(query)).json(), query).toEqual(JSON.parse(expected));
  }
});

it('takes a query by GET or as a form, and gives graphs as Turtle', async () => {
  const { url, send } = await endpointOver(await engineWith(DATA));
  const form = new URLSearchParams({ query: 'DESCRIBE ex:jazz' });
  for (const response of [
    await send(form, 'application/x-www-form-urlencoded'),
    await fetch(`${url}/sparql?${form}`, { headers: { authorization: `Bearer ${KEY}` } }),
  ]) {
    expect(await response.text()).toBe(
      '<https://example.org/jazz> <http://www.w3.org/2004/02/skos/core#broader> <https://example.org/music> .\n',
    );
  }
});

it('refuses strangers, updates, other services, bad syntax and too many rows', async () => {
  const engine = await engineWith(DATA);
  const { url, send, refusal } = await endpointOver(engine, { rows: 5 });
  const before = await exported(engine);
  expect((await send('ASK {}', undefined, 'wrong')).status).toBe(401);
  for (const update of ['DELETE WHERE { ?s ?p ?o }', 'INSERT DATA { ex:a ex:b ex:c }', `LOAD <${url}/health>`]) {
    expect(await refusal(update)).toMatch(/read-only/);
  }
  expect(await refusal('CLEAR ALL', 'application/sparql-update')).toMatch(/read-only/);
  expect(await refusal(`SELECT * { SERVICE <${url}/health> { ?s ?p ?o } }`)).toMatch(/cannot be run/);
  expect(await refusal('SELECT * { ?s ?p }')).toMatch(
    /^The query cannot be run: Parse error on line 1: unexpected.*}/s,
  );
  expect(await refusal('SELECT * { ?s ?p ?o }')).toBe('The answer has over 5 rows. Use LIMIT and OFFSET.');
  expect(await exported(engine)).toBe(before);
});

it('ends a query that overruns, and recommends meanwhile', async () => {
  const { url, send, refusal } = await endpointOver(await engineWith(DATA), { seconds: 5 });
  let isOver = false;
  const endless = refusal(`ASK { FILTER REGEX("${'a'.repeat(60)}!", "^(a+)+$") }`).finally(() => (isOver = true));
  let answered = 0;
  for (; !isOver; answered++) await clientOf(url).ask('{ recommendations(user: "2") { nodes { score } } }');
  expect([await endless, answered > 10]).toEqual(['The query took over 5 seconds.', true]);
  expect(await (await send('ASK {}')).json()).toMatchObject({ boolean: true });
});
