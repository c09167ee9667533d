import { propertyName } from '../../knowledge/index/identity/property-names.js';
import type { FactGraph, ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { namesClass } from '../../knowledge/naming/property-words.js';
import { semrec } from '../../knowledge/rdf/vocabulary.js';
import { adviceIn, type Advice } from '../../knowledge/rules/advice.js';
import { reversed, stepOf, type Step, type Trace } from '../paths/path.js';
import type { Boost } from './boost.js';
import { seedWording, stepToSeed, type Profile, type Seed } from './profile.js';

const inferredStep = (
  { terms }: Statements,
  { rule, kind }: Advice,
  from: Node,
  to: Node,
  premises: readonly Row[],
): Step => ({
  from,
  predicate: terms.intern(semrec(kind)),
  to,
  inverse: false,
  origin: 'INFERRED',
  source: rule.name,
  premises,
});

/** Those that a sentence may name. */
const telling = (graph: ItemGraph, user: Node, premises: readonly Row[]) =>
  premises
    .map((fact) => stepOf(graph, fact))
    .filter(
      ({ from, predicate, to }) =>
        !namesClass(graph.roles.words(predicate)) &&
        !graph.roles.isPrivate(predicate) &&
        !graph.privacy.isUser(to) &&
        (from === user || !graph.privacy.isUser(from)),
    );

function ruleTrace(graph: ItemGraph, advice: Advice, user: Node, item: Node): Trace {
  const premises = advice.premisesOf(user, item);
  const facts = telling(graph, user, premises);
  const phrases = facts
    .filter(({ from }) => from === user)
    .map(({ predicate, to }) => `${propertyName(graph, predicate)} is ${graph.resources.label(to)}`);
  const { predicate, to: value } = facts.find(({ from }) => from === item) ?? {};
  return {
    steps: [inferredStep(graph, advice, user, item, premises)],
    wording: {
      shape: advice.kind === 'likes' ? 'GROUP_LIKES' : 'GROUP_DISLIKES',
      item,
      predicate,
      value,
      condition: phrases.join(' and whose '),
    },
  };
}

export const namesRejected = ({ facts, aliases, roles }: FactGraph, rejected: ReadonlySet<Node>, fact: Row) =>
  rejected.has(aliases.canonical(facts.object.get(fact))) || rejected.has(roles.usual(facts.predicate.get(fact)));

/** Without those that it reaches by way of something rejected. One item shows what holds for all, which spares asking of each. */
function groupTargets(graph: FactGraph, advice: Advice, { user, rejected }: Profile): BitSet {
  const { facts } = graph;
  const items = advice.targetsOf(user);
  if (rejected.size === 0 || items.isEmpty()) return items;
  const objections = (item: Node) =>
    advice.premisesOf(user, item).filter((fact) => namesRejected(graph, rejected, fact));
  const [example] = items;
  const premises = advice.premisesOf(user, example);
  const leadsOn = (fact: Row) =>
    premises.some(
      (other) =>
        other !== fact && [facts.subject, facts.object].some((end) => end.get(other) === facts.object.get(fact)),
    );
  const isGeneral = (fact: Row) =>
    (graph.aliases.representative(facts.subject.get(fact)) === user && !leadsOn(fact)) ||
    rejected.has(graph.roles.usual(facts.predicate.get(fact)));
  if (objections(example).some(isGeneral)) return new BitSet();
  const holders = [...rejected]
    .flatMap((value) => graph.resources.factsTo(value))
    .map((fact) => graph.aliases.representative(facts.subject.get(fact)));
  return items.new_difference(new BitSet(holders.filter((item) => items.has(item) && objections(item).length > 0)));
}

/** User → item, by a rule about their group: "Observers like Animation". Each is worth its effect. */
export function groupBoosts({ graph, profile }: { graph: UserItemGraph; profile: Profile }): Boost[] {
  const { user, rejectedKinds } = profile;
  const rules = user && !rejectedKinds.has('RULE') ? adviceIn(graph).filter(({ kind }) => kind !== 'suggests') : [];
  return rules.flatMap((advice): Boost[] => {
    const items = groupTargets(graph, advice, profile);
    const weight = (advice.kind === 'likes' ? 1 : -1) * (advice.weight ?? graph.settings.get('ruleEffect'));
    const traceTo = (item: Node) => ruleTrace(graph, advice, user, item);
    return items.isEmpty() || weight === 0 ? [] : [{ kind: 'RULE', weight, items, traceTo }];
  });
}

/** The shortest chain of these steps, each taken in either direction. */
function chainOf(steps: readonly Step[], from: Node, to: Node): Step[] {
  const chains = new Map<Node, Step[]>([[from, []]]);
  for (const [end, chain] of chains) {
    for (const step of [...steps, ...reversed(steps)])
      if (step.from === end && !chains.has(step.to)) chains.set(step.to, [...chain, step]);
  }
  return chains.get(to) ?? [];
}

export function suggestionTrace(graph: ItemGraph, advice: Advice, user: Node, seed: Seed, item: Node): Trace {
  const premises = advice.premisesOf(seed.item, item);
  const facts = telling(graph, user, premises);
  const chain = chainOf(facts, seed.item, item);
  const own = chain.at(-1) ?? facts.find(({ from }) => from === item);
  const meeting = chain.length > 1 ? chain[Math.ceil(chain.length / 2) - 1].to : undefined;
  return {
    steps: [...stepToSeed(graph, user, seed), inferredStep(graph, advice, seed.item, item, premises)],
    wording: {
      shape:
        chain.length === 1
          ? chain[0].inverse
            ? 'LINK_TO_SEED'
            : 'LINK_FROM_SEED'
          : chain.length > 2
            ? 'SHARED_ABSTRACTION'
            : 'MAPPED_FEATURE',
      ...seedWording(graph, seed),
      item,
      predicate: own?.predicate,
      value: meeting ?? own?.to,
      condition: chain.length === 2 ? propertyName(graph, chain[0].predicate) : undefined,
    },
  };
}
