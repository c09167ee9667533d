import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import type { LearnedLinks, Model } from '../model/learned.js';
import { Recommender } from '../ranking/recommender.js';
import { domainsOf } from '../ranking/situations.js';
import { caseOfNewDomain, casesOfNewItems, casesOfUser, HIDDEN_SHARE, type Case } from './cases.js';
import { shuffled } from './chance.js';
import { Examples } from './examples.js';
import { chooseHalfLife } from './half-life.js';
import { fitLinks, withoutItems } from './links.js';

/** Enough cases to fit the blend well. More would only take longer. */
const [USER_CASES, NEW_ITEM_CASES] = [1800, 700];

const [DOMAIN_FOLDS, CASES_A_DOMAIN_FOLD] = [6, 400];

/** Where there are many users, a few more can be spared, and the links take longer than the cases anyway. */
const MOST_USER_CASES = 10_000;

/** Each fold fits the links again without its users, so there are few folds, and each leaves most people in. */
const [USER_FOLDS, FOLD_SHARE, ITEM_FOLDS] = [3, 0.15, 4];

/** Returns the half-life that the examples were made with. */
function addUserExamples(
  graph: Graph,
  examples: Examples,
  users: readonly Node[],
  random: () => number,
  report: (done: number) => void,
): number | undefined {
  const wanted = Math.min(MOST_USER_CASES, Math.max(USER_CASES, users.length / 6));
  const waiting = users.toReversed();
  let [asked, halfLife]: [number, number | undefined] = [0, undefined];
  for (let fold = 0; fold < USER_FOLDS && asked < wanted && waiting.length > 0; fold++) {
    report(asked / wanted);
    const [heldOut, cases] = [new Set<Node>(), [] as Case[]];
    while (heldOut.size < FOLD_SHARE * users.length && asked + cases.length < wanted && waiting.length > 0) {
      const [user] = waiting.splice(-1);
      heldOut.add(user);
      cases.push(...casesOfUser(graph, user, random));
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

/** Each fold takes a third of the users, and hides from each of them one domain. */
function addNewDomainExamples(
  graph: Graph,
  examples: Examples,
  users: readonly Node[],
  halfLife: number | undefined,
): void {
  const domains = domainsOf(graph).map((domain) => new Set(domain));
  for (let fold = 0; fold < DOMAIN_FOLDS && domains.length > 0; fold++) {
    const cases = new Map<Node, Case>();
    for (let n = fold % 3; n < users.length && cases.size < CASES_A_DOMAIN_FOLD; n += 3) {
      const found = caseOfNewDomain(
        graph,
        users[n],
        domains[(Math.floor(n / 3) + Math.floor(fold / 3)) % domains.length],
      );
      if (found) cases.set(users[n], found);
    }
    if (cases.size === 0) return;
    graph.withholding(
      (user, item) => cases.get(user)?.within?.candidates.has(item) ?? false,
      () => {
        const recommender = new Recommender(graph.terms, { links: fitLinks(graph), halfLife });
        for (const one of cases.values()) examples.add(recommender, one);
      },
    );
  }
}

function addNewItemExamples(
  graph: Graph,
  examples: Examples,
  users: readonly Node[],
  { links, halfLife }: Pick<Model, 'links' | 'halfLife'>,
  random: () => number,
): void {
  const tried = shuffled(
    graph.items.sorted.filter((item) => graph.tastes.audiences.count(item) > 0),
    random,
  );
  if (!tried.some((item) => graph.features.count(item) > 0)) return;

  const size = Math.ceil(HIDDEN_SHARE * tried.length);
  for (let fold = 0; fold < ITEM_FOLDS; fold++) {
    const fresh = new Set(tried.slice(fold * size, (fold + 1) * size));
    const cases = casesOfNewItems(graph, shuffled(users, random), fresh, NEW_ITEM_CASES / ITEM_FOLDS);
    graph.withholding(
      (_user, item) => fresh.has(item),
      () => {
        const recommender = new Recommender(graph.terms, { links: withoutItems(graph, links, fresh), halfLife });
        for (const one of cases) examples.add(recommender, one);
      },
    );
  }
}

/** Holds out some users, some users' domains and some items, and records what the sources say of the feedback that they cannot see. */
export function validate(
  graph: Graph,
  links: LearnedLinks,
  random: () => number,
  report: (done: number) => void,
): { examples: Examples; halfLife?: number } {
  const users = shuffled(
    graph.users.sorted.filter((user) => graph.tastes.histories.count(user) > 0),
    random,
  );
  const examples = new Examples(graph, random);
  const halfLife = addUserExamples(graph, examples, users, random, (done) => report(0.6 * done));
  report(0.6);
  addNewDomainExamples(graph, examples, users, halfLife);
  report(0.8);
  addNewItemExamples(graph, examples, users, { links, halfLife }, random);
  return { examples, halfLife };
}
