import { checkContact } from '../../knowledge/definitions/web-source.js';
import { AllowedHosts } from './addresses.js';

export interface WebOptions {
  /** HOST or HOST:PORT. These may be private. */
  readonly allowFetch?: readonly string[];
  /** False keeps to the hosts above. */
  readonly publicFetch?: boolean;
  /** An address at which a source's operators can reach whoever runs this. It wins over the setting. */
  readonly contact?: string;
  readonly limits?: Partial<Limits>;
}

export const LIMITS = { bytes: 16 * 2 ** 20, seconds: 15, redirects: 8, triples: 100_000 };
export type Limits = typeof LIMITS;

export function checkWebOptions({ allowFetch, contact = '' }: WebOptions): void {
  new AllowedHosts(allowFetch);
  checkContact(contact);
}
