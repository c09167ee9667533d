import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { gorse } from './peers/gorse.js';
import { send } from './peers/http.js';
import { implicit } from './peers/implicit.js';
import { otherBuild, replay, thisBuild } from './peers/semrec.js';
import { copyOf, median, prepared, serve, using } from './product.js';
import { forUser, REASONED } from './requests.js';
import { historiesIn, oneOf, tokenOf } from './users.js';
import { wrkLoad } from './wrk.js';

const USERS = 1000;
/** With fewer, Gorse has no list of somebody's own. */
const LEAST_LIKES = 3;
const CHECKED_USERS = 30;

const CORES = Array.from({ length: availableParallelism() }, (_, n) => n);
const PLACES = [
  { name: 'one core', server: CORES.slice(0, 1), load: CORES.slice(1) },
  { name: 'all cores', server: CORES, load: CORES },
];

/** Our list, the one that it is compared with, and the goal for their ratio. */
const RATIOS = [
  ['reasons, one core', 'Other build, reasons, one core', 1.8],
  ['ids, one core', 'Other build, ids, one core', 2],
  ['reasons, all cores', 'semrec, reasons, one core', 1.6],
  ['ids, all cores', 'semrec, ids, one core', 1.6],
  ['reasons, all cores', 'implicit, reasons, all cores', 2.5],
  ['reasons, all cores', 'Gorse, live, all cores', 2],
  ['ids, all cores', 'implicit, ids, all cores', 0.8],
  ['ids, all cores', 'Gorse, cached, all cores'],
  ['reasons, one core', 'implicit, reasons, one core'],
  ['reasons, one core', 'Gorse, live, one core'],
  ['ids, one core', 'implicit, ids, one core'],
  ['ids, one core', 'Gorse, cached, one core'],
  ['reasons, one core', 'Replay, reasons, one core'],
  ['ids, one core', 'Replay, ids, one core'],
];

/** Fails unless each list has ten items that are new to its user, and most lists differ. Gives an answer's usual size. */
async function check({ name, server, requests, read, hasReasons }, users, items) {
  const [lists, sizes] = [new Set(), []];
  for (const [n, { id, liked, disliked }] of users.slice(0, CHECKED_USERS).entries()) {
    const answer = await send(server.url, requests[n]);
    const seen = new Set([...liked, ...disliked].map((item) => items[item]));
    const fresh = read(answer)?.filter(
      (item) => item.id && !seen.has(item.id) && (!hasReasons || item.reasons.length > 0),
    );
    if (fresh?.length !== 10) throw new Error(`${name} gave ${id} no proper list: ${JSON.stringify(answer)}`);
    lists.add(fresh.map((item) => item.id).join());
    sizes.push(JSON.stringify(answer).length);
  }
  if (lists.size < CHECKED_USERS / 2) throw new Error(`${name} gives many users the same list.`);
  return median(sizes);
}

/** Every other server is paused meanwhile, so that its background work costs this one nothing. */
async function inItsTurn(measure, work) {
  measure.server.resume();
  await work();
  // The requests that wrk left behind are done by the time that a later one is.
  await send(measure.server.url, measure.requests[0]);
  measure.server.pause();
}

/** The rate in each round, by name. The servers take turns, so that a slow spell of the machine costs all alike. */
async function ratesOf(measures, checked, { rounds, seconds }) {
  const rates = new Map(measures.map(({ name }) => [name, []]));
  const usualBytes = new Map();
  for (const measure of measures)
    await inItsTurn(measure, async () => {
      usualBytes.set(measure, await checked(measure));
      await measure.load(measure.roundsToWarm * seconds);
    });
  for (let round = 1; round <= rounds; round++)
    for (const measure of measures)
      await inItsTurn(measure, async () => {
        const { rate, bytesEach } = await measure.load(seconds);
        // GraphQL's errors can come with status 200, but they are short.
        if (bytesEach < 0.9 * usualBytes.get(measure)) throw new Error(`The answers of ${measure.name} are too short.`);
        if (round === rounds) await checked(measure);
        rates.get(measure.name).push(rate);
      });
  return rates;
}

function tablesOf(rates) {
  const spread = (figures, digits) =>
    [median(figures), Math.min(...figures), Math.max(...figures)].map((figure) => figure.toFixed(digits));
  const ratios = RATIOS.filter(([, theirs]) => rates.has(theirs)).map(([ours, theirs, goal]) => {
    const byRound = rates.get(`semrec, ${ours}`).map((rate, round) => rate / rates.get(theirs)[round]);
    const verdict = goal ? `${goal}${median(byRound) < goal ? ', **missed**' : ''}` : '';
    return [`${ours} ÷ ${theirs}`, ...spread(byRound, 2), verdict];
  });
  return [
    [
      ['Requests a second', 'Median', 'Least', 'Most'],
      ...Array.from(rates, ([name, all]) => [name, ...spread(all, 0)]),
    ],
    [['Ratio within a round', 'Median', 'Least', 'Most', 'Goal'], ...ratios],
  ];
}

/** The histories, the users to ask for, and our lists for those. */
const surveyOf = (data) =>
  using(serve(data), async (server) => {
    const histories = await historiesIn(server);
    const eligible = histories.users.filter(({ liked }) => liked.length >= LEAST_LIKES);
    const [users, lists] = [[], {}];
    while (users.length < USERS) {
      const user = oneOf(eligible);
      users.push({ ...user, token: await tokenOf(user) });
      lists[user.id] = (await server.ask(forUser('', REASONED), { user: user.id })).recommendations;
    }
    return { histories, users, lists };
  });

const digestOf = (...inputs) => createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 8);

/** Tables of every server's rates, and of ours over theirs. `importArguments` are those of `semrec import`. */
export async function rates(folder, importArguments, { keep = folder, against, gorse: program, python, ...pace }) {
  if (CORES.length < 2) throw new Error('The load needs a core of its own, so this takes at least two.');
  const ours = thisBuild(importArguments);
  const data = await prepared(folder, 'semrec', ours.prepare);
  const { histories, users, lists } = await surveyOf(data);

  const folders = new Map([[ours, data]]);
  for (const [path, peerAt] of [
    [against, (checkout) => otherBuild(checkout, importArguments)],
    [python, implicit],
    [program, gorse],
  ]) {
    if (!path) continue;
    const peer = peerAt(resolve(path), histories);
    const name = `${peer.name.toLowerCase().replace(' ', '-')}-${digestOf(resolve(path), histories)}`;
    folders.set(peer, await prepared(keep, name, peer.prepare));
  }
  const limit = replay(lists);
  folders.set(limit, await prepared(folder, 'replay', limit.prepare));

  const [servers, measures] = [[], []];
  try {
    for (const place of PLACES)
      for (const [contender, stored] of folders) {
        if (contender.isOnOneCore && place.server.length > 1) continue;
        const server = await contender.start(copyOf(stored, folder), place.server);
        servers.push(server);
        server.pause();
        const { read, connectionsACore = 8, roundsToWarm = 1 } = contender;
        for (const [list, requestOf] of Object.entries(contender.lists)) {
          const name = `${contender.name}, ${list}, ${place.name}`;
          const requests = users.map(requestOf);
          const connections = place.server.length * connectionsACore;
          const load = wrkLoad(join(folder, name), server.url, requests, { connections, cores: place.load });
          measures.push({ name, server, requests, load, read, roundsToWarm, hasReasons: list === 'reasons' });
        }
      }
    return tablesOf(await ratesOf(measures, (measure) => check(measure, users, histories.items), pace));
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}
