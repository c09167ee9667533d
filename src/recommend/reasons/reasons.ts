import { firstIndexWhere, topK } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { Scope } from '../../knowledge/index/privacy/scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Dictionary, Node } from '../../knowledge/index/tables/dictionary.js';
import { byWeight, type PathBundle, type WeightedPath } from '../paths/weighted-path.js';
import type { Profile } from '../profile/profile.js';
import { glossaryOf, type Glossary } from './glossary.js';
import type { Claim } from './language.js';
import { mayNameFeature, withoutWithdrawn } from './redaction.js';

/** What kind of thing a reason rests on. Reasons come in this order, but for the exceptions in `PageReasons`. */
export const enum Tier {
  /** A surprise, a pin or a boost of the scenario, which a page should own up to. */
  LABEL,
  /** Items that the person thought well of, and their interests. */
  SPECIFIC,
  /** Popularity, boosts, groups of people, topics that are merely related, and items that cannot be named. */
  GENERAL,
  /** That it matches what they typed, which is no news to them. */
  SEARCH,
  /** Items that let them down, and that point here all the same. */
  LETDOWN,
  AGAINST,
}

/** Some of an item's paths, grouped as a person would say them. */
export class ReasonGroup {
  contribution: number;
  /** The strongest first. */
  readonly bundles: PathBundle[];

  constructor(
    bundle: PathBundle,
    readonly tier: Tier,
    /** The path that the sentence is about. */
    public lead: WeightedPath,
    /** Undefined where the lead's own sentence says it. */
    readonly claim?: Claim,
    /** Of the fact that it names, or 0. */
    readonly salience = 0,
  ) {
    this.contribution = bundle.contribution;
    this.bundles = [bundle];
  }

  /** Takes in a group of one bundle. */
  join({ bundles: [bundle], lead }: ReasonGroup, terms: Dictionary): void {
    const place = firstIndexWhere(
      this.bundles,
      (other) =>
        (Math.abs(other.contribution) - Math.abs(bundle.contribution) || terms.compare(bundle.anchor, other.anchor)) <
        0,
    );
    this.bundles.splice(place, 0, bundle);
    this.contribution += bundle.contribution;
    if (place === 0) this.lead = lead;
  }
}

/**
 * A fact of this salience is named wherever it is shared, as is any link between the two items. A lesser one is named
 * only where facts carry this much of the reason.
 */
const NOTABLE = 2.2;
const FACTS_SHARE = 0.35;
/** That one item names the other says more than that both name a third. */
const LINK_WORTH = 0.5;
/** Below this, a fact is named only where there is nothing else to say. */
const WORTH_SAYING = 1;
/** Latent factors find some likeness between any two things. Under this share of a score, it is nothing to lead with. */
const FAINT_SHARE = 0.02;

/** Among the other paths from one item, these say more than their weight suggests. At Infinity, more than any fact. */
const CLARITY: Partial<Record<PathKind, number>> = { BOUGHT_TOGETHER: Infinity, SEQUENCE: 6, SHARED_WORDS: 4 };
const clarityOf = ({ kind, claim }: WeightedPath) => (claim === 'nextInSeries' ? Infinity : (CLARITY[kind] ?? 1));

const isFact = ({ kind }: WeightedPath) => kind === 'SHARED_FACT' || kind === 'DIRECT_LINK';

const vaguer = (tier: Tier) => (tier === Tier.SPECIFIC ? Tier.GENERAL : tier);

/** Groups an item's paths by what they belong to, and joins the seeds that reach it through the same fact. */
export class ReasonGrouper {
  readonly #glossary: Glossary;
  readonly #offered: Scope;
  readonly #byWeight: ReturnType<typeof byWeight>;

  constructor(
    private readonly graph: UserItemGraph,
    private readonly profile: Profile,
    scope: Scope,
  ) {
    this.#glossary = glossaryOf(graph);
    this.#offered = graph.withdrawn.isEmpty ? scope : withoutWithdrawn(graph, scope);
    this.#byWeight = byWeight(graph);
  }

