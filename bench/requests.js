import { EX, ITEM_CLASS } from './generate.js';

const EXPLAINED = `nodes { item { id label } score
  paths { kind contribution sentence steps { from { label } predicate { label } to { label } } } }`;

/** Each request by name, with a function that draws its variables. `pick(n)` gives a random id below n. */
export function requests({ items, users, topics }, pick) {
  const [item, user, topic] = [() => pick(items), () => pick(users), () => `${EX}topic/${pick(topics)}`];
  const forUser = (args, fields) => `query ($user: ID) { recommendations(user: $user ${args}) { ${fields} } }`;
  const write = (parameters, call) => `mutation (${parameters}) { ${call} { added } }`;
  const ofUser = () => ({ user: user() });
  return {
    'recommendations, ids': [forUser('', 'nodes { item { id } score }'), ofUser],
    'recommendations, explained': [forUser('', EXPLAINED), ofUser],
    'recommendations, varied, distinct, a surprise': [
      forUser(`diversity: 0.5, distinctBy: ["${EX}maker"], surprises: 1`, 'nodes { item { id } }'),
      ofUser,
    ],
    ...Object.fromEntries(
      ['INTEREST_PATHS', 'CONTENT', 'COLLABORATIVE', 'DEMOGRAPHIC', 'RESOURCE_CONTEXT'].map((strategy) => [
        `recommendations, ${strategy}`,
        [forUser(`strategy: ${strategy}`, 'nodes { item { id } }'), ofUser],
      ]),
    ),
    'recommendations, in a domain': [forUser(`domain: "${ITEM_CLASS}"`, 'nodes { item { id } }'), ofUser],
    'recommendations, 1,000 candidates': [
      'query ($user: ID, $candidates: [ID!]) { recommendations(user: $user, candidates: $candidates) { nodes { item { id } } } }',
      () => ({ user: user(), candidates: Array.from({ length: 1000 }, item) }),
    ],
    'recommendations, visitor, explained': [
      `query ($likes: [ID!], $topic: ID!) { recommendations(likes: $likes, interests: [{ topic: $topic }]) { ${EXPLAINED} } }`,
      () => ({ likes: [item(), item(), item()], topic: topic() }),
    ],
    'similarItems, explained': [
      `query ($id: ID!) { item(id: $id) { similarItems { ${EXPLAINED} } } }`,
      () => ({ id: item() }),
    ],
    explain: [
      'query ($user: ID, $item: ID!) { explain(user: $user, item: $item) { rank recommendation { paths { sentence } } } }',
      () => ({ user: user(), item: item() }),
    ],
    paths: [
      'query ($from: ID!, $to: ID!) { paths(from: $from, to: $to) { sentence } }',
      () => ({ from: item(), to: item() }),
    ],
    user: [
      'query ($user: ID!) { user(id: $user) { interests { weight } feedback { nodes { item { label } } } } }',
      ofUser,
    ],
    similarUsers: ['query ($user: ID!) { user(id: $user) { similarUsers { similarity shared { id } } } }', ofUser],
    users: ['{ users { totalCount nodes { id } } }', () => ({})],
    item: [
      'query ($id: ID!) { item(id: $id) { label resources(property: "dct:subject") { label } } }',
      () => ({ id: item() }),
    ],
    items: [`{ items(domain: "${ITEM_CLASS}") { totalCount nodes { label } } }`, () => ({})],
    resource: ['query ($id: ID!) { resource(id: $id) { label } }', () => ({ id: topic() })],
    'resources, search': [
      'query ($text: String!) { resources(search: $text) { label } }',
      () => ({ text: `topic ${pick(topics)}` }),
    ],
    recordFeedback: [
      write('$user: ID!, $item: ID!', 'recordFeedback(feedback: [{ user: $user, item: $item }])'),
      () => ({ user: user(), item: item() }),
    ],
    setInterests: [
      write('$user: ID!, $topic: ID!', 'setInterests(user: $user, interests: [{ topic: $topic }])'),
      () => ({ user: user(), topic: topic() }),
    ],
    upsertItems: [
      write(
        '$id: ID!, $topic: ID!',
        'upsertItems(items: [{ id: $id, facts: [{ property: "dct:subject", resources: [$topic] }] }])',
      ),
      () => ({ id: item(), topic: topic() }),
    ],
    deleteUser: [write('$user: ID!', 'deleteUser(id: $user)'), ofUser],
  };
}
