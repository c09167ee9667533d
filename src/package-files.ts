import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('semrec/package.json'));

/** A file that ships with semrec, wherever the package is installed. */
export const packageFile = (...path: string[]): string => join(root, ...path);
