import { SignJWT } from 'jose';
import { seeded } from './generate.js';
import { serveArguments, started } from './product.js';

const SECRET = 'a-secret-for-benchmarks-that-is-long-enough';
const UNWANTED = ['DISLIKE', 'RETURN'];

const random = seeded(3);
export const oneOf = (list) => list[Math.floor(random() * list.length)];

/** A server that takes users' tokens, with the rate limit out of the way. */
export const serveUsers = (program, data, flags, cores) =>
  started(
    [...serveArguments(program, data), '--rate-limit', '1000000000', ...flags],
    { SEMREC_JWT_SECRET: SECRET },
    cores,
  );

export const tokenOf = ({ id, iri }) =>
  new SignJWT(id === iri ? { webid: iri } : { sub: id })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime('1d')
    .sign(Buffer.from(SECRET));

const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

async function allPages(pageAfter) {
  const all = [];
  for (let pageInfo = { hasNextPage: true }; pageInfo.hasNextPage;) {
    const page = await pageAfter(pageInfo.endCursor);
    all.push(...page.nodes);
    ({ pageInfo } = page);
  }
  return all;
}

export const allUsers = ({ ask }) =>
  allPages(
    async (after) =>
      (
        await ask(`query ($after: String) { users(first: 1000, after: $after) { nodes { id iri } ${PAGE_INFO} } }`, {
          after,
        })
      ).users,
  );

const FEEDBACK = `query ($id: ID!, $after: String) {
  user(id: $id) { feedback(first: 1000, after: $after) { nodes { kind item { id } } ${PAGE_INFO} } } }`;

/** The feedback as the peers take it: the items' ids, and each user's likes and dislikes by their places among those. */
export async function historiesIn(server) {
  const users = (await allUsers(server)).sort((a, b) => (a.iri < b.iri ? -1 : 1));
  const events = [];
  for (const { id } of users)
    events.push(await allPages(async (after) => (await server.ask(FEEDBACK, { id, after })).user.feedback));
  const items = [...new Set(events.flat().map(({ item }) => item.id))].sort();
  const places = new Map(items.map((id, n) => [id, n]));
  const placesOf = (some, isUnwanted) =>
    [
      ...new Set(some.flatMap(({ kind, item }) => (UNWANTED.includes(kind) === isUnwanted ? places.get(item.id) : []))),
    ].sort((a, b) => a - b);
  return {
    items,
    users: users.map((user, number) => ({
      ...user,
      number,
      liked: placesOf(events[number], false),
      disliked: placesOf(events[number], true),
    })),
  };
}
