import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { STRATEGIES } from '../src/knowledge/definitions/strategy.js';
import { engineWith, EX } from './support/engine.js';
import { community } from './support/graph.js';
import { clientOf, serve } from './support/http.js';
import { range, runsOr } from './support/property.js';
import { ACCESS, tokenOf } from './support/tokens.js';

const ITEMS = range(64).map(String);
const WORLD = [
  ...community({ users: 96, items: 64 }),
  ...range(64).map(
    (n) => `item:${n} dct:subject ex:topic${n % 6} ; ex:price ${10 + n} ; ex:supplier ex:works${n % 5} ;
      schema:author ex:author${n % 13} ; ex:sequel item:${(n + 8) % 64} .`,
  ),
  ...range(6).map((n) => `ex:topic${n} skos:broader ex:field${n % 2} .`),
  ...range(96).map(
    (
      n,
    ) => `user:${n} foaf:knows user:${(n + 24) % 96} ; <urn:semrec:feedback:RATING?value=${1 + (n % 5)}> item:${(7 * n) % 64} ;
      did:VIEW item:${(11 * n) % 64} .`,
  ),
];

const PATH = '{ kind contribution sentence }';
const LIST = `query ($user: ID!, $strategy: Strategy, $likes: [ID!], $dislikes: [ID!], $interests: [InterestInput!],
    $prefer: [Preference!], $surprises: Int, $includeSeen: Boolean) {
  recommendations(user: $user, strategy: $strategy, likes: $likes, dislikes: $dislikes, interests: $interests, prefer: $prefer,
      surprises: $surprises, includeSeen: $includeSeen, includeNegative: true, first: 2) {
    nodes { score pathCount reasonCount paths(first: 100) ${PATH} top: reasons(first: 2) { sentence }
      reasons(first: 50) { kind contribution pathCount sentence german: sentence(language: "de") basedOn { id } paths(first: 100) ${PATH} } } } }`;

const some = (values) => fc.subarray(values, { maxLength: 2 });
const weight = fc.constantFrom(-1, 0.5, 1);
const requests = fc.record({
  user: fc.constantFrom(...range(96).map(String)),
  strategy: fc.constantFrom(...STRATEGIES, 'AUTO', 'AUTO'),
  likes: some(ITEMS.slice(10, 40)),
  dislikes: some(ITEMS.slice(40)),
  interests: fc.array(fc.record({ topic: fc.constantFrom(`${EX}field0`, `${EX}topic1`), weight }), { maxLength: 1 }),
  prefer: fc.array(fc.record({ where: fc.constant({ property: ['ex:price'], max: 50 }), weight }), { maxLength: 1 }),
  surprises: fc.nat(1),
  includeSeen: fc.boolean(),
});

const totalOf = (parts) => sum(parts.map(({ contribution }) => contribution));
const bagOf = (paths) => paths.map((path) => JSON.stringify(path)).sort();

it.each(['untrained', 'trained'])(
  'puts each path in one reason, so that reasons add up to the score, %s',
  async (state) => {
    const engine = await engineWith(WORLD.join('\n'));
    for (const id of ['0', '9']) await engine.execute({ type: 'hideItem', id });
    if (state === 'trained') await engine.trainer.train();
    const admin = await serve(engine, ACCESS);
    const kinds = new Set();
    const check = async (request, isAdmin) => {
      const { ask } = isAdmin ? admin : clientOf(admin.url, await tokenOf(request.user));
      for (const { score, paths, pathCount, reasons, reasonCount, top } of (await ask(LIST, request)).recommendations
        .nodes) {
        expect([reasons.length, sum(reasons.map((reason) => reason.pathCount))]).toEqual([reasonCount, pathCount]);
        expect(bagOf(reasons.flatMap((reason) => reason.paths))).toEqual(bagOf(paths));
        expect(totalOf(reasons)).toBeCloseTo(score, 6);
        expect(top).toEqual(reasons.slice(0, 2).map(({ sentence }) => ({ sentence })));

        const anchors = reasons.flatMap(({ basedOn }) => basedOn.map(({ id }) => id));
        expect(anchors).toEqual([...new Set(anchors)].filter((id) => id !== '0' && id !== '9'));
        const signs = reasons.map(({ contribution }) => Number(contribution < 0));
        expect(signs).toEqual(signs.toSorted());
        for (const reason of reasons) {
          kinds.add(reason.kind);
          expect(totalOf(reason.paths)).toBeCloseTo(reason.contribution, 6);
          expect(reason.paths.map(({ kind }) => kind)).toContain(reason.kind);
          for (const sentence of [reason.sentence, reason.german])
            expect(sentence).not.toMatch(isAdmin ? /NaN|undefined| {2}| [.,]/ : /NaN|undefined|works|supplier/i);
        }
      }
    };
    await fc.assert(fc.asyncProperty(requests, fc.boolean(), check), { numRuns: runsOr(80) });
    expect(kinds.size).toBeGreaterThan(5);
  },
);
