import { join } from 'node:path';
import { Store } from 'oxigraph';
import { generate, times } from './generate.js';
import { forSeconds, load, percentile } from './load.js';
import { command, median, milliseconds, output, serve, using } from './product.js';
import { EXPLAINED, forUser } from './requests.js';
import { allUsers, oneOf } from './users.js';

const SECONDS = 8;
const WRITE =
  'mutation ($user: ID!, $item: ID!) { recordFeedback(feedback: [{ user: $user, item: $item }]) { added } }';

/** The median time that Oxigraph takes to count the paths user → item ← user → item. */
async function countingTime(quads, users) {
  const events = Array.from(
    quads.matchAll(/^(\S+) <urn:semrec:feedback:\S+ (\S+) /gm),
    ([, user, item]) => `${user} <urn:chose> ${item} .\n`,
  );
  const store = new Store();
  store.load(events.join(''), { format: 'application/n-triples' });
  const samples = [];
  for (let n = 0; n < 60; n++) {
    const paths = `<${oneOf(users).iri}> <urn:chose> ?seen . ?other <urn:chose> ?seen . ?other <urn:chose> ?item`;
    samples.push(
      await milliseconds(() =>
        store.query(`SELECT ?item (COUNT(*) AS ?paths) { ${paths} } GROUP BY ?item ORDER BY DESC(?paths) LIMIT 10`),
      ),
    );
  }
  return median(samples);
}

async function timesDuring(url, next, work) {
  let isRunning = true;
  const [samples] = await Promise.all([load(url, 1, next, () => isRunning), work().finally(() => (isRunning = false))]);
  return samples;
}

/** Rows of a measure, our figure, the baseline's, and their ratio. `importArguments` are those of `semrec import`. */
export async function serving(folder, importArguments) {
  const data = join(folder, 'data');
  command('import', ...importArguments, '--data', data);
  command('train', '--data', data);
  const quads = await output('export', '--data', data);
  return using(serve(data), async (server) => {
    const users = await allUsers(server);
    const explained = () => ({ query: forUser('', EXPLAINED), variables: { user: oneOf(users).id } });
    const items = [];
    for (const { id } of users.slice(0, 1000)) {
      const { nodes } = (await server.ask(forUser('', EXPLAINED), { user: id })).recommendations;
      items.push(...nodes.map(({ item }) => item.id));
    }
    const idle = median(await load(server.url, 1, explained, forSeconds(SECONDS)));
    const counting = await countingTime(quads, users);
    let sent = 0;
    const mixed = () =>
      ++sent % 10 ? explained() : { query: WRITE, variables: { user: oneOf(users).id, item: oneOf(items) } };
    const [facts] = generate(folder, { ...times(5), users: 0 }).files;
    const busy = {
      'one request in ten a write': await load(server.url, 1, mixed, forSeconds(SECONDS)),
      'during training': await timesDuring(server.url, explained, () =>
        server.ask('mutation { train(wait: true) { state } }'),
      ),
      'during an import': await timesDuring(server.url, explained, () => output('import', facts, '--data', data)),
    };
    const ms = (time) => `${time.toFixed(2)} ms`;
    return [
      ['Explained top 10, median', ms(idle), ms(counting), (counting / idle).toFixed(0)],
      ...Object.entries(busy).map(([name, samples]) => [
        `99th percentile (longest), ${name}`,
        `${ms(percentile(samples, 0.99))} (${percentile(samples, 1).toFixed(0)})`,
        ms(idle),
        (percentile(samples, 0.99) / idle).toFixed(1),
      ]),
    ];
  });
}
