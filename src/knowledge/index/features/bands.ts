import { decoded } from '../../rdf/ids.js';
import { quantityOf, type Quantity } from '../../rdf/quantity.js';
import type { Term } from '../../rdf/term.js';

const BAND = 'urn:semrec:about:';
/** The centres of neighbouring bands differ by this factor. */
const RATIO = 1.25;
/** For a time, they lie this many years apart. */
const YEARS = 3;
const YEAR_MS = 365.2425 * 86_400_000;
/** A band that a value only grazes would give a reason that nobody believes. */
const LEAST_SHARE = 0.1;

const CENTRE = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 });

export const isBand = (term: Term): boolean => term.startsWith(BAND);

export const bandName = (band: Term): string => `about ${decoded(band.slice(BAND.length))}`;

/** Where a quantity lies on its scale, counted in bands, and the name of each band. */
function scaleOf({ kind, value }: Quantity, isYear: boolean): [place: number, centreOf: (band: number) => string] {
  const year = kind === 'time' ? 1970 + value / YEAR_MS : isYear ? value : undefined;
  if (year !== undefined) return [year / YEARS, (band) => String(band * YEARS)];
  const place = value === 0 ? 0 : Math.log(Math.abs(value)) / Math.log(RATIO);
  return [place, (band) => CENTRE.format(Math.sign(value) * RATIO ** band)];
}

/**
 * A number or a date belongs to the two bands around it, to each by how near it is, so that close values share much and
 * distant ones nothing. The bands do not depend on the catalogue: a new item changes no other item's features.
 */
export function bandsOf(literal: Term, isYear: boolean): { band: Term; share: number }[] {
  const quantity = quantityOf(literal);
  if (!quantity) return [];
  const [place, centreOf] = scaleOf(quantity, isYear);
  return [Math.floor(place), Math.floor(place) + 1]
    .map((band) => ({ band: BAND + encodeURIComponent(centreOf(band)), share: 1 - Math.abs(place - band) }))
    .filter(({ share }) => share >= LEAST_SHARE);
}
