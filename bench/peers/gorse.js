import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { launch, using } from '../product.js';
import { freePort, get, post, send, waitFor } from './http.js';

const CONFIG = fileURLToPath(new URL('gorse.toml', import.meta.url));
const USERS_A_BATCH = 100;

/** Users and items go by their numbers, since Gorse puts ids into paths and keys. */
function feedbackOf({ number, liked, disliked }) {
  const events = (FeedbackType, items) =>
    items.map((item) => ({ FeedbackType, UserId: String(number), ItemId: String(item), Timestamp: '2020-01-01' }));
  return [...events('like', liked), ...events('read', disliked)];
}

/** Gorse trains whenever it starts, and the users' lists come last. */
const isTrained = (tasks) =>
  tasks?.some(({ Name }) => Name === 'Generate recommendation') && tasks.every(({ Status }) => Status === 'Complete');

/** `program` is gorse-in-one. */
export function gorse(program, { users, items }) {
  async function start(folder, cores, isReady = isTrained) {
    const port = await freePort();
    const environment = {
      GORSE_MASTER_HTTP_PORT: port,
      GORSE_MASTER_PORT: await freePort(),
      GORSE_MASTER_JOBS: cores?.length ?? availableParallelism(),
      HOME: folder,
    };
    const child = launch([program, '--config', CONFIG, '--cache-path', '.'], { environment, cores, cwd: folder });
    const server = { ...child, url: `http://127.0.0.1:${port}` };
    await waitFor(server, '/api/dashboard/tasks', isReady);
    return server;
  }
  return {
    name: 'Gorse',
    async prepare(folder) {
      await using(
        start(folder, undefined, () => true),
        async ({ url }) => {
          for (let n = 0; n < users.length; n += USERS_A_BATCH)
            await send(url, post('/api/feedback', users.slice(n, n + USERS_A_BATCH).flatMap(feedbackOf)));
        },
      );
      await using(start(folder), () => {});
    },
    start,
    // With more, each request costs it more.
    connectionsACore: 2,
    lists: {
      cached: ({ number }) => get(`/api/collaborative-filtering/${number}?n=10`),
      live: ({ number }) => get(`/api/recommend/${number}?n=10`),
    },
    read: (answer) => answer?.map((entry) => ({ id: items[entry.Id ?? entry] })),
  };
}
