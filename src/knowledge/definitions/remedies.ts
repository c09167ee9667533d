import { quoted } from '../../common/errors.js';
import { inTerminal, type Remark } from '../../common/remarks.js';
import type { ColumnRole } from './mapping.js';

/** The options that an import's advice may name, as an upload has them. Each is a flag of `semrec import` too. */
export const ADVISED_OPTIONS = [
  'as',
  'dateOrder',
  'decimalMark',
  'encoding',
  'force',
  'format',
  'itemClass',
  'itemPrefix',
  'kind',
  'kindWord',
  'offerDespite',
  'quotes',
  'replace',
  'sheet',
  'shortRows',
  'skipInvalid',
  'source',
  'unrated',
] as const;

/** An option as a part of a remark, with the value that is suggested for it. */
export function option(name: (typeof ADVISED_OPTIONS)[number] | `columns.${ColumnRole}`, value?: string): Remark {
  const flag = name.replace(/^columns\.(\w+)/, '$1-column').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return {
    message: value === undefined ? `--${flag}` : `--${flag} ${quoted(value)}`,
    cause: `the option ${name}`,
    remedies: [{ option: name, value }],
  };
}

export const SEE_DRY_RUN = inTerminal(' (see --dry-run)');
