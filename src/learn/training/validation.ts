import { inBatches } from '../../common/collections.js';
import { seeded, shuffled } from '../../common/linalg/random.js';
import type { FittedSources, Model } from '../../knowledge/definitions/learned.js';
import type { HoldOut } from '../../knowledge/index/interactions/interactions.js';
import type { TrainingGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { placeModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { weightGroupsOf } from '../../recommend/sources/feedback-groups.js';
import { caseOfNewDomain, casesOfNewItems, casesOfUser, HIDDEN_SHARE, newcomerCases, type Case } from './cases.js';
import { Examples, type Example } from './examples.js';
import { fitSources, withoutItems } from './fit-sources.js';
import { chooseHalfLife, timedCases } from './half-life.js';
import { cartCases, casesAt, nextCases } from './next-cases.js';
import { choicesOf } from './pace.js';
import { momentsIn, replay, type Stretch } from './replay.js';

/** Enough cases to fit the blend well. More would only take longer. */
const USER_CASES = 4000;
/** A case of what came next has few relevant items, and so teaches less. */
const NEXT_CASES = 12_000;
const NEW_ITEM_CASES = 720;

const DOMAIN_FOLDS = 6;
const CASES_A_DOMAIN_FOLD = 400;

/** Where there are many users, a few more can be spared, and the links take longer than the cases anyway. */
const MOST_USER_CASES = 10_000;

/** Each fold fits the links again without its users, so there are few folds, and each leaves most people in. */
const USER_FOLDS = 4;
const FOLD_SHARE = 0.2;
const ITEM_FOLDS = 4;
/** Each fold regresses the factors on the facts again, so there are only as many as it takes to hide this many items. */
const NEW_ITEMS = 1500;

/** Each replays this share of the choices, up to so many, with links that were fitted before it. */
const TIME_FOLDS = { count: 2, share: 1 / 6, mostChoices: 30_000, cases: 4000 };

/** However many cases fewer people give, a blend that is fitted to them learns their quirks. */
const LEAST_USERS = 40;

/** Some feedback to hold out: all of some users, all from some time on, one domain of some users, or all on some items. */
export type Fold =
  | { readonly kind: 'time'; readonly stretch: Stretch }
  | { readonly kind: 'users'; readonly users: readonly Node[] }
  | { readonly kind: 'domain' | 'items'; readonly number: number; readonly of: number };

const usersInTurn = (graph: UserItemGraph, seed: string): Node[] =>
  shuffled(
    graph.users.sorted.filter((user) => graph.interactions.byUser.count(user) > 0),
    seeded(seed),
  );

const triedItems = ({ items, interactions }: UserItemGraph) =>
  items.sorted.filter((item) => interactions.byItem.count(item) > 0);

function casesOf(graph: UserItemGraph, user: Node): Case[] {
  const random = seeded(`cases ${graph.terms.term(user)}`);
  const inTime = nextCases(graph, user, random);
  const cases = [
    ...(inTime ? [...inTime, ...newcomerCases(graph, user, random)] : casesOfUser(graph, user, random)),
    ...cartCases(graph, user, random),
  ];
  return cases.filter(({ relevant }) => relevant.size > 0);
}

function heldOutUsers(graph: UserItemGraph): Node[][] {
  const users = usersInTurn(graph, 'users');
  const size = Math.ceil(FOLD_SHARE * users.length);
  const heldOut: Node[] = [];
  const { hasTimes } = graph.events;
  let wanted = hasTimes ? NEXT_CASES : Math.min(MOST_USER_CASES, Math.max(USER_CASES, users.length / 6));
  for (const user of users.slice(0, USER_FOLDS * size)) {
    if (wanted <= 0) break;
    heldOut.push(user);
    wanted -= casesOf(graph, user).length;
  }
  const evenSize = Math.ceil(heldOut.length / Math.ceil(heldOut.length / size));
  return [...inBatches(heldOut, evenSize)];
}

function latestStretches(graph: UserItemGraph): Stretch[] {
  const choices = choicesOf(graph);
  const size = Math.min(TIME_FOLDS.mostChoices, Math.floor(TIME_FOLDS.share * choices.length));
  const boundary = (fold: number) => choices[choices.length - 1 - fold * size].time + 1;
  return Array.from({ length: TIME_FOLDS.count }, (_, fold) => ({ start: boundary(fold + 1), end: boundary(fold) }));
}

/**
 * The slowest come first. Each depends on nothing but the data, so that any thread can take it. Where fashions change,
 * other people's later choices would give a held-out user's away, so time is held out in place of users.
 */
export function planFolds(graph: UserItemGraph, pace?: number): Fold[] {
  if (usersInTurn(graph, 'users').length < LEAST_USERS) return [];
  const numbered = (kind: 'domain' | 'items', length: number) =>
    Array.from({ length }, (_, number) => ({ kind, number, of: length }));
  const isDescribed = graph.items.sorted.some((item) => graph.features.count(item) + graph.words.count(item) > 0);
  return [
    ...(pace
      ? latestStretches(graph).map((stretch) => ({ kind: 'time' as const, stretch }))
      : heldOutUsers(graph).map((users) => ({ kind: 'users' as const, users }))),
    ...numbered('domain', graph.domains.apart.length > 0 ? DOMAIN_FOLDS : 0),
    ...numbered(
      'items',
      isDescribed ? Math.min(ITEM_FOLDS, Math.ceil(NEW_ITEMS / (HIDDEN_SHARE * triedItems(graph).length))) : 0,
    ),
  ];
}

interface Trial {
  readonly cases: readonly Case[];
  readonly isHeldOut: HoldOut;
  /** Called while the feedback is held out. */
  readonly sources: () => FittedSources;
}

function userTrial(graph: UserItemGraph, users: readonly Node[]): Trial {
  const heldOut = new Set(users);
  return {
    cases: users.flatMap((user) => casesOf(graph, user)),
    isHeldOut: (user) => heldOut.has(user),
    sources: () => fitSources(graph),
  };
}

/** Takes a third of the users, and hides from each of them one domain. */
function domainTrial(graph: UserItemGraph, fold: number): Trial {
  const users = usersInTurn(graph, 'domains');
  const domains = graph.domains.apart.map((domain) => new Set(domain));
  const cases = new Map<Node, Case>();
  for (let n = fold % 3; n < users.length && cases.size < CASES_A_DOMAIN_FOLD; n += 3) {
    const found = caseOfNewDomain(
      graph,
      users[n],
      domains[(Math.floor(n / 3) + Math.floor(fold / 3)) % domains.length],
    );
    if (found) cases.set(users[n], found);
  }
  return {
    cases: [...cases.values()],
    isHeldOut: (user, item) => cases.get(user)?.within?.candidates.has(item) ?? false,
    sources: () => fitSources(graph),
  };
}

function itemTrial(graph: UserItemGraph, fold: number, folds: number, sources: FittedSources): Trial {
  const tried = shuffled(triedItems(graph), seeded('items'));
  const size = Math.ceil(HIDDEN_SHARE * tried.length);
  const fresh = new Set(tried.slice(fold * size, (fold + 1) * size));
  return {
    cases: casesOfNewItems(graph, usersInTurn(graph, `items ${fold}`), fresh, NEW_ITEM_CASES / folds),
    isHeldOut: (_user, item) => fresh.has(item),
    sources: () => withoutItems(graph, sources, fresh),
  };
}

export function halfLifeOf(graph: TrainingGraph): number | undefined {
  const { cases, isHeldOut } = userTrial(graph, heldOutUsers(graph).at(0) ?? []);
  const timed = timedCases(graph, cases);
  // The links between items are quick to fit, and fade as the other sources do.
  const links = () => fitSources(graph, ({ strategies }) => strategies?.includes('COLLABORATIVE'));
  return timed && graph.holdingOut(isHeldOut, () => chooseHalfLife(graph, links(), timed));
}

/** Asks of each moment as a server would have, which was trained when the stretch began and has followed every event since. */
function replayCases(graph: TrainingGraph, stretch: Stretch, begin: () => (one: Case) => void): void {
  const { interactions } = graph;
  const random = seeded(`cases ${stretch.start}`);
  const cases = momentsIn(graph, stretch, TIME_FOLDS.cases).flatMap((moment) =>
    casesAt(graph, moment, random).map((one) => ({ ...one, time: moment.time })),
  );
  const isYetToCome = (item: Node) =>
    graph.interactions.byItem.count(item) === 0 && interactions.byItem.count(item) > 0;
  replay(graph, stretch, cases, () => {
    const add = begin();
    return (one) =>
      add({ ...one, isYetToCome, relevant: new Set([...one.relevant].filter((item) => !isYetToCome(item))) });
  });
}

/** Records what the sources say of feedback that they cannot see. A fold of items needs the links of all feedback. */
export function examplesOf(
  graph: TrainingGraph,
  fold: Fold,
  groundwork: Pick<Model, 'halfLife' | 'pace' | 'propertyPaths'>,
  sources?: FittedSources,
): Example[] {
  const examples = new Examples(graph, weightGroupsOf(groundwork.propertyPaths).length, seeded('bystanders'));
  const askerWith = (fitted: FittedSources) => {
    const recommender = new Recommender(placeModel(graph.terms, { ...groundwork, sources: fitted }));
    return (one: Case) => examples.add(recommender, one);
  };
  if (fold.kind === 'time') {
    replayCases(graph, fold.stretch, () => askerWith(fitSources(graph)));
    return examples.list;
  }
  const trial =
    fold.kind === 'users'
      ? userTrial(graph, fold.users)
      : fold.kind === 'domain'
        ? domainTrial(graph, fold.number)
        : itemTrial(graph, fold.number, fold.of, sources ?? fitSources(graph));
  if (trial.cases.length > 0) graph.holdingOut(trial.isHeldOut, () => trial.cases.forEach(askerWith(trial.sources())));
  return examples.list;
}
