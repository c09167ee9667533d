import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { ClientError, createClient } from '../dist/client/index.js';
import { generateProducts, ITEM_CLASS } from './generate.js';
import { percentile } from './load.js';
import { command, launch, milliseconds, programIn, using } from './product.js';
import { allUsers, serveUsers, tokenOf } from './users.js';

/** As in examples/shop. */
const HOME_PAGE = ['buy-again', 'because', 'trending', 'home', 'more-of', 'new'];
const ITEMS = 100_000;
const SEARCHES = 20;

async function whileBusy(work) {
  const spinners = Array.from({ length: availableParallelism() }, () => launch([process.execPath, '-e', 'for (;;);']));
  return work().finally(() => Promise.all(spinners.map((spinner) => spinner.stop())));
}

/** Each request gives how many items it was shown. */
async function rowOf(name, requests) {
  const [times, refusals] = [[], []];
  let empty = 0;
  const refused = (error) => (error instanceof ClientError ? refusals.push(error.code) : Promise.reject(error));
  await whileBusy(async () => {
    for (const request of requests)
      times.push(await milliseconds(() => request().then((shown) => (empty += Number(shown === 0)), refused)));
  });
  const answered = requests.length - refusals.length - empty;
  const longest = percentile(times, 1);
  const refusedAs = [refusals.length, ...new Set(refusals)].join(' ');
  return [
    name,
    answered,
    empty,
    refusedAs,
    ...[percentile(times, 0.5), longest].map((time) => `${time.toFixed(0)} ms`),
  ];
}

function shopIn(data, importArguments, trains) {
  command('import', ...importArguments, '--data', data);
  command('scenarios', 'add', 'shop', '--data', data);
  if (trains) command('train', '--data', data);
  return serveUsers(programIn(), data, ['--public']);
}

async function homePages(server) {
  const pageOf = (user) => async () => {
    const client = createClient({ url: server.url, key: await tokenOf(user) });
    const { rows } = await client.rows({ user: user.id, scenarios: HOME_PAGE });
    return rows.flatMap(({ list }) => list.nodes).length;
  };
  return rowOf("Each customer's home page", (await allUsers(server)).map(pageOf));
}

function searches({ url }) {
  // Every item is called "Product" and its number.
  const request = { search: 'product', scenario: 'search', reasons: 1, paths: 0 };
  const search = async () => (await createClient({ url }).recommendations(request)).recommendations.nodes.length;
  return rowOf(`A search that matches ${ITEMS.toLocaleString('en')} items`, Array(SEARCHES).fill(search));
}

/** What becomes of a storefront's requests while other processes keep every core busy. */
export async function busy(folder, importArguments, { trains }) {
  const products = [generateProducts(folder, { items: ITEMS, links: 0 }), '--item-class', ITEM_CLASS];
  return [
    ['Request', 'Answered', 'Empty', 'Refused', 'Median time', 'Longest time'],
    await using(shopIn(join(folder, 'shop'), importArguments, trains), homePages),
    await using(shopIn(join(folder, 'products'), products, false), searches),
  ];
}
