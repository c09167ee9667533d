// Links catalogues to a stand-in for DBpedia by their names, on Virtuoso and on Oxigraph.
// node bench/linking.js --films FILMS.tsv --artists ARTISTS.tsv --graph films.nt.gz --graph music.nt.gz ...
//   [--movielens ML-100K_FOLDER] [--against OTHER_BUILT_CLONE] [--on virtuoso] [--show]
// Each TSV has an id, a name and the right IRI. The graphs give DBpedia's facts, and the first is that of the films.
import { stringify } from 'csv-stringify/sync';
import { DataFactory, Parser, Writer } from 'n3';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { seeded } from '../dist/src/common/linalg/random.js';
import { decoded, localName } from '../dist/src/knowledge/rdf/ids.js';
import { COMMON_PREFIXES, owl, rdf, rdfs } from '../dist/src/knowledge/rdf/vocabulary.js';
import { oxigraph, virtuoso } from './endpoints.js';
import { inScratch, milliseconds, output, printTable, seconds } from './product.js';

const many = { type: 'string', multiple: true };
const one = { type: 'string' };
const { values: flags } = parseArgs({
  options: { films: one, artists: one, graph: many, movielens: one, against: one, on: many, show: { type: 'boolean' } },
});
const { dbr, dbc, dbo, dct } = COMMON_PREFIXES;
const { namedNode, literal, quad } = DataFactory;
const fact = (subject, predicate, object) =>
  quad(namedNode(subject), namedNode(predicate), typeof object === 'string' ? namedNode(object) : object);

const rowsOf = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'));
const [films, artists] = [flags.films, flags.artists].map(rowsOf);
const graphs = flags.graph.map((file) => new Parser().parse(gunzipSync(readFileSync(file)).toString()));

/** As DBpedia has them: a label that is the article's title, and no redirects or `foaf:name`s to help. */
function standIn() {
  const random = seeded('linking');
  const classes = new Map();
  const artist = () => (random() < 1 / 3 ? 'MusicalArtist' : 'Band');
  const stated = graphs.flat();
  const linked = new Map(
    stated.flatMap((q) => (q.predicate.value === owl('sameAs') ? [[q.subject.value, q.object.value]] : [])),
  );
  for (const { subject, predicate, object } of stated) {
    const iri = linked.get(subject.value) ?? subject.value;
    const kind = { Movie: 'Film', Book: 'Book', MusicGroup: artist() }[localName(object.value)];
    if (predicate.value === rdf('type') && iri.startsWith(dbr) && kind) classes.set(iri, kind);
  }
  for (const [, , iri] of films) classes.set(iri, 'Film');
  for (const [, , iri] of artists) if (!/Band|Artist/.test(classes.get(iri))) classes.set(iri, artist());
  const facts = stated.filter(
    ({ subject, predicate }) => subject.value.startsWith(dbr) && /dbpedia|purl/.test(predicate.value),
  );

  // A third of the names get a namesake of another class, and a third of the films one of another year.
  const addNamesake = (iri, qualifier, kind, year) => {
    const bare = iri.replace(/_\([^()]*\)$/, '');
    const name = [bare, `${bare}_(${qualifier})`].find((free) => !classes.has(free));
    if (!name) return;
    classes.set(name, kind);
    if (year) facts.push(fact(name, `${dct}subject`, `${dbc}${year}_films`));
  };
  for (const [, title, iri] of films) {
    const year = Number(/\((\d{4})\)$/.exec(title)?.[1]) + (random() < 0.5 ? -1 : 1) * (2 + Math.floor(25 * random()));
    if (random() < 1 / 3) addNamesake(iri, `${year}_film`, 'Film', year);
    if (random() < 1 / 3) addNamesake(iri, 'novel', 'Book');
  }
  for (const [, , iri] of artists) if (random() < 1 / 3) addNamesake(iri, 'album', 'Album');

  const things = new Set([
    ...classes.keys(),
    ...facts.map(({ object }) => object.value).filter((iri) => iri.startsWith(dbr)),
  ]);
  return new Writer({ format: 'N-Triples' }).quadsToString([
    ...facts,
    ...Array.from(classes, ([iri, kind]) => fact(iri, rdf('type'), dbo + kind)),
    ...Array.from(things, (iri) => fact(iri, rdfs('label'), literal(localName(iri).replaceAll('_', ' '), 'en'))),
  ]);
}

// The films' graph has links of its own for many of the same titles, and they are often the better ones.
const objectsOf = (predicate) =>
  new Map(graphs[0].filter((q) => q.predicate.value === predicate).map((q) => [q.subject.value, q.object.value]));
const [labels, sameAs] = [rdfs('label'), owl('sameAs')].map(objectsOf);
const secondKey = new Set(Array.from(sameAs, ([film, iri]) => `${labels.get(film)} ${iri}`));

const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

