import { SemrecError } from '../../common/errors.js';
import type { Term } from '../../knowledge/rdf/term.js';

export type Role = 'admin' | 'backend' | 'feed' | 'monitor' | 'user' | 'public';

/** The keys beside the admin's, each with the option and the variable that give it. */
export const LIMITED_KEYS = [
  { role: 'backend', name: 'backend key', option: 'backendKey', variable: 'SEMREC_BACKEND_KEY' },
  { role: 'feed', name: 'feed key', option: 'feedKey', variable: 'SEMREC_FEED_KEY' },
  { role: 'monitor', name: 'metrics key', option: 'metricsKey', variable: 'SEMREC_METRICS_KEY' },
] as const;

export interface Caller {
  readonly role: Role;
  /** Who a user is, or whom a backend acts for. */
  readonly user?: Term;
  /** Anybody can get such a token, so limits count it by address. */
  readonly isVisitor?: boolean;
}

export const ADMIN: Caller = { role: 'admin' };

export const forbidden = (message: string): SemrecError => new SemrecError('FORBIDDEN', message);

/** Whoever has no key is held to limits. */
export const isUntrusted = ({ role }: Caller): boolean => role === 'user' || role === 'public';
