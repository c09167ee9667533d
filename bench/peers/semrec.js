import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandOf, programIn, started } from '../product.js';
import { forUser, REASONED } from '../requests.js';
import { serveUsers } from '../users.js';
import { post } from './http.js';

const REPLAY = fileURLToPath(new URL('replay.js', import.meta.url));

const listOf = (fields) => (user) =>
  post(
    '/graphql',
    { query: forUser('', fields), variables: { user: user.id } },
    { authorization: `Bearer ${user.token}` },
  );

const GRAPHQL = {
  // Node compiles as it runs, and each thread does so for itself.
  roundsToWarm: 4,
  lists: { reasons: listOf(REASONED), ids: listOf('nodes { item { id } score }') },
  read: ({ data, errors }) =>
    errors ? undefined : data.recommendations.nodes.map(({ item, reasons }) => ({ id: item.id, reasons })),
};

const build = (name, program, importArguments) => ({
  ...GRAPHQL,
  name,
  prepare(folder) {
    for (const args of [['import', ...importArguments], ['train']]) commandOf(program)(...args, '--data', folder);
  },
});

export const thisBuild = (importArguments) => ({
  ...build('semrec', programIn(), importArguments),
  start: (folder, cores) => serveUsers(programIn(), folder, cores.length === 1 ? ['--threads', '1'] : [], cores),
});

/** Another built checkout, with its own import and training. */
export const otherBuild = (checkout, importArguments) => ({
  ...build('Other build', programIn(checkout), importArguments),
  start: (folder, cores) => serveUsers(programIn(checkout), folder, [], cores),
  isOnOneCore: true,
});

/** Gives back these lists, which are by user. */
export const replay = (lists) => ({
  ...GRAPHQL,
  name: 'Replay',
  prepare: (folder) => writeFileSync(join(folder, 'lists.json'), JSON.stringify(lists)),
  start: (folder, cores) => started([REPLAY, join(folder, 'lists.json')], { NODE_ENV: 'production' }, cores),
  isOnOneCore: true,
});