  /** An item's reasons, with each path in exactly one. Of the seeds that are `overexposed`, it says whatever else there is to say than behaviour. */
  groupsOf(item: Node, bundles: readonly PathBundle[], overexposed: readonly Node[]): ReasonGroup[] {
    const groups: ReasonGroup[] = [];
    const joinable: ReasonGroup[] = [];
    let gains = 0;
    for (const { contribution } of bundles) if (contribution > 0) gains += contribution;
    for (const bundle of bundles) {
      const seed = this.profile.seeds.get(bundle.anchor);
      if (!seed) {
        groups.push(bundle.anchor ? this.#ofOwn(bundle) : apart(bundle));
        continue;
      }
      const isOffered = this.#offered.sees(seed.item);
      const tier = bundle.contribution < 0 ? Tier.AGAINST : seed.weight > 0 ? Tier.SPECIFIC : Tier.LETDOWN;
      const group = isOffered
        ? this.#ofSeed(item, tier, bundle, overexposed, bundle.contribution < FAINT_SHARE * gains)
        : new ReasonGroup(bundle, vaguer(tier), topK(bundle.paths, 1, this.#byWeight)[0]);
      const isJoinable = group.salience > 0 || !isOffered;
      const twin = isJoinable ? this.#twinAmong(joinable, group) : undefined;
      if (twin) twin.join(group, this.graph.terms);
      else if (groups.push(group) && isJoinable) joinable.push(group);
    }
    for (const group of joinable) group.contribution = stablyRounded(group.contribution);
    return groups;
  }

  /** An interest, an attribute or friends. */
  #ofOwn(bundle: PathBundle): ReasonGroup {
    const { anchor, contribution, paths } = bundle;
    const [lead] = topK(paths, 1, this.#byWeight);
    const isSpecific =
      this.profile.interests.some(({ topic }) => topic === anchor) &&
      this.#offered.sees(anchor) &&
      lead.trace().wording.shape !== 'RELATED_INTEREST';
    const tier = contribution < 0 ? Tier.AGAINST : isSpecific ? Tier.SPECIFIC : Tier.GENERAL;
    return new ReasonGroup(bundle, tier, lead);
  }

  /** It names the most telling fact among its paths, and falls back on behaviour. */
  #ofSeed(item: Node, tier: Tier, bundle: PathBundle, overexposed: readonly Node[], isFaint: boolean): ReasonGroup {
    const { anchor, contribution, paths } = bundle;
    let other: WeightedPath | undefined;
    let hasFacts = false;
    let byFacts = 0;
    for (const path of paths) {
      if (path.contribution < 0 !== contribution < 0) continue;
      if (isFact(path)) {
        hasFacts = true;
        byFacts += path.contribution;
      } else if (!other || this.#saysMore(path, other)) other = path;
    }
    if (tier === Tier.LETDOWN && other?.claim) return new ReasonGroup(bundle, tier, other, 'despite');
    if (hasFacts && (!other || clarityOf(other) < Infinity)) {
      const isWelcome = byFacts / contribution >= FACTS_SHARE || overexposed.includes(anchor);
      const factual = this.#ofFact(item, tier, bundle, !other ? 0 : isWelcome ? WORTH_SAYING : NOTABLE);
      if (factual) return factual;
    }
    const isVague = !other || (isFaint && other.claim === 'likeness');
    return new ReasonGroup(
      bundle,
      isVague ? vaguer(tier) : tier,
      other ?? paths[0],
      other ? other.claim : 'sharedDetails',
    );
  }

  /** Names the most salient fact that may be named, if that has the `least` salience. */
  #ofFact(item: Node, tier: Tier, bundle: PathBundle, least: number): ReasonGroup | undefined {
    let fact: WeightedPath | undefined;
    let salience = 0;
    for (const path of bundle.paths) {
      if (path.contribution < 0 !== bundle.contribution < 0 || !isFact(path)) continue;
      const shared = this.#glossary.salienceOf(path.feature);
      const own = shared > 0 && path.kind === 'DIRECT_LINK' ? Math.max(shared + LINK_WORTH, NOTABLE) : shared;
      const isBetter = own > salience || (fact && own === salience && this.#byWeight(path, fact) < 0);
      if (own < least || !isBetter || !mayNameFeature(this.graph, this.#offered, item, path)) continue;
      fact = path;
      salience = own;
    }
    return fact && new ReasonGroup(bundle, tier, fact, this.#claimOf(fact), salience);
  }

  #saysMore(path: WeightedPath, other: WeightedPath): boolean {
    const lead = clarityOf(path) * Math.abs(path.contribution) - clarityOf(other) * Math.abs(other.contribution);
    return lead ? lead > 0 : this.#byWeight(path, other) < 0;
  }

  #claimOf({ kind, feature, anchor }: WeightedPath): Claim {
    const { features, aliases } = this.graph;
    if (kind === 'SHARED_FACT') return features.isBand(feature) ? 'nearValue' : 'sharedFact';
    return features.value.get(feature) === aliases.canonical(anchor) ? 'linkToSeed' : 'linkFromSeed';
  }

  /** One that names the same fact, or that can name its seeds no more than this one can. */
  #twinAmong(groups: readonly ReasonGroup[], { tier, claim, lead }: ReasonGroup): ReasonGroup | undefined {
    const { features } = this.graph;
    const said = ({ kind, feature }: WeightedPath) =>
      kind === 'DIRECT_LINK' ? features.propertyPath.get(feature) : features.identityOf(feature);
    for (const other of groups)
      if (other.tier === tier && other.claim === claim && (!claim || said(other.lead) === said(lead))) return other;
    return undefined;
  }
}

const TIERS: Partial<Record<PathKind, Tier>> = { SURPRISE: Tier.LABEL, FEATURED: Tier.LABEL, SEARCH: Tier.SEARCH };

/** The reason of a boost, or of all kinds of popularity. Of those it says the strongest that a customer would care for. */
function apart(bundle: PathBundle): ReasonGroup {
  const worthOf = (path: WeightedPath) => (path.trace().wording.shape === 'LATEST_CHOICE' ? -1 : path.contribution);
  const lead = bundle.paths.reduce((best, path) => (worthOf(path) > worthOf(best) ? path : best));
  return new ReasonGroup(bundle, bundle.contribution < 0 ? Tier.AGAINST : (TIERS[lead.kind] ?? Tier.GENERAL), lead);
}
