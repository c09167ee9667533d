import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { AllowedHosts, isPublicAddress, isPublicHost } from '../src/ingest/linked-data/addresses.js';
import { publicLookup } from '../src/ingest/linked-data/http-client.js';
import { publicName } from '../src/ingest/linked-data/public-names.js';
import { sample } from './support/folders.js';
import { answer, engineFor, redirect, site } from './support/web.js';

const LABEL = 'http://www.w3.org/2000/01/rdf-schema#label';
const typed = (type, body) => answer(body, { 'content-type': type });
const script = (json) => `<script type="application/ld+json">${json}</script>`;

const page = (...blocks) =>
  typed(
    'text/html',
    blocks.map((block) => script(JSON.stringify({ '@context': 'https://schema.org', ...block }))).join(''),
  );
const FILM = { '@type': 'Movie', name: 'Amélie' };

async function lookUp(routes, path = '/a', options = {}) {
  const web = await site(routes);
  const engine = await engineFor(web, '', options);
  const result = await engine.enricher.enrich({ ids: [web.url + path], depth: 0 });
  return { web, engine, thing: engine.resource(web.url + path), reasons: result.failures.map(({ reason }) => reason) };
}

describe('the address guard', () => {
  it.each(
    `127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1
    255.255.255.255 198.18.0.1 192.0.2.1 :: ::1 ::7f00:1 ::ffff:127.0.0.1 ::ffff:a00:1 fe80::1 fd00::1 fec0::1 ff02::1
    64:ff9b::a00:1 2002:7f00:1:: 2001:db8::1 nonsense`.split(/\s+/),
  )('calls %s private', (address) => expect(isPublicAddress(address)).toBe(false));

  it.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8'])('calls %s public', (address) =>
    expect(isPublicAddress(address)).toBe(true),
  );

  it('sees through other spellings of a host', () => {
    const hosts = [
      '2130706433',
      '0x7f.1',
      '017700000001',
      '[::ffff:7f00:1]',
      'LOCALHOST.',
      'a.localhost',
      'wiki',
      'db.internal',
      'dbpedia.org',
    ];
    expect(hosts.filter((host) => isPublicHost(new URL(`http://${host}`).hostname))).toEqual(['dbpedia.org']);
  });

  it('allows a host on any port, or on one', () => {
    const allowed = new AllowedHosts(['Wiki', 'a.lan:443', 'b.lan:80', '[::1]:81']);
    const urls = [
      'http://wiki:9',
      'https://a.lan',
      'http://b.lan',
      'http://[::1]:81',
      'http://a.lan',
      'http://[::1]:82',
      'http://wiki.lan',
    ];
    expect(urls.filter((url) => allowed.has(new URL(url)))).toEqual(urls.slice(0, 4));
    expect(() => new AllowedHosts(['http://wiki/'])).toThrow('is not HOST or HOST:PORT');
  });

  it('gives a socket no address where a name leads to a private one', async () => {
    const [error] = await new Promise((done) => publicLookup('localhost', {}, (...outcome) => done(outcome)));
    expect(error.message).toBe('localhost is not a public address; --allow-fetch localhost permits it');
  });

  it('keeps away from loopback by default, and does not remember that as a failure', async () => {
    const { web, engine, reasons } = await lookUp({ '/a': ':a rdfs:label "A" .' }, '/a', {
      allowFetch: [],
      publicFetch: true,
    });
    expect([reasons, web.requests]).toEqual([[expect.stringContaining(`--allow-fetch ${web.host}`)], []]);
    expect(engine.enricher.documents({ first: 9 }).totalCount).toBe(0);
  });

  it('checks redirects, JSON-LD contexts and linked documents too', async () => {
    const other = await site();
    for (const route of [
      redirect(`${other.url}/x`),
      typed('application/ld+json', JSON.stringify({ '@context': `${other.url}/x`, name: 'A' })),
      typed('text/html', `<link rel="meta" type="text/turtle" href="${other.url}/x">`),
    ]) {
      expect((await lookUp({ '/a': route })).reasons).toEqual([expect.stringContaining('is not a public address')]);
    }
    expect(other.requests).toEqual([]);
  });
});