async function measure(folder, name, endpoint) {
  const path = (file) => join(folder, `${name}-${file}`);
  writeFileSync(path('settings.json'), JSON.stringify({ webSources: [{ name: 'dbpedia', endpoint: endpoint.url }] }));
  const reach = ['--allow-fetch', endpoint.host, '--no-public-fetch'];

  async function enriched(data, imported, enrichFlags, run = output) {
    await run('import', ...imported, '--data', data);
    await run('settings', path('settings.json'), '--data', data);
    const before = endpoint.requests;
    let summary;
    const time = await milliseconds(
      async () => (summary = await run('enrich', '--data', data, ...reach, ...enrichFlags)),
    );
    if (flags.show) console.log(summary);
    return [endpoint.requests - before, seconds(time)];
  }

  async function linking(what, rows, itemClass) {
    writeFileSync(path(`${what}.csv`), stringify([['id', 'name'], ...rows.map((row) => row.slice(0, 2))]));
    const cost = await enriched(
      path(what),
      [path(`${what}.csv`), '--item-class', itemClass],
      ['--match', 'dbpedia', '--depth', '0'],
    );
    const having = async (status) =>
      (await output('matches', '--status', status, '--json', '--data', path(what)))
        .split('\n')
        .filter(Boolean)
        .map(JSON.parse);
    const [links, doubts] = [await having('LINKED'), await having('DOUBTFUL')];
    const truth = new Map(rows.map(([id, , iri]) => [id, iri]));
    const differing = links.filter(({ item, link }) => decoded(link) !== decoded(truth.get(item.id)));
    const wrong = differing.filter(({ item, link }) => !secondKey.has(`${item.label} ${link}`));
    for (const { item, link, why } of flags.show ? [...wrong, ...doubts, ...(await having('NOT_FOUND'))] : [])
      console.log([what, item.label, link, why, truth.get(item.id)].join('\t'));
    const shares = [
      percent(links.length, rows.length),
      ...[wrong, differing].map(({ length }) => percent(links.length - length, links.length)),
    ];
    return [`${what}, ${name}`, rows.length, ...shares, percent(doubts.length, rows.length), ...cost];
  }

  printTable([
    ['Catalogue', 'Items', 'Linked', 'Right by either key', 'By the first', 'Doubtful', 'Requests', 'Time'],
    await linking('Films', films, 'schema:Movie'),
    await linking('Artists', artists, 'schema:MusicGroup'),
  ]);

  if (flags.movielens) {
    const [titles, ratings] = ['u.item', 'u.data'].map((file) => join(flags.movielens, file));
    const files = [titles, ratings, '--encoding', 'latin1'];
    await enriched(path('matched'), files, ['--match', 'dbpedia']);
    await output('import', ...files, '--data', path('bare'));
    // The same catalogue, with the facts that its true links lead to.
    const moved = (term) => (term.value.startsWith(dbr) ? term : namedNode(`urn:semrec:item:${localName(term.value)}`));
    const theirs = graphs[0].filter(
      ({ subject, predicate }) => subject.value.startsWith(dbr) || predicate.value === owl('sameAs'),
    );
    writeFileSync(
      path('facts.nt'),
      new Writer({ format: 'N-Triples' }).quadsToString(
        theirs.map((q) => quad(moved(q.subject), q.predicate, q.object)),
      ),
    );
    await output('import', ...files, path('facts.nt'), '--data', path('direct'));
    const ndcg = {};
    for (const data of ['bare', 'matched', 'direct']) {
      await output(
        'evaluate',
        '--data',
        path(data),
        '--split',
        'new-item',
        '--strategy',
        'AUTO',
        '--json',
        path('a.json'),
      );
      ndcg[data] = JSON.parse(readFileSync(path('a.json'), 'utf8'))[0].results.find(
        ({ strategy }) => strategy === 'AUTO',
      ).ndcg;
    }
    printTable([
      ['MovieLens 100K, new items', 'NDCG@10', 'Of the direct import'],
      ...Object.entries(ndcg).map(([data, value]) => [data, value.toFixed(4), percent(value, ndcg.direct)]),
    ]);
  }

  if (flags.against) {
    const rows = artists.slice(0, 10_000).map(([id, , iri]) => [id, iri]);
    writeFileSync(path('linked.csv'), stringify([['id', 'sameAs'], ...rows]));
    const imported = [path('linked.csv'), '--item-class', 'schema:MusicGroup'];
    const theirs = async (...args) =>
      (await promisify(execFile)(process.execPath, [join(flags.against, 'dist/src/cli/main.js'), ...args])).stdout;
    printTable([
      [`${rows.length} linked items`, 'Requests', 'Time'],
      ['This build', ...(await enriched(path('ours'), imported, []))],
      [flags.against, ...(await enriched(path('theirs'), imported, [], theirs))],
    ]);
  }
}

await inScratch(async (folder) => {
  const file = join(folder, 'dbpedia.nt');
  writeFileSync(file, standIn());
  for (const name of flags.on ?? ['virtuoso', 'oxigraph']) {
    const endpoint = await { virtuoso, oxigraph }[name](file);
    await measure(folder, name, endpoint).finally(endpoint.stop);
  }
});
