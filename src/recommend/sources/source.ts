import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { PlacedTerms } from '../../knowledge/index/placement.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Accumulator, Slots } from '../../knowledge/index/tables/accumulator.js';
import type { Dictionary, Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';
import type { PathClaim } from '../paths/weighted-path.js';
import type { ScoringContext } from './context.js';
import type { TrainingSet } from './training-set.js';

/** Takes the paths that a walk finds. */
export interface PathSink {
  /** Whether it wants every single path. Otherwise only each item's totals matter, so a walk may add up paths of one sign and group first. */
  readonly isItemised: boolean;
  /**
   * @param slot The item's place among the targets.
   * @param group What training may weigh the path by, from `ScoringContext.groupOf`, or 0.
   */
  add(slot: number, weight: number, group: number, anchor: Node, key: number, feature: Feature): void;
}

/** What tells a path to an item from the others. */
export interface PathId {
  /** What of the person's own it belongs to: an item, an interest, an attribute or their friends. NONE for popularity. */
  readonly anchor: Node;
  /** Sources of one kind that give the same anchor and key have found the same path, which is then shown once. */
  readonly key: number;
  /** The feature of the item that it arrives through, or 0. */
  readonly feature: Feature;
}

/** One family of paths, as seen from one profile. */
export interface Walk {
  readonly claim?: PathClaim;
  /** By item: a factor under 1 on all that counts for it, whichever source found that. */
  readonly discounts?: ReadonlyMap<Node, number>;
  /** About the largest total that it gives an item. It is asked to nominate only if that could make a candidate. */
  readonly ceiling?: number;
  /**
   * Generates candidates: marks items with roughly their weights, following about `budget` paths.
   * Gives true if it marked every item that it reaches.
   */
  nominate?(candidates: Accumulator, budget: number): boolean;
  /** The source's sum: every path to these items. Ranking and explaining both call it. */
  follow(targets: Slots, sink: PathSink): void;
  /** The steps and wording of a path that `follow` gave. It is only called for the few that are shown. */
  trace(path: PathId, item: Node, isAgainst: boolean): Trace;
}

/** A method of recommending. It keeps no state of its own, and knows no other source. */
export interface Source<Fitted = unknown, Loaded = Fitted> {
  /** What a stored model knows it by. */
  readonly name: string;
  readonly kind: PathKind;
  /** What it learns, as plain data that names items by their place in the training set. */
  fit?(training: TrainingSet): Fitted | undefined;
  /**
   * Lets validation treat some items as new without fitting again: gives about what `fit` would have learned if the items
   * that are NONE here had no feedback. A source that only looks items up by row does not need it.
   */
  refit?(fitted: Fitted, graph: UserItemGraph, items: readonly Node[]): Fitted;
  /** Turns the items and terms in what it learned into nodes, as plain data again. Without it, `walk` gets what `fit` gave. */
  load?(fitted: Fitted, items: PlacedTerms, terms: Dictionary): Loaded;
  /** Sets up its paths for one request. It may give undefined where it has none. */
  walk(context: ScoringContext, loaded?: Loaded): Walk | undefined;
}
