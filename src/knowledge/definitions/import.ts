import type { Parsed } from '../rdf/parsing/document.js';
import type { FeedbackEvent, InterestInput } from './feedback.js';
import type { MappedRow, TableMapping } from './mapping.js';

/** The options that the command line and an upload name alike. */
export interface ImportChoices {
  /** Swap each source for what is imported, instead of adding to it. */
  readonly replace?: boolean;
  /** Go on where the files look like a mistake, as when a replacement drops more than half of a source. */
  readonly force?: boolean;
  /** Columns or properties to open to users and the public, and to close. These come before any mapping. */
  readonly publish?: readonly string[];
  readonly unpublish?: readonly string[];
  /** Columns or properties whose values are from now on to hold no item back, and to do so again. */
  readonly offerDespite?: readonly string[];
  readonly holdBackBy?: readonly string[];
}

export function choicesIn({
  replace,
  force,
  publish,
  unpublish,
  offerDespite,
  holdBackBy,
}: ImportChoices): ImportChoices {
  return { replace, force, publish, unpublish, offerDespite, holdBackBy };
}

export interface ImportOptions extends ImportChoices {
  readonly itemClasses?: readonly string[];
  readonly userClasses?: readonly string[];
  /** Refuse settings and rules. */
  readonly dataOnly?: boolean;
  /** Leave the advice about flags out of the notes, for those who import through the API. */
  readonly inPlainWords?: boolean;
}

/** Takes back every purchase of an order, without naming them. */
export interface Cancellation {
  readonly order: string;
  readonly user?: string;
  readonly at?: number;
  /** What was paid back, where that is known. */
  readonly amount?: number;
}

/** Two ids that a tracker shows to be one person. */
export type Join = readonly [device: string, user: string];

/** An import is a stream of these. They are plain data, so that they can travel to a running server. */
export type ImportPart =
  | { readonly type: 'file'; readonly name: string; readonly source: string }
  | ({ readonly type: 'rdf' } & Parsed)
  | { readonly type: 'feedback'; readonly events: readonly FeedbackEvent[] }
  /** `mapping` has the columns that the file has, and `whole` those of the source's other files too. */
  | { readonly type: 'mapping'; readonly mapping: TableMapping; readonly whole: TableMapping }
  | { readonly type: 'cancellations'; readonly cancellations: readonly Cancellation[] }
  | { readonly type: 'joins'; readonly joins: readonly Join[] }
  /** What a table of feedback calls its items. */
  | { readonly type: 'labels'; readonly labels: readonly (readonly [item: string, label: string])[] }
  | { readonly type: 'rows'; readonly rows: readonly MappedRow[] }
  | { readonly type: 'interests'; readonly interests: readonly (InterestInput & { readonly user: string })[] }
  | { readonly type: 'rules'; readonly swrl: string }
  | { readonly type: 'skipped'; readonly reason: string }
  | { readonly type: 'note'; readonly note: string };

/** How many skipped lines a preview or a terminal names, and how many a summary has. */
export const LISTED_REASONS = 20;
export const KEPT_REASONS = 10_000;

export interface Totals {
  readonly items: number;
  readonly users: number;
  readonly facts: number;
  readonly feedback: number;
}

/** Why an item's own facts keep it from being offered. */
export const HOLD_REASONS = {
  UNPUBLISHED: 'drafts or unpublished',
  WITHDRAWN: 'withdrawn',
  EXPIRED: 'expired',
  SCHEDULED: 'not yet published',
};
export type HoldReason = keyof typeof HOLD_REASONS;

export interface HeldBack {
  readonly property: string;
  readonly reason: HoldReason;
  readonly count: number;
  /** The admin has them offered all the same. */
  readonly isOverruled: boolean;
}

export interface ImportChanges {
  /** Variants count too. */
  readonly newItems: number;
  readonly knownItems: number;
  readonly newUsers: number;
  /** On something that is not in the catalogue. */
  readonly strayEvents: number;
}

/** What an import stores and opens. A preview shows it, and the import carries it out. */
export interface ImportPlan {
  readonly addedFacts: number;
  readonly addedFeedback: number;
  /** Facts and events that a replacement dropped or a newer value superseded. */
  readonly removed: number;
  readonly skipped: number;
  /** Why, up to KEPT_REASONS. */
  readonly skipReasons: readonly string[];
  readonly notes: readonly string[];
  readonly changes: ImportChanges;
  /** Of the properties that it gives to anything but users, or that it opens or closes. */
  readonly publicProperties: readonly string[];
  readonly unpublishedProperties: readonly string[];
  /** Of the properties that it gives to users, those that count in no score. */
  readonly ignoredAttributes: readonly string[];
  /** The columns of its tables of items whose properties are public. */
  readonly publicColumns: readonly string[];
  /** Of the items that it describes. */
  readonly heldBack: readonly HeldBack[];
  /** How many items are held back now, and will be on offer. */
  readonly released: number;
}

export interface ImportSummary extends ImportPlan {
  readonly totals: Totals;
  /** Events that teach, but whose item cannot be offered. */
  readonly feedbackOutsideCatalogue: number;
  /** Given where there are no items, as candidates for an item class. */
  readonly commonestClasses: readonly { readonly iri: string; readonly instances: number }[];
}
