import { compareText, topK } from '../../common/collections.js';
import type { Scope } from '../../knowledge/index/privacy/scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { TELLING } from '../../knowledge/naming/meanings.js';
import type { PathBundle } from '../paths/weighted-path.js';
import type { Profile } from '../profile/profile.js';
import { ReasonGrouper, Tier, type ReasonGroup } from './reasons.js';

/** How many reasons most pages show. */
const SHOWN = 3;
/** What a reason's weight counts for first place, for each earlier item of the page that led with it. */
const REPETITION = 0.8;
/** And what it counts where it names an author, a series or the like. */
const TELLING_WORTH = 1.5;
/** A seed is overexposed once this many items have led with it and with nothing but behaviour. */
const OVEREXPOSED_AFTER = 2;

export interface Reasons {
  readonly count: number;
  first(count: number): ReasonGroup[];
}

/** The feature that it names, or 0. */
const factOf = ({ salience, lead }: ReasonGroup) => (salience > 0 ? lead.feature : 0);

/** The reasons for the items of one page. It takes the items in order, and remembers what it has led with. */
export class PageReasons {
  readonly #grouper: ReasonGrouper;
  readonly #leaders: ReasonGroup[] = [];
  readonly #overexposed: Node[] = [];
  readonly #order: (a: ReasonGroup, b: ReasonGroup) => number;

  constructor(graph: UserItemGraph, profile: Profile, scope: Scope) {
    this.#grouper = new ReasonGrouper(graph, profile, scope);
    this.#order = (a, b) =>
      a.tier - b.tier ||
      Math.abs(b.contribution) - Math.abs(a.contribution) ||
      graph.terms.compare(a.bundles[0].anchor, b.bundles[0].anchor) ||
      compareText(a.lead.kind, b.lead.kind);
  }

  /**
   * By tier and then by weight, with four exceptions. An item that is offered again leads with that. Among the three strongest specific reasons, the one leads whose
   * own seed counts most and has led least. A long history spreads its weight over many seeds, so a general reason
   * leads only where it outweighs all specific ones together. And a fact gets one of the places that are shown.
   */
  next(item: Node, bundles: readonly PathBundle[]): Reasons {
    const order = this.#order;
    const groups = this.#grouper.groupsOf(item, bundles, this.#overexposed);
    let specificWeight = 0;
    let general: ReasonGroup | undefined;
    let telling: ReasonGroup | undefined;
    let factual: ReasonGroup | undefined;
    for (const group of groups) {
      if (group.tier === Tier.GENERAL && (!general || order(group, general) < 0)) general = group;
      if (group.tier !== Tier.SPECIFIC) continue;
      specificWeight += group.contribution;
      if (group.salience > 0 && (!factual || order(group, factual) < 0)) factual = group;
      if (group.salience >= TELLING && (!telling || order(group, telling) < 0)) telling = group;
    }
    const head = topK(groups, SHOWN + 1, order);
    const habit = groups.find(({ lead }) => lead.kind === 'REPEAT');
    const leader = habit ?? this.#leaderAmong(head.filter(({ tier }) => tier === Tier.SPECIFIC).slice(0, SHOWN));
    const top = head.filter(({ tier }) => tier === Tier.LABEL).length;

    function first(count: number): ReasonGroup[] {
      const sorted = count > head.length ? topK(groups, count, order) : head.slice();
      promote(sorted, leader, top);
      if (!habit && general && general.contribution > specificWeight) promote(sorted, general, top);
      if (!telling) promote(sorted, factual, SHOWN - 1);
      else if (!sorted.slice(0, SHOWN).includes(telling)) promote(sorted, telling, top + 1);
      return sorted.slice(0, count);
    }
    return { count: groups.length, first };
  }

  #leaderAmong(candidates: readonly ReasonGroup[]): ReasonGroup | undefined {
    const merits = candidates.map(
      (group) =>
        group.bundles[0].contribution *
        (group.salience >= TELLING ? TELLING_WORTH : 1) *
        REPETITION ** this.#timesLed(group),
    );
    const leader = candidates.at(merits.indexOf(Math.max(...merits)));
    if (!leader) return undefined;
    this.#leaders.push(leader);
    if (!factOf(leader) && this.#timesLed(leader) === OVEREXPOSED_AFTER)
      this.#overexposed.push(leader.bundles[0].anchor);
    return leader;
  }

  #timesLed(group: ReasonGroup): number {
    let times = 0;
    for (const other of this.#leaders)
      if (other.bundles[0].anchor === group.bundles[0].anchor && factOf(other) === factOf(group)) times++;
    return times;
  }
}

/** Moves a group up to a place, unless it is there or higher. It may be one that comes after all of `sorted`. */
function promote(sorted: ReasonGroup[], group: ReasonGroup | undefined, place: number): void {
  const from = group ? sorted.indexOf(group) : 0;
  if (!group || (from >= 0 && from <= place)) return;
  if (from >= 0) sorted.splice(from, 1);
  sorted.splice(place, 0, group);
}
