import { sum } from '../collections.js';
import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import type { Model } from '../model/learned.js';
import { Recommender } from '../ranking/recommender.js';
import { casesOfNewItems, casesOfUser, domainSets, HIDDEN_SHARE } from './cases.js';
import { seeded, shuffled } from './chance.js';
import { Examples } from './examples.js';
import { fitBlend } from './fit-blend.js';
import { chooseHalfLife } from './half-life.js';
import { fitLinks } from './links.js';

export interface Progress {
  readonly stage: string;
  /** From 0 to 1. */
  readonly done: number;
}

/** Enough cases to fit the blend well. More would only take longer. */
const [USER_CASES, NEW_ITEM_CASES] = [Number(process.env.UC ?? 2600), Number(process.env.NC ?? 1000)];

/** Each fold fits the links again without its users, so there are few folds, and each leaves most people in. */
const [USER_FOLDS, FOLD_SHARE, ITEM_FOLDS] = [3, 0.15, 4];

/** With fewer, the usual blend is the better guess. */
const LEAST_EXAMPLES = 100;

/** Returns the half-life that the examples were made with. */
function addUserExamples(
  graph: Graph,
  examples: Examples,
  users: readonly Node[],
  random: () => number,
  report: (done: number) => void,
): number | undefined {
  const domains = domainSets(graph);
  const waiting = users.toReversed();
  let [asked, halfLife]: [number, number | undefined] = [0, undefined];
  for (let fold = 0; fold < USER_FOLDS && asked < USER_CASES && waiting.length > 0; fold++) {
    report(asked / USER_CASES);
    const [heldOut, cases] = [new Set<Node>(), [] as ReturnType<typeof casesOfUser>];
    while (heldOut.size < FOLD_SHARE * users.length && asked + cases.length < USER_CASES && waiting.length > 0) {
      const [user] = waiting.splice(-1);
      heldOut.add(user);
      cases.push(...casesOfUser(graph, user, domains, random));
    }
    asked += cases.length;
    graph.withholding(
      (user) => heldOut.has(user),
      () => {
        const links = fitLinks(graph);
        if (fold === 0) halfLife = chooseHalfLife(graph, links, cases);
        const recommender = new Recommender(graph.terms, { links, halfLife });
        for (const one of cases) examples.add(recommender, one);
      },
    );
  }
  return halfLife;
}

/** No link leads to an item without feedback, so these folds need none fitted. */
function addNewItemExamples(
  graph: Graph,
  examples: Examples,
  users: readonly Node[],
  halfLife: number | undefined,
  random: () => number,
): void {
  const tried = shuffled(
    graph.items.sorted.filter((item) => graph.tastes.audiences.count(item) > 0),
    random,
  );
  if (!tried.some((item) => graph.features.count(item) > 0)) return;
  const recommender = new Recommender(graph.terms, { links: { items: [], tables: {} }, halfLife });
  const size = Math.ceil(HIDDEN_SHARE * tried.length);
  for (let fold = 0; fold < ITEM_FOLDS; fold++) {
    const fresh = new Set(tried.slice(fold * size, (fold + 1) * size));
    const cases = casesOfNewItems(graph, shuffled(users, random), fresh, NEW_ITEM_CASES / ITEM_FOLDS);
    graph.withholding(
      (_user, item) => fresh.has(item),
      () => cases.forEach((one) => examples.add(recommender, one)),
    );
  }
}

/** Fits the blend on feedback that it holds out, and the links on all of it. The same data gives the same model. */
export function train(graph: Graph, onProgress: (progress: Progress) => void = () => undefined): Model {
  const [started, random] = [performance.now(), seeded('training')];
  const users = shuffled(
    graph.users.sorted.filter((user) => graph.tastes.histories.count(user) > 0),
    random,
  );
  const examples = new Examples(graph, random);
  const halfLife = addUserExamples(graph, examples, users, random, (done) =>
    onProgress({ stage: 'Holding out users', done: 0.55 * done }),
  );
  onProgress({ stage: 'Holding out items', done: 0.55 });
  addNewItemExamples(graph, examples, users, halfLife, random);
  onProgress({ stage: 'Fitting the blend', done: 0.7 });
  const {
    blend,
    kinds = [],
    predicates = [],
  } = examples.list.length >= LEAST_EXAMPLES ? fitBlend(graph.terms, examples, random) : {};
  onProgress({ stage: 'Fitting the links', done: 0.9 });
  const links = fitLinks(graph);
  const report = {
    trainedAt: Date.now(),
    seconds: (performance.now() - started) / 1000,
    statements: graph.tables.facts.size + graph.tables.events.size,
    links: sum(Object.values(links.tables).map(({ targets }) => targets.length)),
    validationCases: examples.list.length,
    kinds,
    predicates,
  };
  return { links, blend, halfLife, report };
}
