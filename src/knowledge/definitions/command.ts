import type { Quad, Term, Triple, Value } from '../rdf/term.js';
import type { CachedDocument, Finding } from './document.js';
import type { DomainDocument } from './domain.js';
import type { Newcomer, NewExposures } from './exposures.js';
import type { FeedbackEvent, InterestInput } from './feedback.js';
import type { Join } from './import.js';
import type { Match } from './match.js';
import type { Scenario } from './scenario.js';
import type { SettingsInput } from './settings/settings.js';
import type { Versioned } from './version.js';

export interface FactInput {
  readonly property: string;
  readonly values?: readonly Value[];
  readonly resources?: readonly string[];
}

export interface EntityInput {
  readonly id: string;
  readonly label?: string;
  readonly class?: string;
  readonly facts?: readonly FactInput[];
}

/** A command that replaces a whole document, and so could undo another admin's work. */
export type Edit = Versioned &
  (
    | { readonly type: 'setScenario'; readonly scenario: Scenario }
    | { readonly type: 'removeScenario'; readonly name: string }
    | { readonly type: 'setDomain'; readonly domain: DomainDocument }
    | { readonly type: 'removeDomain'; readonly id: string }
    | { readonly type: 'setRules'; readonly name: string; readonly swrl: string }
  );

/** A request to write, as plain data. The same commands at the same times give the same record. */
export type Command = Action & {
  /** The user whose own token sent it. It is held to their quota, and reaches no account that they were merged into. */
  readonly author?: Term;
};

type Action =
  | { readonly type: 'recordFeedback'; readonly feedback: readonly FeedbackEvent[] }
  | { readonly type: 'removeEvent'; readonly user: string; readonly id: string }
  | { readonly type: 'dropEvents'; readonly events: readonly Quad[] }
  | { readonly type: 'reviewVisitors'; readonly visitors: readonly Term[]; readonly markers: readonly string[] }
  | { readonly type: 'removeFeedback'; readonly user: string; readonly item: string }
  | { readonly type: 'setInterests'; readonly user: string; readonly interests: readonly InterestInput[] }
  | { readonly type: 'removeInterest'; readonly user: string; readonly topic: string; readonly context?: string }
  | { readonly type: 'upsertItems'; readonly items: readonly EntityInput[] }
  | { readonly type: 'upsertUsers'; readonly users: readonly EntityInput[] }
  | { readonly type: 'noteArrivals'; readonly items: readonly Term[] }
  | { readonly type: 'noteImport'; readonly sources: readonly string[] }
  | { readonly type: 'deleteItem'; readonly id: string }
  | { readonly type: 'deleteUser'; readonly id: string }
  | { readonly type: 'mergeUsers'; readonly from: string; readonly into: string }
  | { readonly type: 'joinUsers'; readonly joins: readonly Join[] }
  | { readonly type: 'hideItem'; readonly id: string; readonly at?: number }
  | { readonly type: 'showItem'; readonly id: string }
  | Edit
  | {
      readonly type: 'countLists';
      readonly counts: readonly (readonly [placement: string, count: number])[];
      readonly exposures?: readonly NewExposures[];
      readonly newcomers?: readonly Newcomer[];
    }
  | { readonly type: 'addFacts'; readonly turtle: string }
  | { readonly type: 'removeFacts'; readonly turtle: string }
  | {
      readonly type: 'rejectReason' | 'restoreReason';
      readonly user: string;
      readonly because?: string;
      readonly kind?: string;
    }
  | { readonly type: 'updateSettings'; readonly settings: SettingsInput }
  | { readonly type: 'storeDocument'; readonly document: CachedDocument; readonly facts?: readonly Triple[] }
  | { readonly type: 'dropDocuments'; readonly ids: readonly string[] }
  | { readonly type: 'storeMatches'; readonly matches: readonly (readonly [item: Term, match: Match])[] }
  | { readonly type: 'acceptMatch' | 'rejectMatch'; readonly item: string; readonly iri?: string }
  | { readonly type: 'keepLinks'; readonly links: readonly Quad[] }
  | {
      readonly type: 'storeFinding';
      readonly finding: Finding;
      readonly subject: Term;
      readonly facts: readonly Quad[];
    };

/** A command, with the id by which a retry of it is known. */
export interface KeyedCommand {
  readonly command: Command;
  readonly id?: string;
}

/** One command, or several that take effect together or not at all. */
export type Write = Command | { readonly type: 'together'; readonly steps: readonly KeyedCommand[] };

export const stepsOf = (write: Write): readonly KeyedCommand[] =>
  write.type === 'together' ? write.steps : [{ command: write }];
