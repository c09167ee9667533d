import type { Term } from '../rdf/term.js';

export type FeatureName = readonly [propertyPath: Term, value: Term];

export interface FittedSources {
  /** The items that the sources know by their place here, the most popular first. */
  readonly items: readonly Term[];
  /** By the source's name. Only the source can read it. */
  readonly fitted: Readonly<Partial<Record<string, unknown>>>;
}

/** What was usual for a covariate among the cases that a blend was fitted on. */
export interface Moments {
  readonly mean: number;
  readonly spread: number;
}

export interface LearnedBlend {
  /** The names of the sources that the parameters were fitted for, in order. */
  readonly sources: readonly string[];
  /** Laid out as ranking/blend/parameters.ts says. */
  readonly parameters: Float64Array;
  /** How much each predicate, or each kind of feedback, counts within a source. Both go by their numbers. */
  readonly weights: readonly { readonly source: number; readonly group: number; readonly weight: number }[];
  /** By covariate, as ranking/blend/covariates.ts lists them. */
  readonly moments: { readonly item: readonly Moments[]; readonly person: readonly Moments[] };
}

/** On a scale of -1 to 1. */
export interface RatingModel {
  readonly items: readonly Term[];
  readonly biases: Float32Array;
  /** An item's bias is expected to be the offset, plus its facts' weights, plus `popularityWeight` times ln(1 + ratings). */
  readonly facts: readonly FeatureName[];
  readonly factWeights: Float32Array;
  readonly offset: number;
  readonly popularityWeight: number;
  /** By method. */
  readonly weights: readonly number[];
  /** From 0 to 1: how far a prediction leans towards a rating that people give. */
  readonly pull: number;
}

export interface TrainingReport {
  readonly trainedAt: number;
  /** A refresh fits the links anew, and keeps the blend that was tuned at this time. */
  readonly tunedAt: number;
  readonly seconds: number;

  readonly links: number;
  readonly validationCases: number;
  /** Each kind of path's share of the top scores on the validation cases. */
  readonly kinds: readonly { readonly kind: string; readonly share: number }[];
  /** The same for the predicates that facts give reasons through. */
  readonly predicates: readonly { readonly predicate: Term; readonly share: number }[];
}

/** What training makes. It names no user, and can always be made again from the record. */
export interface Model {
  readonly sources: FittedSources;
  /** The predicates that are common enough to have weights of their own. */
  readonly propertyPaths: readonly Term[];
  /** Absent where there was too little feedback to fit one. */
  readonly blend?: LearnedBlend;
  /** In milliseconds. Absent where older feedback predicts as well as newer. */
  readonly halfLife?: number;
  /** In milliseconds: how far back choices tell most of the next ones. Absent where what is popular hardly changes. */
  readonly pace?: number;
  /** Absent where there are few ratings. */
  readonly ratings?: RatingModel;
  readonly report: TrainingReport;
}

export interface StoredModel extends Model {
  /** How many facts and events it was trained on. */
  readonly statements: number;
  /** How many of each there were when the blend was tuned. */
  readonly tunedOn: { readonly facts: number; readonly events: number };
}
