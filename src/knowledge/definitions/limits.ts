import { badInput, SemrecError } from '../../common/errors.js';

export const MAX_PAGE_SIZE = 1000;

export function checkCount(name: string, count: number, max = MAX_PAGE_SIZE): number {
  if (count < 0) throw badInput(`${name} cannot be negative`);
  if (count > max) throw new SemrecError('LIMIT_EXCEEDED', `${name} can be at most ${max}`);
  return count;
}
