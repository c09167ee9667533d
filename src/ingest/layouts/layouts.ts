import { badInput, quoted } from '../../common/errors.js';
import { didYouMean } from '../../common/suggestions.js';
import type { TableMapping } from '../../knowledge/definitions/mapping.js';
import { foldedName } from '../../knowledge/rdf/ids.js';
import type { Table } from '../readers/table.js';
import { LINE_BREAK } from '../readers/text-file.js';
import { GA4, SEGMENT } from './analytics.js';
import { GOOGLE_MERCHANT } from './google-merchant.js';
import type { Layout } from './layout.js';
import { MOVIELENS } from './movielens.js';
import { NESTED_VARIANTS } from './nested-variants.js';
import { PERSONALIZE } from './personalize.js';
import { RECBOLE } from './recbole.js';
import { SHOPIFY } from './shopify.js';
import { WOOCOMMERCE } from './woocommerce.js';

/** The first that fits a file reads it. */
const LAYOUTS: readonly Layout[] = [
  SHOPIFY,
  WOOCOMMERCE,
  GOOGLE_MERCHANT,
  GA4,
  SEGMENT,
  PERSONALIZE,
  MOVIELENS,
  RECBOLE,
  NESTED_VARIANTS,
].flat();

export function layoutOf({ header }: Pick<Table, 'header'>): TableMapping | undefined {
  const folded = new Set(header.map(foldedName));
  return LAYOUTS.find(({ headers = [], unless, isExact }) => {
    const has = (name: string) => (isExact ? header.includes(name) : folded.has(foldedName(name)));
    return headers.some((names) => names.every(has)) && !(unless && has(unless));
  })?.mapping;
}

export function layoutOfFirstLine(start: string): TableMapping | undefined {
  const [line] = start.trimStart().split(LINE_BREAK, 1);
  return LAYOUTS.find(({ firstLine }) => firstLine?.test(line.slice(0, 1000)))?.mapping;
}

/** The one that a mapping names. */
export function readyMapping(name: string | undefined, as: TableMapping['as']): TableMapping | undefined {
  if (name === undefined) return undefined;
  const found = LAYOUTS.find(({ mapping }) => mapping.layout === name)?.mapping;
  if (found) return found.as === as ? found : undefined;
  throw badInput(
    `there is no layout ${quoted(name)}.${didYouMean(
      name,
      LAYOUTS.map(({ mapping }) => mapping.layout),
    )}`,
  );
}
