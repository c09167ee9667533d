import { join } from 'node:path';
import { Engine } from '../dist/src/serve/engine/engine.js';
import { generate, ITEM_CLASS, seeded, times } from './generate.js';
import { forSeconds, load } from './load.js';
import { command, copyOf, median, milliseconds, prepared, seconds, serve, timedCommand, using } from './product.js';
import { EXPLAINED, forUser, requests } from './requests.js';

const MOST_SAMPLES = 200;
const LEAST_SAMPLES = 3;
const SECONDS_A_MEASURE = 1;

/** Beyond this size, every user's list takes too long for a benchmark. */
const MOST_FOR_ALL_LISTS = 10;
const FIRST_REQUESTS = 20;

/** Enough connections to reach every thread, and enough requests to fill its caches. */
const MEMORY_LOAD = { connections: 32, requests: 10_000, writeEvery: 20 };

/** The later half of the samples, so that compiling and the first reading of an index do not count. */
async function medianTime(work) {
  const samples = [];
  const goesOn = forSeconds(SECONDS_A_MEASURE);
  while (samples.length < LEAST_SAMPLES || (samples.length < MOST_SAMPLES && goesOn()))
    samples.push(await milliseconds(work));
  return `${median(samples.slice(samples.length >> 1)).toFixed(1)} ms`;
}

function picker() {
  const random = seeded(2);
  return (count) => String(Math.floor(random() * count));
}

/** Every command and request, by name, on `factor` times the usual size. */
export async function width(folder, factor, { trains }) {
  const data = join(folder, 'data');
  const generated = generate(folder, times(factor));
  const pick = picker();
  const timed = async (...args) => seconds(await milliseconds(() => command(...args, '--data', data)));
  const results = { 'Facts and events': generated.statements.toLocaleString('en') };
  results['`semrec import`'] = await timedCommand(
    'import',
    ...generated.files,
    '--item-class',
    ITEM_CLASS,
    '--data',
    data,
  );
  for (const name of ['`semrec serve`, first', '`semrec serve`, again']) {
    const start = performance.now();
    results[name] = await using(
      serve(data),
      ({ megabytes }) => `${seconds(performance.now() - start)}, ${Math.round(megabytes()).toLocaleString('en')} MB`,
    );
  }
  if (trains) results['`semrec train`'] = await timedCommand('train', '--data', data);
  if (factor <= MOST_FOR_ALL_LISTS) {
    results['`semrec recommend --all`'] = await timed('recommend', '--all');
    results['`semrec export`'] = await timed('export');
  }
  results['`semrec recommend USER`'] = await timed('recommend', '1');

  const engine = await Engine.open(data);
  engine.warmUp();
  const explained = () =>
    engine
      .recommend({ user: pick(generated.users), first: 10 })
      .nodes.flatMap((node) => node.paths(3).map((path) => [path.sentence(), path.steps]));
  results['In process: recommend, explained'] = await medianTime(explained).finally(() => engine.close());

  await using(serve(data), async ({ ask, megabytes }) => {
    const first = [];
    while (first.length < FIRST_REQUESTS)
      first.push(await milliseconds(() => ask(forUser('', EXPLAINED), { user: pick(generated.users) })));
    results[`recommendations, explained, the first ${FIRST_REQUESTS}`] = `${median(first).toFixed(1)} ms`;
    for (const [name, [query, variables]] of Object.entries(requests(generated, pick)))
      results[name] = await medianTime(() => ask(query, variables()));
    results['Memory after all these'] = `${Math.round(megabytes()).toLocaleString('en')} MB`;
  });
  return results;
}

/** The server's memory after each minute of every kind of request, a tenth of them writes. */
export async function soak(folder, minutes) {
  const data = join(folder, 'data');
  const generated = generate(folder, times(1));
  const pick = picker();
  command('import', ...generated.files, '--item-class', ITEM_CLASS, '--data', data);
  command('train', '--data', data);
  const all = Object.entries(requests(generated, pick)).filter(([name]) => !/^(setRules|delete)/.test(name));
  const [reads, writes] = [false, true].map((isWrite) =>
    all.filter(([, [query]]) => query.startsWith('mutation') === isWrite),
  );
  const next = () => {
    const some = pick(10) === '0' ? writes : reads;
    const [, [query, variables]] = some[pick(some.length)];
    return { query, variables: variables() };
  };
  return using(serve(data), async ({ url, megabytes }) => {
    const rows = [];
    for (let minute = 1; minute <= minutes; minute++)
      rows.push([minute, (await load(url, 2, next, forSeconds(60))).length, Math.round(megabytes())]);
    return rows;
  });
}

/** Resident memory at 10× with four threads, beside that with one, each after the same requests. */
export async function threadsMemory(folder, keep = folder) {
  const size = times(10);
  const trained = await prepared(keep, 'semrec', (data) =>
    command('import', ...generate(folder, size).files, '--item-class', ITEM_CLASS, '--data', data),
  );
  // A kept model is dropped when its form has changed.
  const { training } = await using(serve(trained), ({ ask }) => ask('{ training { model { __typename } } }'));
  if (!training.model) command('train', '--data', trained);

  const megabytesWith = (threads) =>
    using(serve(copyOf(trained, folder), '--threads', String(threads)), async ({ url, megabytes }) => {
      const all = requests(size, picker());
      let sent = 0;
      const next = () => {
        const [query, variables] =
          all[++sent % MEMORY_LOAD.writeEvery ? 'recommendations, explained' : 'recordFeedback'];
        return { query, variables: variables() };
      };
      await load(url, MEMORY_LOAD.connections, next, () => sent < MEMORY_LOAD.requests);
      return megabytes();
    });
  const [one, four] = [await megabytesWith(1), await megabytesWith(4)];
  return [['MB with four threads, beside one', Math.round(four), Math.round(one), (four / one).toFixed(2)]];
}