describe('dereferencing', () => {
  it.each([
    ['Turtle', typed('text/turtle; charset=utf-8', `<a> <${LABEL}> "Amélie" .`)],
    ['gzipped Turtle', answer(gzipSync(`<a> <${LABEL}> "Amélie" .`), { 'content-encoding': 'gzip' })],
    ['Turtle with an illegal IRI', answer(`<a> <${LABEL}> "Amélie" ; <p> <http://x.example/"Weird_Al"> .`)],
    [
      'N-Triples',
      (request, response, url) => typed('application/n-triples', `<${url}> <${LABEL}> "Amélie" .\n`)(request, response),
    ],
    [
      'RDF/XML',
      typed(
        'application/rdf+xml',
        `<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:f="http://xmlns.com/foaf/0.1/"><f:Person r:about="a" f:name="Amélie"/></r:RDF>`,
      ),
    ],
    [
      'JSON-LD with a remote context',
      typed('application/ld+json', '{"@context": "context", "@id": "a", "title": "Amélie"}'),
    ],
    [
      'a page with a broken block',
      typed(
        'text/html',
        script('{oops') +
          script('{"@context": "https://schema.org", "@type": "BreadcrumbList"}') +
          script('{"@context": "https://schema.org/", "@type": "Movie", "name": "Amélie", "director": {"name": "J"}}'),
      ),
    ],
    [
      'a page in Latin-1',
      typed(
        'text/html; charset=iso-8859-1',
        Buffer.from(script('{"@context": "http://schema.org", "url": "a", "name": "Amélie"}'), 'latin1'),
      ),
    ],
    ['a page that links to its data', typed('text/html', '<link rel="meta" type="text/turtle" href="data">')],
    ['a page with a main entity', page({ '@type': 'ItemPage', name: 'Page', mainEntity: FILM })],
    [
      'a graph with a main entity',
      page({
        '@graph': [
          { '@type': 'WebPage', '@id': 'a#page', mainEntity: { '@id': 'a#film' } },
          { ...FILM, '@id': 'a#film' },
        ],
      }),
    ],
    ['a page whose thing has another address', page({ ...FILM, '@id': 'canonical', url: 'canonical' })],
    [
      'a page that also has its shop and a trailer',
      page({ '@type': 'Corporation', name: 'Shop', url: 'a' }, { '@type': 'VideoObject', name: 'Trailer' }, FILM),
    ],
    [
      'JSON-LD whose context comes last',
      typed(
        'application/ld+json',
        `{"hasPart": {"name": "Part", "@id": "b"}, "name": "Amélie", "@id": "a", "@context": "https://schema.org"}`,
      ),
    ],
    ['a name that has moved, and then has a 303', redirect('/moved', 301)],
    ['a document about one thing', '<a> dc:title "A page" ; foaf:primaryTopic <a#it> . <a#it> foaf:name "Amélie" .'],
    ['a thing that has moved', ':a owl:sameAs :b . :b rdfs:label "Amélie" .'],
  ])('reads %s', async (_, route) => {
    const context = typed('application/ld+json', JSON.stringify({ '@context': { title: LABEL } }));
    const { thing, reasons } = await lookUp({
      '/a': route,
      '/context': context,
      '/data': ':a foaf:name "Amélie" .',
      '/moved': redirect('/about'),
      '/about': ':moved foaf:name "Amélie" .',
    });
    expect([reasons, thing?.label()]).toEqual([[], 'Amélie']);
  });

  it('negotiates, follows a 303, and keeps what is said of the document apart from the thing', async () => {
    const { web, engine, thing } = await lookUp({
      '/a': (request, response) =>
        redirect(request.headers.accept.startsWith('text/turtle') ? '/moved' : '/page')(request, response),
      '/moved': redirect('/data', 301),
      '/data': ':a rdfs:label "A" . :data rdfs:label "The data" ; ex:licence ex:free . :other ex:knowsOf :a .',
    });
    expect([thing.label(), engine.graph.tables.facts.size]).toEqual(['A', 1]);
    expect(engine.enricher.documents({ first: 9 }).nodes).toMatchObject([
      { url: `${web.url}/a`, finalUrl: `${web.url}/data`, facts: 1 },
    ]);
    expect(web.requests[0].headers['user-agent']).toMatch(/^semrec\/\d\S+ \(Linked Data bot/);
  });

  it('takes the https spelling of an http name for that name', async () => {
    const { thing } = await lookUp({
      '/a': (request, response, url) => answer(`<https://${url.host}/a> <${LABEL}> "A" .`)(request, response),
    });
    expect(thing.label()).toBe('A');
  });

  it('fetches one document for all hash IRIs in it, wherever it has moved', async () => {
    const web = await site({ '/v': redirect('/v.ttl', 302), '/v.ttl': '<#a> rdfs:label "A" . <#b> rdfs:label "B" .' });
    const engine = await engineFor(web);
    await Promise.all(['a', 'b', 'a'].map((name) => engine.enricher.enrich({ ids: [`${web.url}/v#${name}`] })));
    expect([web.paths(), engine.resource(`${web.url}/v#b`).label()]).toEqual([['/v', '/v.ttl'], 'B']);
  });

  it.each([
    ['https://en.wikipedia.org/wiki/Am%C3%A9lie#Plot', 'http://dbpedia.org/resource/Amélie'],
    ['"http://en.m.wikipedia.org/wiki/classical music"', 'http://dbpedia.org/resource/Classical_music'],
    ['https://en.wikipedia.org/wiki/Who%27s_Next%3F', "http://dbpedia.org/resource/Who's_Next%3F"],
    ['https://dbpedia.org/page/AC/DC', 'http://dbpedia.org/resource/AC/DC'],
    ['https://www.wikidata.org/wiki/Q42', 'http://www.wikidata.org/entity/Q42'],
    ['http://dbpedia.org/resource/Am%C3%A9lie', 'http://dbpedia.org/resource/Amélie'],
    ['https://de.wikipedia.org/wiki/Jazz', undefined],
    ['https://www.imdb.com/title/tt0083658/', undefined],
    ['urn:isbn:1', undefined],
  ])('knows %s as %s', (link, name) => expect(publicName(link)).toBe(name));
});

const samples = sample('linked-data');
describe.skipIf(!samples)('real documents', () => {
  it.each([
    ['21387608.ttl', 'text/turtle', '/21387608#id', 'Skye'],
    ['Q1045.ttl', 'text/turtle', '/Q1045', 'Somalia'],
    ['dbpedia-Berlin.rdf', 'application/rdf+xml', '/resource/Berlin', 'Berlin'],
    ['foaf.ttl', 'text/turtle', '/joe#me', 'Joe Bloggs'],
    ['foaf.rdf', 'application/rdf+xml', '/joe#me', 'Joe Bloggs'],
    ['foaf.jsonld', 'application/ld+json', '/joe#me', 'Joe Bloggs'],
  ])('reads %s', async (name, type, path, label) => {
    const text = readFileSync(`${samples}/${name}`, 'utf8');
    const route = (request, response, { origin }) =>
      typed(type, text.replace(/http:\/\/(www\.example\.com|dbpedia\.org(?=\/resource))/g, origin))(request, response);
    const { thing, reasons } = await lookUp({ '*': route }, path);
    expect([reasons, thing?.label()]).toEqual([[], label]);
  });
});

describe('bad answers', () => {
  const endless = (piece, pause) => (_request, response) => {
    const timer = setInterval(() => response.write(piece), pause);
    response.writeHead(200, { 'content-type': 'text/turtle' }).on('close', () => clearInterval(timer));
  };
  it.each([
    ['silent', () => undefined, 'it took over 1 seconds'],
    ['slow', endless(' ', 50), 'it took over 1 seconds'],
    ['endless', endless(' '.repeat(50_000), 1), 'it is larger than 100000 bytes'],
    [
      'small until it is decompressed',
      answer(gzipSync(' '.repeat(5e6)), { 'content-encoding': 'gzip' }),
      'it is larger than 100000 bytes',
    ],
    [
      'small until it is written out',
      answer(`@prefix : <urn:x:${'x'.repeat(50_000)}> . :a :b :c, :d, :e, :f .`),
      'it is too large when written out',
    ],
    ['full of triples', answer(`<a> <p> ${Array.from({ length: 101 }, (_, n) => n)} .`), 'it has over 100 triples'],
    ['looping', redirect('/a', 302), 'it redirects more than 8 times'],
    ['not a web address', redirect('ftp://files.example/a'), 'not a plain http or https address'],
    ['malformed', answer('<a> <p> "A" .\n<a> <p'), 'it is malformed at line 2'],
    [
      'cut off',
      (_request, response) =>
        response.writeHead(200, { 'content-length': 99 }).write('<a> <p> 1 .', () => response.destroy()),
      'the connection failed',
    ],
    [
      'not in the encoding that it names',
      answer(Buffer.from('<a> <p> "é" .', 'latin1')),
      'not valid for encoding utf-8',
    ],
    ['a picture', typed('image/png', 'PNG'), 'it is image/png, which is not RDF'],
    ['a mere page', typed('text/html', '<p>Hello'), 'it is a page without readable data'],
    ['missing', answer('', {}, 404), 'it answered 404'],
  ])('reports one that is %s, stores nothing of it, and does not ask again', async (_, route, reason) => {
    const { web, engine, reasons } = await lookUp({ '/a': route }, '/a', {
      limits: { seconds: 1, bytes: 100_000, triples: 100 },
    });
    expect([reasons, engine.graph.tables.facts.size]).toEqual([[expect.stringContaining(reason)], 0]);
    const asked = web.requests.length;
    const { failures } = await engine.enricher.enrich({ ids: [`${web.url}/a`] });
    expect([failures.length, web.requests.length]).toEqual([1, asked]);
  });
});

describe('manners', () => {
  const things = (web, count) => Array.from({ length: count }, (_, n) => `${web.url}/${n}`);

  it('has at most four requests open at one host', async () => {
    let open = 0;
    let most = 0;
    const web = await site({
      '*': (request, response) => {
        most = Math.max(most, ++open);
        setTimeout(() => (open--, answer('')(request, response)), 30);
      },
    });
    const { fetched } = await (await engineFor(web)).enricher.enrich({ ids: things(web, 30) });
    expect(fetched).toBe(30);
    expect(most).toBeLessThanOrEqual(4);
  });

  it('waits as long as Retry-After says, and then succeeds', async () => {
    let isFirst = true;
    const { web, thing } = await lookUp({
      '/a': (request, response) => {
        (isFirst ? answer('', { 'retry-after': '1' }, 429) : answer(`<a> <${LABEL}> "A" .`))(request, response);
        isFirst = false;
      },
    });
    expect(thing.label()).toBe('A');
    expect(web.requests[1].at - web.requests[0].at).toBeGreaterThanOrEqual(1000);
  });

  it('leaves a host alone that asks for a long break', async () => {
    const { web, engine } = await lookUp({
      '*': answer('', { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() }, 503),
    });
    const { failures } = await engine.enricher.enrich({ ids: [`${web.url}/b`] });
    expect([web.paths(), failures[0].reason]).toEqual([['/a'], expect.stringContaining('asked us to stay away')]);
  });

  it('stops asking a host that is down', async () => {
    const web = await site({ '*': answer('', {}, 502) });
    const { failureCount } = await (await engineFor(web)).enricher.enrich({ ids: things(web, 500) });
    expect(failureCount).toBe(500);
    expect(web.requests.length).toBeLessThan(80);
  });
});
